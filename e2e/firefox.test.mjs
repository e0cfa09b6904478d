// What is Firefox's own. This file runs there whatever TABWIRE_TEST_BROWSER says.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { delimiter, join } from "node:path";
import { describe, test } from "node:test";
import { findFirefox, offlinePreferences } from "./harness/firefox.mjs";
import { root, Site, until, useWorld } from "./harness/index.mjs";
import { Newcomer } from "./harness/newcomer.mjs";
import { decodePng } from "./harness/png.mjs";

/** A newcomer whose Firefox reaches no outside host, whichever profile `launch` gives it. */
function newcomer(t) {
  const user = Newcomer.during(t);
  const preferences = join(user.project, "user.js");
  fs.writeFileSync(preferences, offlinePreferences());
  const script = `#!/bin/sh\ncp '${preferences}' "$3" && exec '${findFirefox()}' "$@"\n`;
  fs.writeFileSync(join(user.project, "firefox"), script, { mode: 0o700 });
  user.env.PATH = user.project + delimiter + user.env.PATH;
  return user;
}

test("install registers with Firefox, and its add-on passes web-ext lint", async (t) => {
  const user = newcomer(t);
  assert.match(await user.run("install"), /Load Temporary Add-on.*\n.*extension-firefox.manifest\.json/);
  const { firefoxDir, manifests } = await user.json("install");
  const { id } = JSON.parse(fs.readFileSync(join(firefoxDir, "manifest.json"))).browser_specific_settings.gecko;
  const registration = manifests.find((path) => /mozilla/i.test(path));
  assert.deepEqual(JSON.parse(fs.readFileSync(registration)).allowed_extensions, [id]);

  const { status, stdout } = spawnSync(
    join(root, "node_modules/.bin/web-ext"),
    ["lint", "--source-dir", firefoxDir, "--output", "json", "--no-config-discovery"],
    { env: { ...user.env, NO_UPDATE_NOTIFIER: "1" }, encoding: "utf8" },
  );
  const { errors, warnings } = JSON.parse(stdout);
  assert.deepEqual([status, errors], [0, []]);
  // Running an agent's code is the hook's job, and the calls of Chromium's API are never reached in Firefox.
  const isExpected = ({ code, file, message }) =>
    code === "DANGEROUS_EVAL"
      ? file === "page.js"
      : code === "UNSUPPORTED_API" && /^(debugger|sidePanel|dom)\./.test(message);
  assert.deepEqual(
    warnings.filter((warning) => !isExpected(warning)),
    [],
  );

  fs.writeFileSync(registration, fs.readFileSync(registration, "utf8").replace(id, "another@example"));
  assert.match((await user.cli(["doctor"])).stdout, /registration +Firefox: .*does not allow the extension/);
  await user.run("uninstall");
  assert.deepEqual([registration, firefoxDir].filter(fs.existsSync), []);
});

test("launch captures a boot error, survives an upgrade, and takes Firefox with it when killed", async (t) => {
  const [user, site] = [newcomer(t), await Site.start()];
  t.after(() => site.stop());
  const url = site.page("<script>throw new Error('at boot')</script>");
  const stop = await user.launch([url, "--browser", "firefox"]);
  const { tabId, browser } = await user.page(url);
  assert.match(browser, /^Firefox \d+/);
  assert.deepEqual((await user.json("eval", "[innerWidth, innerHeight]")).value, [1280, 800]);
  assert.match(await user.run("logs", "--page", tabId, "--wait-ms", "10000"), /at boot/);
  assert.match(await user.run("doctor"), /^ok +eval +6 \* 7 is 42 in http/m);
  assert.equal(fs.existsSync(join(user.dir, ".mozilla")), false, "the everyday Firefox is left alone");

  fs.appendFileSync(join(user.home, "extension-firefox", "background.js"), "// of another version");
  assert.deepEqual((await user.json("install")).reloaded, [browser]);
  assert.equal((await user.json("eval", "location.href", "--page", tabId)).value, url);

  await stop(process.platform === "linux" ? "SIGKILL" : "SIGINT");
  await until("Firefox has exited", () => user.processes().length === 0);
});

