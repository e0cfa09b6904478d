// Tabs and frames in the states that a day of browsing leaves them in.
import assert from "node:assert/strict";
import { test } from "node:test";
import { blocksOnXhr, chromiumOnly, inFirefox, needsDebugger, until, useWorld } from "./harness/index.mjs";

const world = useWorld();

const gapsOf = async (tab, input) => (await tab.call("logs", input)).capture.gaps;

test(
  "a document that may run no scripts is not taken for a busy one",
  chromiumOnly("Firefox runs the hook in such a document too"),
  async () => {
    const tab = await world.open(
      `<iframe sandbox srcdoc=mail></iframe><iframe sandbox src="${world.site.page("")}"></iframe>`,
    );
    const { frames } = await tab.info();
    assert.equal(frames.length, 2);
    for (const { frameId } of frames) {
      assert.match((await tab.fails("unsupported", "eval", { code: "1", frame: frameId })).message, /runs no scripts/);
    }
    assert.deepEqual(await gapsOf(tab), []);

    const top = await world.open("<input>", { headers: { "content-security-policy": "default-src 'none'; sandbox" } });
    assert.match((await top.fails("unsupported", "eval", { code: "1" })).message, /runs no scripts/);
    assert.deepEqual(await gapsOf(top), []);
    await top.call("act", { steps: [{ action: "fill", selector: "input", text: "typed" }] });
    assert.match((await top.call("snapshot")).text, /typed/);
    assert.equal((await top.call("inspect", { selector: "input" })).element.visible, true);
  },
);

test("a crashed page says so, keeps its logs, and comes back with a reload", async () => {
  const tab = await world.open("<script>console.log('boot')</script>", { host: "crash.test" });
  await world.host.browser.crash(tab.targetId);
  if (inFirefox) {
    // Firefox puts a page of its own in its place, which never answers.
    await until("the document has gone", async () => (await tab.info()).pageId !== tab.pageId);
    const { body } = await world.host.post("eval", { pageId: tab.tabId, code: "1", timeoutMs: 300 });
    assert.match(body.error.hint, /reload|crashed/);
  } else {
    await until("the crash is named", async () => /crashed/.test(await gapsOf(tab)));
    assert.match((await tab.fails("page_gone", "eval", { code: "1" })).message, /crashed/);
  }
  await tab.call("navigate", { action: "reload" });
  assert.deepEqual([await tab.eval("1"), await tab.texts()], [1, ["boot", "boot"]]);
  if (!inFirefox) assert.match((await gapsOf(tab)).join(), /crashed/);
  assert.deepEqual(await gapsOf(tab, { pageId: (await tab.info()).pageId }), []);
});

test("a tabId follows a tab that the browser discards", async () => {
  const tab = await world.open("<script>console.log('boot')</script>", { host: "asleep.test" });
  const [before] = await tab.entries();
  await world.open("");
  const discard = "chrome.tabs.query({ url: '*://asleep.test/*' }).then(([{ id }]) => chrome.tabs.discard(id))";
  await world.host.inBackground(discard);
  await until("the tab is listed without its document", async () => (await tab.info()).pageId !== tab.pageId);
  assert.match((await tab.fails("page_busy", "eval", { code: "1" })).message, /to sleep/);
  assert.deepEqual(await tab.texts({ pageId: tab.pageId }), ["boot"]);

  const { pageId, tabId } = await tab.call("navigate", { action: "reload" });
  assert.deepEqual([tabId, await tab.texts({ since: before.seq })], [tab.tabId, ["boot"]]);
  assert.equal((await tab.fails("page_gone", "eval", { code: "1", pageId: tab.pageId })).details.successor, pageId);
  await tab.call("navigate", { action: "close", pageId });
});

