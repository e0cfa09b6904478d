// Holds `logs` to the standard of DevTools' console.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { harmless, hiddenFailures, seenFailures, serveFailures, signlessFailures } from "./fixtures/failures.mjs";
import { watchConsole } from "./harness/console.mjs";
import { chromiumOnly, inFirefox, needsDebugger, Site, until, useWorld } from "./harness/index.mjs";

const world = useWorld();
const [site, other] = [await Site.start(), await Site.start()];
after(() => [site.stop(), other.stop()]);
const addresses = await serveFailures(site, other);

let opened = 0;
/** Each page has an origin of its own, since a service worker outlives its tab. */
const open = (html) => world.host.open(site.page(html, { host: inFirefox ? "localhost" : `p${++opened}.localhost` }));
const script = (code) => open(`<script>${code}</script>`);
const errorsOf = (tab, input) => tab.entries({ level: "error", ...input });
const first = (tab, sign) =>
  until(`an error says ${sign}`, async () => (await errorsOf(tab)).find(({ text }) => sign.test(text)));

/** The errors of DevTools that no entry stands for. */
const missingFrom = (entries, shown) =>
  shown.filter(({ marks }) => !entries.some(({ text }) => marks.some((mark) => text.includes(mark))));

for (const [way, [html, sign]] of Object.entries(seenFailures(addresses))) {
  test(`logs has ${way}`, async () => {
    const tab = await open(html);
    await first(tab, sign);
    if (inFirefox) return;
    const shown = await watchConsole(world.host.browser, tab.targetId);
    await until("logs has all that DevTools shows", async () => {
      assert.deepEqual(missingFrom(await errorsOf(tab), shown), []);
      return true;
    });
    const thrown = (entries) => entries.filter(({ kind }) => kind === "exception" || kind === "rejection");
    assert.deepEqual(thrown(await errorsOf(tab, { history: true })), thrown(await errorsOf(tab)));
    assert.equal(thrown(await errorsOf(tab)).length, shown.filter(({ isThrown }) => isThrown).length);
  });
}

async function historyHas(tab, sign, shown) {
  for (let round = 0; round < 2; round++) {
    const entries = await errorsOf(tab, { history: true });
    assert.equal(entries.filter(({ text }) => sign.test(text)).length, 1, JSON.stringify(entries));
    assert.deepEqual(missingFrom(entries, shown), []);
  }
}

async function shownInDevTools(tab, sign) {
  const shown = await watchConsole(world.host.browser, tab.targetId);
  await until(`DevTools shows ${sign}`, () => shown.some(({ marks }) => marks.some((mark) => sign.test(mark))));
  return shown;
}

for (const [way, [html, sign]] of Object.entries(hiddenFailures(addresses))) {
  test(`a gap leads to history, which has ${way}`, needsDebugger, async () => {
    const tab = await open(html);
    const shown = await shownInDevTools(tab, sign);
    assert.match((await tab.call("logs")).capture.gaps.join(), /`history` fetches errors/);
    await historyHas(tab, sign, shown);
  });
}

for (const [way, [html, sign]] of Object.entries(signlessFailures)) {
  test(`history has ${way}`, needsDebugger, async () => {
    const tab = await open(html);
    await historyHas(tab, sign, await shownInDevTools(tab, sign));
  });
}

for (const [way, code] of Object.entries(harmless)) {
  test(`${way} is no error and no gap`, async () => {
    const tab = await open(`<body><script>over = (async () => { ${code}; return true })()</script>`);
    // A rejection is reported in a task after its own, so the one that follows shows that all have been.
    assert.equal(await tab.eval("await over; Promise.reject('last'); true"), true);
    await first(tab, /last/);
    const { entries, capture } = await tab.call("logs", { level: "error" });
    assert.deepEqual([entries.map(({ text }) => text), capture.gaps], [["Uncaught (in promise) last"], []]);
    if (!inFirefox) assert.equal((await watchConsole(world.host.browser, tab.targetId)).length, 1);
  });
}

