import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { until, useWorld } from "./harness/index.mjs";

const world = useWorld();

test("eval runs a file of the project, from the CLI and over MCP, and no other", async () => {
  const { user } = world;
  const tab = await world.open("");
  const files = {
    "count.js": "\ufeffwindow.runs = (window.runs ?? 0) + 1;\n'é' + runs",
    "bad.js": "\n\nnull.x",
    "empty.js": "",
  };
  Object.assign(files, {
    "latin.js": Buffer.from("runs = 'é'", "latin1"),
    ".hidden.js": "runs = 9",
    "../outside.js": "runs = 9",
  });
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(join(user.project, name), text);

  assert.equal(await user.run("eval", "--page", tab.tabId, "--file", "count.js"), "é1\n");
  const mcp = await user.mcp();
  assert.match(await mcp.text("debug_web", { action: "eval", pageId: tab.tabId, file: "count.js" }), /é2/);

  for (const [args, expected] of [
    [["--file", "bad.js"], /at line 3/],
    [["--file", "empty.js"], /empty\.js is empty/],
    [["--file", "latin.js"], /not UTF-8/],
    [["--file", "none.js"], /cannot read none\.js/],
    [["--file", ".hidden.js"], /dot-file/],
    [["--file", "../outside.js"], /outside the working directory/],
    [["--file", "count.js", "1"], /not both/],
  ]) {
    const { code, stderr } = await user.cli(["eval", "--page", tab.tabId, ...args]);
    assert.notEqual(code, 0);
    assert.match(stderr, expected);
  }
  await tab.fails("invalid_input", "eval", { file: join(user.project, "count.js") });
  assert.equal(await tab.outside("runs"), 2);
});

test("a name that an earlier eval declared is to be put on window", async () => {
  const tab = await world.open("");
  const hintFor = async (code) => (await tab.fails("eval_error", "eval", { code })).hint;
  await tab.eval("const { cart, rows: [first] } = { cart: 1, rows: [] }; { let inner }");
  await tab.eval("function total() {}");
  for (const name of ["cart", "first", "total"]) assert.match(await hintFor(name), new RegExp(`window\\.${name} =`));
  for (const name of ["rows", "inner", "{ other; } const unrelated = 1"])
    assert.doesNotMatch(await hintFor(name), /earlier eval/);
});

test("hot-reload chatter is counted in a reply's text, and is whole in its JSON and in logs", async () => {
  const tab = await world.open("");
  const code = `console.debug("[vite] hot updated: /src/App.jsx"); console.log("[Fast Refresh] rebuilding");
    console.error("[vite] Failed to reload /src/App.jsx"); console.log("mine")`;
  const text = await world.user.run("eval", "--page", tab.tabId, code);
  assert.match(text, /Failed to reload.*mine.*2 hot-reload messages/s);
  assert.doesNotMatch(text, /hot updated|rebuilding/);
  assert.match(await world.user.run("logs", "--page", tab.tabId), /hot updated.*rebuilding/s);
  assert.equal((await world.user.json("eval", "--page", tab.tabId, code)).logs.length, 4);
});

test("an empty body is told from one that was not captured", async () => {
  world.site.route("/empty", (_, response) => response.writeHead(200, { "content-type": "text/plain" }).end());
  world.site.route("/none", (_, response) => response.writeHead(204, { "content-type": "image/png" }).end());
  world.site.file("/picture", "image/png", "not text");
  const form = world.site.page("Sent");
  const tab = await world.open(`<form method=post action="${form}"><input name=a value=b></form>`);
  const textOf = (match) =>
    until(`${match} has finished`, async () => {
      const { id, pending } = (await tab.call("network", { match })).requests.at(-1);
      return !pending && world.user.run("network", "--page", tab.tabId, "--id", String(id));
    });
  await tab.eval(
    `for (const url of ["/empty", "/none", "/picture"]) await (await fetch(url, { method: "POST" })).arrayBuffer()`,
  );
  assert.match(await textOf("/empty"), /Request body \(empty\).*Response body \(empty\)/s);
  assert.match(await textOf("/none"), /Response body \(empty\)/);
  assert.match(await textOf("/picture"), /Response body \(not captured/);
  await tab.leave("document.forms[0].submit()");
  assert.match(await textOf(new URL(form).pathname), /Request body \(not captured.*Response body \(not captured/s);
});