test("a frozen tab is said to be asleep, not busy", chromiumOnly("Firefox freezes no tabs"), async () => {
  const tab = await world.open("<script>console.log('boot')</script>", { host: "frozen.test" });
  await world.open("");
  const session = await world.host.browser.attach(tab.targetId);
  await session.send("Page.setWebLifecycleState", { state: "frozen" });
  await until("the gap says why", async () => /to sleep/.test(await gapsOf(tab)));
  assert.deepEqual(await tab.texts(), ["boot"]);
});

test("the error before an endless loop gets out, even after chatter", async () => {
  const script = "function hang() { for (let i = 0; i < 100; i++) console.log(i); console.error('why'); for (;;); }";
  const tab = await world.open(`<script>${script}</script>`, { host: "hang.test" });
  await tab.eval("setTimeout(hang)");
  assert.deepEqual(await tab.texts({ level: "error", waitMs: 10_000 }), ["why"]);
  assert.match((await gapsOf(tab)).join(), /too busy/);
});

test("clear also forgets what a stuck page has yet to hand over", blocksOnXhr, async () => {
  const asked = world.site.hold("/stuck");
  const tab = await world.open(`<script>function hang() {
    for (let i = 0; i < 100; i++) console.log("old");
    const request = new XMLHttpRequest(); request.open("GET", "/stuck", false); request.send();
    console.log("new");
  }</script>`);
  await tab.eval("setTimeout(hang)");
  const response = await asked;
  await tab.call("clear");
  response.end();
  await tab.eval("1");
  assert.deepEqual([await tab.texts(), (await tab.info()).captured], [["new"], 101]);
});

test("a frame that goes away under an eval is not taken for its page", async () => {
  const tab = await world.open(`<iframe src="${world.site.page("")}"></iframe>`);
  const [{ frameId: frame }] = (await tab.info()).frames;
  const code = "setTimeout(() => frameElement.remove()); await new Promise(() => {})";
  assert.match(
    (await tab.fails("page_gone", "eval", { code, frame })).message,
    new RegExp(`frame ${frame} was unloaded`),
  );
});

test("a frame that is allowed late says what it missed, until history has it", needsDebugger, async () => {
  const widget = world.site.page("<script>console.error('early')</script>", { host: "widget.example" });
  const tab = await world.open(`<iframe src="${widget}"></iframe><iframe></iframe><iframe srcdoc=x></iframe>`);
  const { frameId: frame } = (await tab.info()).frames.find(({ access }) => access === "ask");
  await tab.call("logs", { history: true });
  await world.user.run("allow", "widget.example");
  await tab.eval("1", { frame });
  const gaps = await gapsOf(tab);
  assert.deepEqual([gaps.length, gaps[0].includes(`after frame ${frame} had started`)], [1, true]);
  assert.deepEqual([await tab.texts({ history: true }), await gapsOf(tab)], [["early"], []]);
});

test("a crowd of closed frames hides no graver gap", async () => {
  const ad = (_, i) => `<iframe src="${world.site.page("", { host: `n${i}.ads.example` })}"></iframe>`;
  const tab = await world.open(Array.from({ length: 12 }, ad).join(""));
  const { pid } = await world.host.call("status");
  await tab.eval("console.error('lost')");
  process.kill(pid, "SIGKILL");
  await world.host.connected(pid);
  for (const pageId of [tab.pageId, tab.tabId]) assert.match((await gapsOf(tab, { pageId })).join(), /host restarted/);
});

test("a page that is slow and answers is not called stuck", needsDebugger, async () => {
  const tab = await world.open("<h1>Slow</h1>", { host: "slow.test" });
  // Each question to the page waits for one of its long tasks.
  await tab.outside(`const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => { port2.postMessage(0); for (const end = Date.now() + 300; Date.now() < end; ); };
    port2.postMessage(0)`);
  assert.match((await tab.fails("timeout", "inspect", { selector: "h1", timeoutMs: 700 })).message, /too slow/);
  const { element } = await tab.call("inspect", { selector: "h1", timeoutMs: 8000 });
  assert.equal(element.visible, true);
});
