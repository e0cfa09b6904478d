// Tabs are kept apart. The browser is scripted, and the clock stands still unless a test moves it.
import assert from "node:assert/strict";
import { beforeEach, mock, test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { Signal } from "../../shared/signal.ts";
import { CHROMIUM_TRAITS } from "../browser/chromium.ts";
import { useBrowser } from "../browser/index.ts";
import { connect } from "../core/link.ts";
import { settings } from "../core/settings.ts";
import { tabOf } from "../core/tabs.ts";
import { takeMessages } from "./connections.ts";
import { requestEvents, startNetwork } from "./index.ts";
import { stages } from "./listeners.ts";

const SITE = "http://localhost";
const events = { committed: new Signal(), navigationFailed: new Signal(), tabRemoved: new Signal() };
const shown = new Map();
let sent, listed, lookups;
let lastId = 0;

useBrowser({
  traits: CHROMIUM_TRAITS,
  events,
  storage: { set() {} },
  afterRequestEvents: (step) => step(),
  tabState: async (tabId) => shown.get(tabId),
  async frames(tabId) {
    lookups++;
    return [{ ...shown.get(tabId), frameId: 0, parentFrameId: -1 }];
  },
  dialHost: (receive) => (message) => {
    if (message.method === "hello") queueMicrotask(() => receive({ id: message.id }));
    if (message.method === "requests") sent.push(...message.params.requests);
  },
});
settings.policy = { all: false, allow: [], deny: [] };
startNetwork(Promise.resolve());
connect({});
requestEvents.listen(({ phase, url }) => phase === "start" && listed.push(url.slice(SITE.length)));
mock.timers.enable({ apis: ["setTimeout", "Date"], now: 1e12 });

beforeEach(() => {
  [sent, listed, lookups] = [[], [], 0];
});

function openTab(url = SITE, pendingUrl = undefined) {
  const tabId = ++lastId;
  shown.set(tabId, { documentId: `a${tabId}`, url, pendingUrl });
  tabOf(tabId).show(`a${tabId}`, url);
  return tabId;
}

/** Starts a request, and returns the way to complete it. */
function begin(tabId, path) {
  const place = { tabId, frameId: 0, documentId: `a${tabId}`, initiator: SITE };
  const details = { ...place, requestId: ++lastId, method: "GET", type: "image", url: SITE + path };
  stages.started.emit({ ...details, timeStamp: Date.now() });
  return () => stages.completed.emit({ ...details, timeStamp: Date.now(), statusCode: 200 });
}

async function pass(ms) {
  await settled();
  mock.timers.tick(ms);
  await settled();
}

test("a tab that waits for its commit holds up no other, asks nothing meanwhile, and keeps its order", async () => {
  const [waiting, other] = [openTab("about:blank", SITE), openTab()];
  begin(waiting, "/first")();
  begin(waiting, "/second")();
  begin(other, "/other")();
  await pass(100);
  assert.deepEqual([listed, sent.length, lookups], [["/other"], 1, 1]);

  shown.set(waiting, { documentId: "c0ffee", url: SITE });
  events.committed.emit({ tabId: waiting, frameId: 0, ...shown.get(waiting) });
  await pass(5);
  assert.deepEqual(listed, ["/other", "/first", "/second"]);
  assert.match(sent.at(-1).pageId, /-c0ffee$/);
});

test("a commit that never comes ends the wait in time", async () => {
  const tab = openTab("about:blank", SITE);
  begin(tab, "/lost");
  await pass(500);
  shown.set(tab, { documentId: "c0ffee", url: SITE });
  begin(tab, "/next");
  await settled();
  assert.deepEqual(listed, ["/next"]);
});

test("a connection is one request, however late the browser tells of it", async () => {
  for (const [type, seenAs, headers] of [
    ["websocket", "websocket", []],
    ["eventsource", "xmlhttprequest", [{ name: "accept", value: "text/event-stream" }]],
  ]) {
    for (let opensAfter = 0; opensAfter <= 4; opensAfter++) {
      const [tabId, url] = [openTab(), `${SITE}/live`];
      const place = { tabId, frameId: 0, documentId: `a${tabId}`, initiator: SITE, timeStamp: Date.now() - 300 };
      const answer = { statusCode: 200, statusLine: "HTTP/2 200", requestHeaders: headers };
      const details = { ...place, ...answer, requestId: ++lastId, method: "GET", type: seenAs, url };
      const frame = { page: tabOf(tabId).current, id: 0, site: SITE, ancestors: [] };
      const order = ["started", "sent", "answered", "completed"].map((at) => () => stages[at].emit(details));
      order.splice(opensAfter, 0, () =>
        takeMessages(frame, { id: 1, type, url, startedAt: place.timeStamp + 300, messages: [] }),
      );
      sent = [];
      for (const step of order) {
        step();
        await pass(5);
      }
      await pass(500);
      const seen = [new Set(sent.map(({ id }) => id)).size, sent.at(-1).type, sent.at(-1).protocol];
      assert.deepEqual(seen, [1, type, "HTTP/2"], `${type} that opens after ${opensAfter} events`);
    }
  }
});

test("a tab that floods neither delays another's requests nor crowds them out", async () => {
  const [flooding, quiet] = [openTab(), openTab()];
  const complete = begin(quiet, "/quiet");
  for (let i = 0; i < 5100; i++) begin(flooding, `/hangs/${i}`);
  begin(flooding, "/done")();
  complete();
  await pass(5);
  assert.deepEqual(
    sent.map(({ url }) => url),
    [`${SITE}/quiet`],
  );
  assert.deepEqual(
    [flooding, quiet].map((tab) => tabOf(tab).current.gaps.has("requests")),
    [true, false],
  );
  await pass(500);
  assert.equal(sent.at(-1).url, `${SITE}/done`);
});
