import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { until, useWorld } from "./harness/index.mjs";

const world = useWorld();
const ESCAPE = "\x1b";

/** Starts a command that goes on until it is stopped. */
function start(t, ...args) {
  const child = spawn(world.user.binary, args, { env: world.user.env });
  const running = { child, stdout: "", stderr: "", exited: once(child, "close") };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (data) => (running[name] += data));
  t.after(() => child.kill());
  return running;
}

function onTerminal(args, env) {
  return execFileSync(...world.user.onTerminal(...args), {
    env: { ...world.user.env, ...env },
    stdio: ["ignore", "pipe"],
    encoding: "utf8",
  });
}

test("the four operations work on the active tab, as text and as JSON", async () => {
  const { user } = world;
  const tab = await world.open("<title>Shop</title><script>console.error('boom')</script>");
  assert.match(await user.run("pages"), new RegExp(`^\\* ${tab.tabId} .* "Shop"`, "m"));
  assert.equal(await user.run("eval", "document.title"), "Shop\n");
  assert.equal(await user.run("eval", "--timeoutMs", "9000", "--", "-1"), "-1\n");
  assert.match(await user.run("logs", "--level", "error"), /^#1 error: boom$/m);
  assert.deepEqual(await user.json("logs", "--page", tab.pageId), await tab.call("logs", { pageId: tab.pageId }));
  assert.equal((await user.json("clear")).cleared, 1);
  const { hosts } = await user.json("status");
  assert.deepEqual(
    hosts.map(({ socket }) => socket),
    [world.host.socket],
  );
});

test("a failed operation exits with 1 and bad usage with 2, and --json gives the error object", async () => {
  await world.open("");
  for (const [args, exit, code] of [
    [["eval", "nope"], 1, "eval_error"],
    [["logs", "--page", "tab-nobody-1"], 1, "page_not_found"],
    [["eval"], 2, "invalid_input"],
    [["eval", "1", "2"], 2, "invalid_input"],
    [["logs", "--level", "loud"], 2, "invalid_input"],
    [["logs", "--limit", "many"], 2, "invalid_input"],
    [["logs", "--colour"], 2, "invalid_input"],
    [["dance"], 2, "invalid_input"],
  ]) {
    const text = await world.user.cli(args);
    assert.deepEqual([text.code, text.stdout, text.stderr.includes(code)], [exit, "", true], args.join(" "));
    const json = await world.user.cli([...args, "--json"]);
    assert.deepEqual([json.code, JSON.parse(json.stdout).error.code, json.stderr], [exit, code, ""], args.join(" "));
  }
  const alone = await world.user.cli(["pages"], { env: { TABWIRE_HOME: join(world.user.dir, "empty") } });
  assert.equal(alone.code, 1);
  assert.match(alone.stderr, /no_browser.*nmhost doctor/s);
});

test("colour is for terminals, and a page cannot steer one", async () => {
  await world.open("<script>console.error('\\x1b[2J\\x9bwiped')</script>");
  const coloured = onTerminal(["logs"]);
  assert.ok(coloured.includes(`${ESCAPE}[31merror${ESCAPE}[0m: \\u001b[2J\\u009bwiped`), coloured);
  for (const plain of [
    onTerminal(["logs"], { NO_COLOR: "1" }),
    onTerminal(["logs", "--json"]),
    await world.user.run("logs"),
  ]) {
    assert.ok(plain.includes("wiped") && !plain.includes(ESCAPE) && !plain.includes("\x9b"), plain);
  }
});

test("code comes from standard input, however it was saved", async () => {
  await world.open("");
  const code = "const a = '中'\r\na + 1\r\n";
  for (const input of [code, `\ufeff${code}`, Buffer.from(`\ufeff${code}`, "utf16le")]) {
    assert.equal((await world.user.cli(["eval", "-"], { input })).stdout, "中1\n");
  }
});

test("logs -f follows its tab across a reload, and ends with Ctrl-C or with the tab", async (t) => {
  const tab = await world.open("<script>console.log('boot')</script>");
  const [text, json] = [start(t, "logs", "-f"), start(t, "logs", "-f", "--json")];
  await until("both have begun", () => text.stdout.includes("boot") && json.stdout.includes("boot"));
  await world.open("<script>console.log('another tab')</script>");
  await tab.eval("console.log('live')");
  await tab.leave("location.reload()");
  await until("both have the new page", () => [text, json].every(({ stdout }) => stdout.match(/boot/g).length === 2));
  assert.deepEqual(
    json.stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).text),
    ["boot", "live", "boot"],
  );

  text.child.kill("SIGINT");
  assert.deepEqual(await text.exited, [0, null]);
  assert.ok(text.stderr.includes(tab.pageId), text.stderr);
  await world.host.closeTabs();
  assert.deepEqual(await json.exited, [1, null]);
  assert.equal(JSON.parse(json.stdout.trim().split("\n").at(-1)).error.code, "page_gone");
});

test("--save-to writes a large value inside the project, and elsewhere refuses before the code runs", async () => {
  const { user } = world;
  const tab = await world.open("");
  const saved = await user.json("eval", "'x'.repeat(2e6)", "--save-to", "out/big.txt", "--timeout-ms", "20000");
  assert.deepEqual([saved.path, saved.value], [join(user.project, "out/big.txt"), undefined]);
  assert.equal(fs.statSync(saved.path).size, 2e6);

  const common = join(user.dir, "common");
  fs.mkdirSync(common);
  for (const path of ["../common/a.json", ".env"]) {
    const { code, stderr } = await user.cli(["eval", "window.ran = true", "--save-to", path]);
    assert.deepEqual([code, stderr.split(":")[0]], [1, "not_allowed"]);
  }
  assert.equal(await tab.eval("typeof ran"), "undefined");
  await user.run("config", "set", "roots", common);
  await user.run("eval", "{a: 1}", "--save-to", "../common/a.json");
  assert.equal(fs.readFileSync(join(common, "a.json"), "utf8"), '{"a":1}');
});

test("the shell completes commands, flags and open tabs", async () => {
  const tab = await world.open("");
  execFileSync("bash", ["-n"], { input: await world.user.run("completion", "bash") });
  assert.match(await world.user.run("__complete", "ev"), /^eval\t/);
  assert.match(await world.user.run("__complete", "logs", "--wa"), /^--wait-ms\t/);
  assert.match(await world.user.run("__complete", "logs", "--page", ""), new RegExp(`^${tab.tabId}\thttp`, "m"));
});