test("without a debugger, the gap names DevTools", async () => {
  const tab = await open(`<script src=${addresses.other}/rejects.js></script>`);
  const [gap] = (await tab.call("logs")).capture.gaps;
  assert.match(
    gap,
    inFirefox ? /^only DevTools shows .*another origin/ : /^only logs with `history` fetches .*another origin/,
  );
});

test("a failure of json() names its call and its response, also in what a click caused", async () => {
  const tab = await open(`<button onclick="load()">Load</button><script>
    const load = () => fetch("/api/cart")
      .then((response) => response.json());
  </script>`);
  let logs;
  for (let round = 0; round < 25; round++) {
    ({ logs } = await tab.call("act", { steps: [{ action: "click", selector: "button" }] }));
    assert.equal(logs.length, 1, `round ${round}`);
  }
  assert.match(logs[0].text, /^Uncaught \(in promise\) SyntaxError: .*\nThe body is from .*cart \(200, text\/html\)$/);
  assert.equal(logs[0].source.line, 3);
});

test("the page hears of a failure of json() as it does without the extension", async () => {
  const url = site.page(`<script>
    const heard = [];
    for (const type of ["error", "unhandledrejection", "rejectionhandled"]) addEventListener(type, () => heard.push(type));
    const parsing = fetch("/api/cart").then((response) => response.json());
    const twin = fetch("/api/cart").then((response) => response.json());
    const tasks = async () => { for (let i = 0; i < 5; i++) await fetch("/api/fine") };
    probe = twin.catch(tasks).then(() => parsing).catch(async (error) => {
      await tasks();
      return [heard, error instanceof SyntaxError, String(error), Object.getOwnPropertyNames(error).sort()];
    });
  </script>`);
  const tab = await world.host.open(url);
  const { browser } = await world.user.startBrowser({ loadExtension: false });
  const plain = await browser.open(url);
  const want = await until("the plain browser has run the probe", () => browser.eval(plain, "probe"));
  await browser.stop();
  assert.deepEqual(await tab.outside("probe"), want);
  assert.deepEqual(
    (await tab.entries()).map(({ level, text }) => [level, text.split(" SyntaxError")[0]]),
    [
      ["error", "Uncaught (in promise)"],
      ["info", "Handled after all:"],
    ],
  );
});

test("an error that the page cancels says so, and keeps its place in the order", async () => {
  const tab = await open(`<script>
    onerror = (message) => message.includes("by onerror");
    addEventListener("error", (event) => event.message.includes("by a listener") && event.preventDefault());
    onunhandledrejection = (event) => { event.preventDefault(); event.stopImmediatePropagation() };
  </script>
  <script>throw "by onerror"</script><script>console.log("between"); throw "by a listener"</script>
  <script>throw "by nobody"</script><script>Promise.reject("a rejection")</script>`);
  await first(tab, /a rejection/);
  const cancelled = "(the page cancelled the report with preventDefault)";
  assert.deepEqual(await tab.texts(), [
    `Uncaught ${cancelled} by onerror`,
    "between",
    `Uncaught ${cancelled} by a listener`,
    "Uncaught by nobody",
    `Uncaught (in promise) ${cancelled} a rejection`,
  ]);
});

test("the titles of groups are entries", async () => {
  const tab = await script(`console.group("%cCart %d", "color: red", 7); console.groupCollapsed("items");
    console.log("tea"); console.groupEnd(); console.groupEnd()`);
  assert.deepEqual(await tab.texts(), ["Cart 7", "items", "tea"]);
});

