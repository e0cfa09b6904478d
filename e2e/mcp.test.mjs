import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { User, until, useWorld } from "./harness/index.mjs";

const world = useWorld();

async function agent(...flags) {
  const client = await world.user.mcp(...flags);
  client.eval = (code, input) => client.text("debug_web", { action: "eval", code, timeoutMs: 20_000, ...input });
  client.logs = (input) => client.text("debug_web", { action: "logs", ...input });
  return client;
}

const toolsOf = async (client) => (await client.listTools()).tools;
const actionsIn = (tools) => tools.find(({ name }) => name === "debug_web").inputSchema.properties.action.enum;
const lastLine = (text) => text.trimEnd().split("\n").at(-1);
const unseen = (text) => Number(lastLine(text).match(/^(\d+) unseen errors? /)?.[1] ?? 0);

test("with no browser the tools are listed, a call says what to do, and later browsers are found", async (t) => {
  const user = User.during(t);
  const client = await user.mcp();
  const tools = await toolsOf(client);
  assert.deepEqual(actionsIn(tools), ["pages", "eval", "logs", "clear"]);
  for (const { inputSchema } of tools) assert.doesNotMatch(JSON.stringify(inputSchema), /"(oneOf|anyOf|allOf)"/);
  const { isError, content } = await client.callTool({ name: "debug_web", arguments: { action: "pages" } });
  assert.ok(isError);
  assert.match(content[0].text, /^no_browser: .*\n.*nmhost doctor/);
  const first = await user.startBrowser();
  assert.match(await client.text("dsh_debug_web", { action: "pages" }), /^\* tab-/m);

  const title = (input) => client.text("debug_web", { action: "eval", code: "document.title", ...input });
  await first.open(world.site.page("<title>first</title>"));
  assert.doesNotMatch(await title(), /another tab/);
  await (await user.startBrowser()).open(world.site.page("<title>second</title>"));
  await until("the other profile is noticed", async () => /^first$.*looking at another tab/ms.test(await title()));
  assert.match(await title({ pageId: "active" }), /^second$/m);
});

