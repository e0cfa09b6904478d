import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { blocksOnXhr, inFirefox, refusedUrl, User, until, useWorld } from "./harness/index.mjs";

const world = useWorld();

const restarts = {
  "the host is killed": async ({ pid }) => process.kill(pid, "SIGKILL"),
  "the background is stopped": (_, tab) => world.host.browser.stopBackground(tab.targetId),
  "the extension is reloaded": () => world.host.call("reload"),
};

for (const [name, restart] of Object.entries(restarts)) {
  test(`when ${name}, the link returns, ids hold and no call is repeated`, async () => {
    const tab = await world.open("<script>console.log('before'); let runs = 0</script>");
    const [before] = await tab.entries();
    const status = await world.host.call("status");
    const asked = world.site.hold("/running");
    const inFlight = world.user.cli([
      "eval",
      "runs++; await fetch('/running')",
      "--page",
      tab.pageId,
      "--timeout-ms",
      "60000",
      "--json",
    ]);
    const response = await asked;
    await restart(status, tab);
    const { code, stdout } = await inFlight;
    assert.deepEqual([code, JSON.parse(stdout).error.code], [1, "outcome_unknown"]);
    await world.host.connected(status.pid);
    response.end();

    assert.equal(await tab.eval("console.log('after'); runs", { pageId: tab.pageId }), 1);
    const { entries, capture } = await tab.call("logs", { since: before.seq });
    assert.deepEqual(
      entries.map(({ text }) => text),
      ["after"],
    );
    assert.match(capture.gaps.join(), /lost when the host restarted/);
    assert.match((await tab.call("logs", { pageId: tab.pageId })).capture.gaps.join(), /lost when the host restarted/);
    assert.equal((await tab.info()).captured, 2);
  });

  test(`when ${name}, a page that cannot reconnect does not pass for one without requests`, blocksOnXhr, async () => {
    const other = await world.open("", { host: "other.test" }); // It wakes the background.
    const asked = world.site.hold("/blocking");
    const tab = await world.open(
      `<script>function hang() { const x = new XMLHttpRequest(); x.open("GET", "/blocking", false); x.send() }</script>`,
    );
    await tab.eval("setTimeout(hang)");
    const response = await asked;
    const status = await world.host.call("status");
    await restart(status, other);
    await world.host.connected(status.pid);
    const gaps = async (input) => (await tab.call("network", input)).capture.gaps.join();
    const whileStuck = await gaps({ pageId: tab.pageId }).finally(() => response.end());
    assert.match(whileStuck, /too busy/);
    assert.match(whileStuck, /lost when the host restarted/);
  });

  test(`when ${name}, an error page names lost requests only if it is older`, async () => {
    const refused = await refusedUrl();
    const other = await world.open("");
    const [older, newer] = [await world.open(""), await world.open("")];
    const fail = async (tab) => {
      await tab.leave(`location = "${refused}"`);
      const { pageId } = await tab.info();
      const { requests, capture } = await tab.call("network", { pageId, waitMs: 10_000 });
      assert.equal(requests[0].error, "net::ERR_CONNECTION_REFUSED");
      assert.doesNotMatch(capture.gaps.join(), /lost/);
      return pageId;
    };
    const errorPage = await fail(older);
    const status = await world.host.call("status");
    await restart(status, other);
    await world.host.connected(status.pid);
    // The browser retries by itself, and a new background does not know the documents before that.
    const pageId = name === "the host is killed" ? errorPage : older.tabId;
    assert.match((await older.call("network", { pageId })).capture.gaps[0], /lost when the host/);
    await fail(newer);
  });

  test(`when ${name}, a tab names the lost requests of its earlier documents`, async () => {
    const tab = await world.open("");
    const status = await world.host.call("status");
    await restart(status, tab);
    await world.host.connected(status.pid);
    const { pageId } = await tab.call("navigate", { action: "reload" });
    assert.match(
      (await tab.call("network", { pageId: tab.tabId })).capture.gaps.join(),
      /lost when the host restarted/,
    );
    assert.deepEqual((await tab.call("network", { pageId })).capture.gaps, []);
  });
}