test("each cause keeps the place where it was made", async () => {
  const tab = await script(`function parse() { return new TypeError("inner") }
    function load() { return new Error("middle", { cause: parse() }) }
    function save() { return new RangeError("beside") }
    const make = () => new AggregateError([save()], "outer", { cause: load() });
    throw make()`);
  const { stack, source } = await first(tab, /outer/);
  const tops = stack.filter(({ cause }, i) => i === 0 || cause !== stack[i - 1].cause);
  assert.deepEqual(
    [source.line, ...tops.map(({ cause, function: name, line }) => [cause, name, line])],
    [4, [undefined, "make", 4], [1, "save", 3], [2, "load", 2], [3, "parse", 1]],
  );
  assert.match(await world.user.run("logs", "--page", tab.tabId), /cause 3:\n +at parse \S+:1:/);
  assert.match((await tab.fails("eval_error", "eval", { code: "throw load()" })).message, /cause 1:\n +at parse /);
});

test("after a fix and a reload, the old load's error does not pass for the new one's", async () => {
  let body = "fetch('/missing'); throw new Error('bug')";
  const url = site.route("/fixable", (_, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end(`<script>${body}</script>`),
  );
  const tab = await world.host.open(url);
  const [agent, broken] = [await world.user.mcp(), tab.pageId];
  await first(tab, /missing failed/);
  await agent.text("debug_web", { action: "logs", pageId: tab.tabId });
  body = "console.log('fixed')";
  await tab.leave("location.reload()");

  assert.match(await agent.text("debug_web", { action: "logs", level: "error", waitMs: 50 }), /No entries/);
  assert.match(await agent.text("network", { failed: true, waitMs: 50 }), /No requests/);
  const marked = (old, now) =>
    RegExp(`an earlier load, ${broken}\\n[^]*${old}[^]*present load, ${tab.pageId}\\n.*${now}`);
  assert.match(await agent.text("debug_web", { action: "logs", since: 0 }), marked("bug", "fixed"));
  assert.match(await agent.text("network", { pageId: tab.tabId }), marked("missing", "fixable"));

  const waiting = agent.text("debug_web", { action: "logs", level: "error", waitMs: 20_000 });
  body = "throw new Error('another')";
  await tab.leave("location.reload()");
  assert.match(await waiting, /another/);
});

test("a font is one request, and fails only if its server says so", async () => {
  const face = (name) => `@font-face { font-family: ${name}; src: url(/${name}.woff2) }`;
  site.file("/served.woff2", "font/woff2", "font");
  const tab = await open(`<style>${face("served")} ${face("absent")}</style>
    <p style="font-family: served">a<p style="font-family: absent">b`);
  await tab.eval("await document.fonts.ready");
  await first(tab, /absent/);
  const { requests } = await tab.call("network", { type: "font" });
  assert.deepEqual(requests.map(({ status, failed = false }) => [status, failed]).sort(), [
    [200, false],
    [404, true],
  ]);
  assert.equal((await errorsOf(tab)).length, 1);
});

test("a click that seems to do nothing names the gap", async () => {
  const tab = await open(`<script src=${addresses.other}/library.js></script><p onclick="pay()">Pay</p>`);
  const step = JSON.stringify({ action: "click", selector: "p" });
  assert.match(await world.user.run("act", step, "--page", tab.tabId), /Gap: .*another origin|declined/);
});

test("a failure that a service worker passes on is logged once", async () => {
  const tab = await script("");
  await tab.eval(`const controlled = new Promise((done) => (navigator.serviceWorker.oncontrollerchange = done));
    window.registration = await navigator.serviceWorker.register("/relay.js");
    await controlled;
    await fetch("/missing");
    await navigator.serviceWorker.register("/sw/fetches.js?again");
    await registration.unregister()`);
  await first(tab, /missing-for-sw/); // It waited as long as a repeat would have.
  assert.equal((await errorsOf(tab)).filter(({ text }) => text.includes("/missing failed")).length, 1);
});

test("an answer without errors names history", chromiumOnly("Firefox has none"), async () => {
  const tab = await script("console.log(1)");
  assert.match(await world.user.run("logs", "--page", tab.tabId), /errors take --history/);
});
