// Which requests the background asks to hear of. The browser is scripted, and applies filters as Chromium does.
import assert from "node:assert/strict";
import { before, test } from "node:test";
import { setImmediate as settled, setTimeout as timersRun } from "node:timers/promises";
import { Signal } from "../../shared/signal.ts";
import { CHROMIUM_TRAITS } from "../browser/chromium.ts";
import { useBrowser } from "../browser/index.ts";
import { settingsChanged } from "../core/enforce.ts";
import { settings } from "../core/settings.ts";
import { closeTab, knownTab, renumberTab, tabOf } from "../core/tabs.ts";
import { stages } from "./listeners.ts";
import { MAX_STRAYS, noteWorker, startWatching } from "./watch.ts";
import { followWebRequests } from "./webrequest.ts";

const [LOCAL, OTHER] = ["http://localhost/", "https://news.example/"];
const USUAL = ["onBeforeRequest", "onSendHeaders", "onHeadersReceived", "onCompleted"];
const INHERITED = 9000;
const listeners = new Map();
const removed = [];
const events = { navigationStarted: new Signal(), committed: new Signal(), tabOpened: new Signal() };
const stored = { watchedTabs: [INHERITED] };
let lastId = 0;

const eventOf = (name) => ({
  addListener: (listener, filter) => listeners.set(listener, { name, ...filter }),
  removeListener: (listener) => removed.push(listeners.get(listener).tabId) && listeners.delete(listener),
});
useBrowser({
  traits: CHROMIUM_TRAITS,
  events,
  webRequest: Object.fromEntries([...USUAL, "onBeforeRedirect", "onErrorOccurred"].map((at) => [at, eventOf(at)])),
  storage: { get: async () => ({ ...stored }), set: async (values) => Object.assign(stored, values) },
  tabState: async () => ({}),
});

function allow(policy) {
  settings.policy = { all: false, allow: [], deny: [], ...policy };
  settingsChanged.emit();
}

function show(url, tabId = ++lastId) {
  tabOf(tabId).show(`d${++lastId}`, url);
  events.committed.emit({ tabId, frameId: 0, url });
  return settled(tabId);
}

/** Makes a request that goes well, and gives the number of its events that the background asked for. */
async function request(tabId, url = OTHER) {
  const { documentId } = tabOf(tabId).current ?? {};
  const answer = { statusCode: 200, statusLine: "HTTP/2 200", timeStamp: Date.now() };
  const details = { tabId, documentId, url, requestId: `${++lastId}`, type: "image", method: "GET", ...answer };
  const covers = (pattern) => new RegExp(`^${pattern.replace("*.", "*").replaceAll("*", ".*")}$`).test(url);
  const heard = new Set();
  for (const stage of USUAL) {
    for (const [listener, { name, urls, types, tabId: only = -1 }] of [...listeners]) {
      if (name !== stage || types || ![-1, tabId].includes(only) || !urls.some(covers)) continue;
      heard.add(stage);
      listener(details);
    }
  }
  await settled();
  return heard.size;
}

async function wearOut(tabId) {
  for (let i = 0; i < MAX_STRAYS; i++) await request(tabId);
}

before(async () => {
  allow({});
  followWebRequests();
  startWatching(Promise.resolve());
  await settled();
  await timersRun();
});

test("a site that is not allowed sets off no event, also beside an allowed tab", async () => {
  const other = await show(OTHER);
  assert.equal(await request(other), 0);
  const local = await show(LOCAL);
  assert.deepEqual([await request(other), await request(local)], [0, 4]);
});

test("an event that several filters match is passed on once", async (t) => {
  let count = 0;
  t.after(stages.started.listen(() => count++));
  await request(await show(LOCAL), LOCAL);
  assert.equal(count, 1);
});

test("a request's start after a redirect of the browser's own is no repeat", async (t) => {
  const starts = [];
  t.after(stages.started.listen(({ url }) => starts.push(url)));
  const details = { tabId: -1, requestId: `${++lastId}`, type: "image", method: "GET", timeStamp: Date.now() };
  const fire = (stage, url) => {
    for (const [listener, { name }] of [...listeners]) if (name === stage) listener({ ...details, url });
  };
  fire("onBeforeRequest", "http://shop.test/");
  fire("onBeforeRedirect", "http://shop.test/");
  fire("onBeforeRequest", "https://shop.test/");
  assert.deepEqual(starts, ["http://shop.test/", "https://shop.test/"]);
});

test("the listeners of an earlier background are removed", () => {
  assert.equal(removed.filter((tabId) => tabId === INHERITED).length, 4);
  assert.ok(!stored.watchedTabs.includes(INHERITED));
});

test("a tab that has left is let go once that pays, and watched again when it returns", async () => {
  const tab = await show(LOCAL);
  await show(OTHER, tab);
  assert.equal(await request(tab), 4);
  await wearOut(tab);
  assert.equal(await request(tab), 0);
  events.navigationStarted.emit({ tabId: tab, frameId: 0, url: LOCAL });
  await settled();
  assert.equal(await request(tab), 4);
});

test("a tab stays watched while its way into an allowed site is slow, or it has an allowed frame", async () => {
  const [waiting, framing] = [await show(OTHER), await show(OTHER)];
  const navigation = { url: LOCAL, method: "GET", timeStamp: Date.now() };
  stages.started.emit({ ...navigation, tabId: waiting, requestId: `${++lastId}`, type: "main_frame" });
  events.committed.emit({ tabId: framing, frameId: 1, url: LOCAL });
  tabOf(framing).frames.add({ page: tabOf(framing).current });
  for (const tab of [waiting, framing]) {
    await wearOut(tab);
    await wearOut(tab);
    assert.equal(await request(tab), 4);
  }
});

test("a closed tab's listeners go with the next change", async () => {
  const tab = await show(LOCAL);
  closeTab(tabOf(tab));
  assert.ok(!removed.includes(tab));
  await show(LOCAL);
  assert.ok(removed.includes(tab) && !stored.watchedTabs.includes(tab));
});

test("other sites pay one event for as long as an allowed document has a worker without a tab", async () => {
  const [local, other] = [await show(LOCAL), await show(OTHER)];
  const frame = { page: tabOf(local).current };
  tabOf(local).frames.add(frame);
  noteWorker(frame);
  await wearOut(other);
  assert.equal(await request(other), 1);
  tabOf(local).frames.delete(frame);
  await wearOut(other);
  assert.equal(await request(other), 0);
});

test("listeners follow the rules", async () => {
  const [shop, other] = [await show("https://shop.example/"), await show(OTHER)];
  allow({ allow: [{ host: "shop.example" }] });
  assert.deepEqual([await request(shop), await request(other), await request(other, "wss://shop.example/")], [4, 0, 4]);
  allow({ all: true });
  assert.equal(await request(other), 4);
  const local = await show(LOCAL);
  allow({});
  assert.deepEqual(
    [await request(local), await request(other), await request(other, "wss://shop.example/")],
    [4, 0, 0],
  );
});

test("a late event with a discarded tab's old number is that tab's", async () => {
  const old = await show(LOCAL);
  const tab = tabOf(old);
  renumberTab(tab, ++lastId);
  events.navigationStarted.emit({ tabId: old, frameId: 0, url: LOCAL });
  await settled();
  assert.equal(knownTab(old), tab);
  assert.equal(await request(tab.number), USUAL.length);
});