test("a stuck page gives its buffer with the gap named, and blocks nothing else", blocksOnXhr, async () => {
  const other = await world.open("", { host: "other.test" });
  const asked = world.site.hold("/stuck");
  const stuck = await world.open(`<script>
    function hang() { console.log("last words"); const x = new XMLHttpRequest(); x.open("GET", "/stuck", false); x.send() }
  </script>`);
  await stuck.eval("setTimeout(hang)");
  const response = await asked;
  const { entries, capture } = await stuck.call("logs");
  assert.deepEqual([entries[0].text, /too busy/.test(capture.gaps)], ["last words", true]);
  assert.equal((await stuck.info()).pageId, stuck.pageId);
  assert.equal(await other.eval("1"), 1);
  response.end();
  await until("the gap closes", async () => (await stuck.call("logs")).capture.gaps.length === 0);
});

test("an alert is a result, not a hang", async () => {
  const other = await world.open("", { host: "other.test" });
  const tab = await world.open("");
  const session = await world.host.browser.attach(tab.targetId);
  await session.send("Page.enable");
  const opened = new Promise((resolve) => session.on("Page.javascriptDialogOpening", resolve));
  const failure = await tab.fails("dialog_open", "eval", {
    code: "console.log('asking'); window.said = confirm('Sure?')",
    timeoutMs: 60_000,
  });
  assert.match(failure.message, /confirm: Sure\?/);
  assert.match((await tab.fails("dialog_open", "eval", { code: "1" })).message, /did not run/);
  const { entries, capture } = await tab.call("logs");
  assert.deepEqual([entries[0].text, /dialog/.test(capture.gaps), await other.eval("1")], ["asking", true, 1]);
  await opened;
  await session.send("Page.handleJavaScriptDialog", { accept: true });
  await until("the page goes on", () => tab.eval("said"));
});

test("a closed tab's logs stay readable, and nothing falls back to another tab", async () => {
  await world.open("");
  const tab = await world.open("<script>console.log('kept')</script>");
  await world.host.browser.close(tab.targetId);
  await until("it has closed", async () => (await tab.call("logs")).gone);
  for (const pageId of [tab.tabId, tab.pageId]) {
    assert.deepEqual(await tab.texts({ pageId }), ["kept"]);
    await tab.fails("page_gone", "eval", { code: "1", pageId });
  }
  for (const pageId of ["page-nope", `${tab.tabId}z`, tab.pageId.replace(/-\w+$/, "-abcdef")]) {
    await tab.fails("page_not_found", "logs", { pageId });
  }
});

test("without an id, a call goes to the active tab", async () => {
  const tabs = [await world.open(""), await world.open("")];
  for (const tab of tabs) {
    await world.host.browser.activate(tab.targetId);
    await until("the tab is active", async () => (await tab.info()).active);
    assert.equal((await world.host.call("eval", { code: "1" })).pageId, tab.pageId);
    assert.equal((await world.host.pages()).filter(({ visibility }) => visibility === "visible").length, 1);
  }
});

test("a page that failed to load says so instead of answering with nothing", async () => {
  const url = world.site.route("/dead", (request) => request.socket.destroy());
  const tab = await world.host.open(url);
  assert.match((await tab.fails("unsupported", "eval", { code: "1" })).message, /failed to load/);
  assert.match((await tab.call("logs")).capture.gaps.join(), /failed to load/);
});

test("the host's log names operation, origin and outcome, and holds no page content", async () => {
  const tab = await world.host.open(`${world.site.page("")}?private`);
  await tab.fails("eval_error", "eval", { code: "console.log('private'); throw 'private'" });
  const { profile } = await world.host.call("status");
  const log = fs.readFileSync(join(world.user.home, "logs", `host-${profile}.log`), "utf8");
  const { level, operation, origin, outcome } = log.trim().split("\n").map(JSON.parse).at(-1);
  assert.deepEqual([level, operation, origin, outcome], ["WARN", "eval", world.site.url(""), "eval_error"]);
  assert.doesNotMatch(log, /private/);
});