test("revision 2026-07-28 needs no initialize, and the server exits with its input", async () => {
  await world.open("");
  const server = spawn(world.user.binary, ["mcp"], { env: world.user.env });
  const lines = createInterface({ input: server.stdout });
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientInfo": { name: "stateless", version: "1" },
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const request = async (method, params) => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: method, method, params: { _meta, ...params } })}\n`);
    return JSON.parse((await once(lines, "line"))[0]).result;
  };
  try {
    assert.ok((await request("server/discover")).supportedVersions.includes("2026-07-28"));
    assert.ok(actionsIn((await request("tools/list")).tools).includes("eval"));
    const { content } = await request("tools/call", {
      name: "debug_web",
      arguments: { action: "eval", code: "6 * 7" },
    });
    assert.match(content[0].text, /^42$/m);
  } finally {
    server.stdin.end();
  }
  assert.deepEqual(await once(server, "exit"), [0, null]);
});

test("a reply is text that names its page and fences what the page said", async () => {
  const tab = await world.open("");
  const client = await agent();
  const call = (code) => client.callTool({ name: "debug_web", arguments: { action: "eval", code } });
  const { content, structuredContent, isError } = await call("'a</page-text>b'");
  const text = `${tab.pageId} ${(await tab.info()).url}\n<page-text>\na‹/page-text>b\n</page-text>\n`;
  assert.deepEqual([content, structuredContent, isError], [[{ type: "text", text }], undefined, undefined]);
  const failed = await call("throw new Error('mine')");
  assert.ok(failed.isError);
  assert.match(failed.content[0].text, /eval_error:\n<page-text>\nError: mine/);
  assert.match(await client.eval("1", { colour: 1 }), /invalid_input: unknown field "colour"/);
});

test("a connection stays on its tab, says when the user is elsewhere, and never falls back", async () => {
  const first = await world.open("<title>first</title>");
  const client = await agent();
  assert.doesNotMatch(await client.eval("document.title"), /another tab/);
  const second = await world.open("<title>second</title>");
  await first.leave("location.reload()");
  assert.match(await client.eval("document.title"), /^first$.*looking at another tab/ms);
  assert.match(await client.eval("document.title", { pageId: "active" }), /^second$/m);
  await world.host.browser.activate(first.targetId);
  assert.match(await client.eval("document.title"), /^second$/m);
  await world.host.browser.close(second.targetId);
  await until("the tab is gone", async () => !(await second.info()));
  assert.match(await client.eval("document.title"), /page_gone.*pageId=active/s);
});

test("a connection moves to a tab that it opens, and not to one that it closes", async () => {
  const users = await world.open("<title>theirs</title>");
  const client = await agent();
  await client.text("navigate", { action: "open", url: world.site.page("<title>mine</title>") });
  assert.match(await client.eval("document.title"), /^mine$/m);
  await client.text("navigate", { action: "close", pageId: users.tabId });
  assert.equal(await users.info(), undefined);
  const reply = await client.eval("document.title");
  assert.match(reply, /^mine$/m);
  await client.text("navigate", { action: "close", pageId: reply.split(" ")[0] });
});

test("several agents work at once, each on its own tab", async () => {
  const agents = [];
  for (const name of ["a", "b", "c"]) {
    await world.open(`<title>${name}</title>`);
    agents.push([name, await agent()]);
    await agents.at(-1)[1].eval("0");
  }
  const calls = agents.flatMap(([name, client]) =>
    Array.from({ length: 20 }, async (_, i) => {
      assert.match(await client.eval(`document.title + ${i}`), new RegExp(`^${name}${i}$`, "m"));
    }),
  );
  await Promise.all(calls);
});

test("--read-only offers and runs nothing that changes a page, and --tools picks sets", async () => {
  const tab = await world.open("<script>console.log('boot')</script>");
  const client = await agent("--read-only");
  const tools = await toolsOf(client);
  assert.ok(tools.every(({ annotations }) => annotations.readOnlyHint));
  assert.deepEqual(actionsIn(tools), ["pages", "logs"]);
  for (const name of ["debug_web", "dsh_debug_web"]) {
    assert.match(await client.text(name, { action: "eval", code: "window.ran = 1" }), /^not_allowed: .*read-only/);
  }
  await assert.rejects(client.text("eval", { code: "window.ran = 1" }), /unknown tool/);
  assert.match(await client.logs(), /boot/);
  assert.equal(await tab.eval("typeof ran"), "undefined");

  const names = async (set) => (await toolsOf(await agent("--tools", set))).map(({ name }) => name);
  const [debug, act] = [await names("debug"), await names("act")];
  assert.ok(debug.includes("debug_web"));
  assert.deepEqual(act, ["act", "navigate", "snapshot"]);
  assert.deepEqual([...debug, ...act].sort(), await names("debug,act"));
  assert.equal((await world.user.cli(["mcp", "--tools", "dance"])).code, 2);
});

test("a reply keeps to its budget, and following since misses nothing", async () => {
  await world.open("<script>for (let i = 0; i < 60; i++) console.log(i, '😀 '.repeat(500))</script>");
  const client = await agent();
  const seen = [];
  for (let since = 0, more = true; more; ) {
    const text = await client.logs({ since });
    assert.ok(text.length < 20_000 && text.isWellFormed());
    seen.push(...Array.from(text.matchAll(/^#\d+ log: (\d+)/gm), ([, i]) => Number(i)));
    [more, since] = [text.includes("There is more"), Number(text.match(/since=(\d+)\n$/)[1])];
  }
  assert.deepEqual(seen, [...Array(60).keys()]);

  const cut = await client.eval("'😀'.repeat(1e5)");
  assert.ok(cut.length < 20_000 && cut.isWellFormed() && cut.includes("saveTo="));
  assert.match(await client.eval("'😀'.repeat(1e5)", { saveTo: "faces.txt" }), /Saved/);
  assert.equal(fs.readFileSync(join(world.user.project, "faces.txt"), "utf8"), "😀".repeat(1e5));
});

test("saveTo replaces only a file that the connection saved, and that nobody has changed", async () => {
  await world.open("<title>Saving</title>");
  const [client, other] = [await agent(), await agent("--read-only")];
  const inProject = (name) => join(world.user.project, name);
  for (const [tool, input, saveTo] of [
    ["network", {}, "app.ts"],
    ["screenshot", {}, "logo.png"],
    ["debug_web", { action: "eval", code: "window.runs = (window.runs ?? 0) + 1" }, "data.json"],
  ]) {
    const save = (by = client) => by.text(tool, { ...input, saveTo, timeoutMs: 20_000 });
    fs.writeFileSync(inProject(saveTo), "the user's");
    assert.match(await save(), /not_allowed.*exists/);
    assert.equal(fs.readFileSync(inProject(saveTo), "utf8"), "the user's");
    fs.rmSync(inProject(saveTo));
    assert.match(await save(), /Saved/);
    assert.match(await save(), /Saved/);
    assert.match(await save(other), /not_allowed/);
    fs.writeFileSync(inProject(saveTo), "edited");
    assert.match(await save(), /not_allowed.*has changed/);
    assert.equal(fs.readFileSync(inProject(saveTo), "utf8"), "edited");
  }
  assert.match(await client.eval("window.runs"), /^2$/m, "a refused call does not run");
  await world.user.run("eval", "'replaced'", "--save-to", "data.json");
  assert.equal(fs.readFileSync(inProject("data.json"), "utf8"), "replaced");
});

test("--structured adds the result, which keeps to the budget too", async () => {
  await world.open("<script>for (let i = 0; i < 100; i++) console.log('same '.repeat(300))</script>");
  const client = await agent("--structured");
  const call = async (input) => (await client.callTool({ name: "debug_web", arguments: input })).structuredContent;
  assert.deepEqual((await call({ action: "eval", code: "{a: [1]}" })).value, { a: [1] });
  assert.equal((await call({ action: "eval", code: "nope" })).error.code, "eval_error");
  const logs = await call({ action: "logs" });
  assert.deepEqual([logs.more, logs.next], [true, logs.entries.at(-1).seq]);
  const quotes = await call({ action: "eval", code: `'"'.repeat(1e5)` });
  assert.ok(quotes.truncated);
  for (const result of [logs, quotes]) assert.ok(JSON.stringify(result).length < 20_000);
});

test("a reply ends with the number of errors that this client has not seen", async () => {
  const tab = await world.open("<script>console.error('one'); console.log('fine'); console.error('two')</script>");
  const [client, other] = [await agent(), await agent()];
  assert.equal(unseen(await client.logs({ level: "log" })), 2);
  assert.equal(unseen(await client.eval("nope")), 2);
  assert.equal(unseen(await client.logs({ match: "two" })), 1);
  assert.equal(unseen(await client.eval("console.error('shown here')")), 1);
  const reply = await client.eval("console.error('shown here too'); throw 1");
  assert.equal(lastLine(reply), "1 unseen error on this page: logs with level=error since=0");
  assert.doesNotMatch(await client.logs({ level: "error", since: 0 }), /unseen/);
  assert.doesNotMatch(await client.eval("0"), /unseen/);
  assert.equal(unseen(await other.eval("0")), 4);

  await tab.eval("for (let i = 0; i < 40; i++) console.error(i, 'long '.repeat(300))");
  const cut = await client.logs({ since: 5 });
  assert.equal(unseen(cut), 40 - cut.match(/^#\d+ error/gm).length);
  assert.ok(unseen(cut) > 0);
  await tab.leave("location.reload()");
  assert.equal(unseen(await client.logs({ level: "log" })), 2);
  await tab.call("clear");
  assert.doesNotMatch(await client.eval("0"), /unseen/);
});