test("demo proves the shop's fix, and leaves nothing behind", async (t) => {
  const user = newcomer(t);
  assert.match(
    await user.run("demo", "--browser", "firefox"),
    /click button "Check out".*fail: .*src\/shop\.js:7.*pass: .*getByRole/s,
  );
  assert.deepEqual(
    [user.processes(), fs.readdirSync(user.temp).filter((name) => name.startsWith("tabwire"))],
    [[], []],
  );
});

describe("in Firefox", () => {
  const world = useWorld({ family: "firefox" });

  test("what needs the debugger says so, and claims nothing", async () => {
    const reason = /needs the debugger, which Firefox does not give/;
    const headers = { "content-security-policy": "script-src 'nonce-n'" };
    const strict = await world.open(
      `<button>Pay</button><script nonce=n>console.log("heard"); violations = 0; onsecuritypolicyviolation = () => violations++</script>`,
      { headers },
    );
    assert.match((await strict.fails("unsupported", "eval", { code: "window.ran = 1" })).message, reason);
    assert.match((await strict.fails("unsupported", "logs", { history: true })).message, reason);
    assert.deepEqual(await strict.texts(), ["heard"]);
    assert.deepEqual(await strict.outside("[typeof ran, violations]"), ["undefined", 0]);
    assert.equal((await strict.call("act", { steps: [{ action: "click", selector: "button" }] })).input, "synthetic");
    assert.match(JSON.stringify(await strict.call("inspect", { selector: "button" })), reason);
  });

  test("the vitals name what Firefox does not measure, and give no CLS of 0", async () => {
    const tab = await world.open("<h1>Headline</h1>");
    const { vitals, missing } = await until("it has painted", async () => {
      const result = await tab.call("inspect");
      return result.vitals.lcp && result;
    });
    assert.deepEqual([vitals.cls, vitals.lcp.cause.includes("Headline")], [undefined, true]);
    assert.match(missing.join(), /CLS: this browser does not.*long tasks: this browser does not/);
  });

  test("a rule with a port opens and closes that port alone", async (t) => {
    const other = await Site.start();
    t.after(() => other.stop());
    const html = "<script>console.log('boot')</script>";
    await world.user.run("allow", `shop.example:${world.site.port}`);
    await world.user.run("deny", `shop.test:${other.port}`);
    for (const host of ["shop.example", "shop.test"]) {
      assert.deepEqual(await (await world.open(html, { host })).texts(), ["boot"], host);
      const closed = await world.host.open(other.page(html, { host }));
      await closed.fails("not_allowed", "logs");
      assert.equal((await closed.info()).captured, 0);
    }
  });

  test("a hidden tab is pictured whole, and stays hidden", async () => {
    const html = `<body style="margin: 0"><div style="height: 1500px"></div><div style="height: 100px; background: red">`;
    const { tabId: pageId } = await world.host.call("navigate", { action: "open", url: world.site.page(html) });
    const { data, width, height, active } = await world.host.call("screenshot", { pageId, fullPage: true });
    assert.deepEqual([height, decodePng(data).count("ff0000"), active], [1600, width * 100, false]);
    await world.host.call("navigate", { action: "close", pageId });
  });

  test("a busy page is page_busy, and what waited behind it never runs", async () => {
    const tab = await world.open(
      "<script>function hang() { for (const end = Date.now() + 3000; Date.now() < end; ); }</script>",
    );
    assert.match((await tab.fails("page_busy", "eval", { code: "hang()", timeoutMs: 300 })).message, /had started/);
    const waited = await tab.fails("page_busy", "eval", { code: "window.ran = true", timeoutMs: 100 });
    assert.match(waited.message, /did not run/);
    assert.equal(await until("the page answers", () => tab.eval("typeof ran")), "undefined");
  });
});