test("two profiles work at once, and a stale socket is cleared", async () => {
  const second = await world.user.startBrowser();
  const tabs = [await world.open("<title>first</title>"), await second.open(world.site.page("<title>second</title>"))];
  const titles = await Promise.all(tabs.map(({ tabId }) => world.user.json("eval", "document.title", "--page", tabId)));
  assert.deepEqual(
    titles.map(({ value }) => value),
    ["first", "second"],
  );
  const { pages } = await world.user.json("pages");
  assert.deepEqual(
    pages
      .filter(({ title }) => title)
      .map(({ title }) => title)
      .sort(),
    ["first", "second"],
  );
  assert.deepEqual(
    pages.filter(({ active }) => active).map(({ tabId }) => tabId),
    [tabs[1].tabId],
  );
  assert.equal((await world.user.json("eval", "document.title")).value, "second");
  await world.host.fails("page_not_found", "eval", { code: "1", pageId: tabs[1].tabId });

  await second.browser.stop();
  await until("one host is left", async () => (await world.user.json("status")).hosts.length === 1);
  assert.deepEqual(world.user.sockets(), [world.host.socket]);
});

test("tabs that were open before the extension work without a reload, and history fills the gap", async (t) => {
  const user = User.during(t);
  const host = await user.startBrowser({ loadExtension: false });
  // The browser logs this failure of its own request, and history must leave it out.
  let iconStatus = 404;
  world.site.route("/favicon.ico", (_, response) => response.writeHead(iconStatus).end());
  t.after(() => {
    iconStatus = 204;
  });
  const html =
    "<script nonce=n>console.log('early %s', 'bird', {n: [1]}); window.seen = 0; onsecuritypolicyviolation = () => seen++; null.x</script>";
  const urls = [
    world.site.page(html),
    world.site.page(html, { headers: { "content-security-policy": "script-src 'nonce-n'" } }),
  ].slice(0, inFirefox ? 1 : 2); // Eval under a policy and history need the debugger.
  for (const url of urls) {
    const targetId = await host.browser.open(url);
    await until("the page has run", () => host.browser.eval(targetId, "window.seen === 0"));
  }
  await host.browser.loadExtension(host.extensionDir);
  await host.connected();

  for (const url of urls) {
    const { pageId } = (await host.pages()).find((page) => page.url === url);
    await host.call("eval", { pageId, code: "console.log('late')", timeoutMs: 20_000 });
    assert.equal(
      (await host.call("eval", { pageId, code: "await new Promise((done) => setTimeout(done)); seen" })).value,
      0,
    );
    const plain = await host.call("logs", { pageId });
    assert.deepEqual(
      plain.entries.map(({ text }) => text),
      ["late"],
    );
    assert.match(
      plain.capture.gaps.join(),
      new RegExp(`capture began at ${plain.capture.since}.*${inFirefox ? "reload" : "history"}`),
    );
    if (inFirefox) continue;
    for (let round = 0; round < 2; round++) {
      const { entries, capture } = await host.call("logs", { pageId, history: true });
      assert.deepEqual(
        entries.map(({ kind, text }) => [kind, text]),
        [
          ["console", "early bird {n: [1]}"],
          ["exception", "Uncaught TypeError: Cannot read properties of null (reading 'x')"],
          ["console", "late"],
        ],
      );
      assert.deepEqual([entries[0].source.url, capture.gaps], [url, []]);
    }
  }
});

test("the late answer to a call of the last background is not taken for a new call's", async () => {
  const tab = await world.open("<script>let waiting = 0; const gate = Promise.withResolvers()</script>");
  const { pid } = await world.host.call("status");
  const old = { pageId: tab.tabId, code: "waiting++; await gate.promise; 'old'", timeoutMs: 60_000 };
  const inFlight = Array.from({ length: 20 }, () => world.host.post("eval", old).catch(() => {}));
  await until("all wait", async () => (await tab.outside("waiting")) === inFlight.length);
  await world.host.browser.stopBackground(tab.targetId);
  await Promise.all([...inFlight, world.host.connected(pid)]);
  assert.equal(await tab.eval("gate.resolve(); await new Promise((done) => setTimeout(done)); 'new'"), "new");
});
