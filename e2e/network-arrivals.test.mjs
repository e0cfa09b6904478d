// Requests are heard only in tabs that hold an allowed document. Each way into one must show its very first requests.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chromiumOnly, inFirefox, until, useWorld } from "./harness/index.mjs";

const world = useWorld();
const CORS = { "access-control-allow-origin": "*", "cache-control": "no-store", "x-reply": "yes" };
let lastId = 0;

/** A page whose first requests go to its own site and to another. `beforeAnswer` delays the document. */
function arrival({ host = "localhost", beforeAnswer = backgroundCaughtUp } = {}) {
  const { site } = world;
  const at = `/${++lastId}`;
  const far = { host: "cdn.example", headers: CORS };
  const near = site.file(`${at}/near.js`, "text/javascript", "", { host, headers: CORS });
  const script = site.file(`${at}/far.js`, "text/javascript", "", far);
  const api = site.file(`${at}/api`, "text/plain", "no", { ...far, status: 503 });
  const html = `<script>answer = fetch("${api}").then((response) => response.text())</script>
    <script src="${near}"></script><script crossorigin src="${script}"></script>
    <script>answer.then(() => fetch("${at}/done"))</script>`;
  site.file(`${at}/done`, "text/plain", "");
  const done = () => until("the page has run", () => site.requests.includes(`GET ${at}/done`));
  const serve = async (_, response) => {
    await beforeAnswer();
    response.writeHead(200, { "content-type": "text/html", "set-cookie": "seen=1" }).end(html);
  };
  return { at, url: site.route(`${at}/page`, serve, host), near, script, api, done };
}

/** Firefox holds a navigation until its tab is watched. Chromium may outrun that, which has a test of its own. */
async function backgroundCaughtUp() {
  if (!inFirefox) await world.host.pages();
}

/** Gives the page's requests in full, from whichever tab has them, and that tab's gaps and errors. */
async function captured({ at, url, near, script, api, done }) {
  const { host } = world;
  await done();
  const { pageId, listed } = await until("a tab lists the page", async () => {
    for (const { pageId } of await host.pages()) {
      const { body } = await host.post("network", { pageId, match: `${at}/` });
      if (body.requests?.some((each) => each.url.endsWith("/done") && !each.pending)) return { pageId, listed: body };
    }
  });
  const requests = {};
  for (const [name, address] of Object.entries({ url, near, script, api })) {
    const found = listed.requests.filter((each) => each.url === address);
    assert.equal(found.length, 1, `${address} in ${JSON.stringify(listed)}`);
    requests[name] = (await host.call("network", { pageId, id: found[0].id })).request;
  }
  const { entries } = await host.call("logs", { pageId, level: "error" });
  assert.deepEqual(
    Object.values(requests).map(({ status }) => status),
    [200, 200, 200, 503],
  );
  assert.equal(entries.filter(({ text }) => text.startsWith(`GET ${api} failed: 503`)).length, 1);
  assert.equal(requests.api.responseBody, "no");
  assert.match(requests.url.responseHeaders["set-cookie"], /^seen=/);
  return { requests, gaps: listed.capture.gaps.join() };
}

function assertHeaders({ url, requestHeaders, responseHeaders }) {
  // Chromium gives the first only to a listener that was there when the request began.
  assert.ok(requestHeaders["accept-encoding"] && responseHeaders["content-type"], url);
}

async function assertWhole(page) {
  const { requests, gaps } = await captured(page);
  for (const request of Object.values(requests)) assertHeaders(request);
  assert.doesNotMatch(gaps, /too quick/);
}

const elsewhere = (html = "") => world.open(html, { host: "portal.example" });
const run = (tab, code) => tab.outside(`setTimeout(() => { ${code} }), 0`);

const ways = {
  "a new tab": (url) => world.host.open(url),
  async "a typed address"(url) {
    const { browser } = world.host;
    const { targetId } = await elsewhere();
    const session = await browser.attach(targetId);
    await session.send("Page.navigate", { url, transitionType: "typed" }).finally(session.detach);
  },
  "a link": async (url) => run(await elsewhere(`<a href="${url}">go</a>`), "document.links[0].click()"),
  async "a redirect"(location) {
    const hop = (_, response) => response.writeHead(302, { location }).end();
    await run(await elsewhere(), `location = "${world.site.route("/hop", hop, "login.example")}"`);
  },
  "window.open on another site": async (url) => (await elsewhere()).outside(`void open("${url}")`),
  "window.open on the same site": async (url) => (await world.open("")).outside(`void open("${url}")`),
  "a frame in another site": (url) => elsewhere(`<iframe src="${url}"></iframe>`),
  async "the way back to a tab that was let go"(url) {
    const tab = await world.open("");
    await tab.leave(`location = "${world.site.page("", { host: "portal.example" })}"`);
    await tab.outside(`Promise.all(Array.from({ length: 250 }, (_, n) => fetch("/none?" + n))).then(() => 0)`);
    await run(tab, `location = "${url}"`);
  },
};

for (const [way, enter] of Object.entries(ways)) {
  test(`the first requests are whole after ${way}`, async () => {
    const page = arrival();
    await enter(page.url);
    await assertWhole(page);
  });
}

async function openAndAllow(host) {
  const tab = await world.open("", { host });
  await world.user.run("allow", host);
  await until("it is allowed", async () => (await tab.info()).access === "allowed");
  return tab;
}

test("the first requests are whole on a site that the user has added", async () => {
  await openAndAllow("shop.example");
  const page = arrival({ host: "shop.example" });
  await world.host.open(page.url);
  await assertWhole(page);
});

/** Fetches from a site that is not allowed, and gives the request in full. */
async function fetchFar(tab) {
  const url = world.site.file(`/far${++lastId}`, "text/plain", "far", { host: "cdn.example", headers: CORS });
  await tab.outside(`fetch("${url}").then((response) => response.text())`);
  const { requests } = await tab.call("network", { match: url });
  assert.equal(requests.length, 1);
  return (await tab.call("network", { id: requests[0].id })).request;
}

test("a tab is watched as soon as its site is allowed", async () => {
  assertHeaders(await fetchFar(await openAndAllow("bank.example")));
});

test("a new background watches the tabs that it finds, and those that follow", async () => {
  const { host } = world;
  const tab = await world.open("");
  const { pid } = await host.call("status");
  await host.browser.stopBackground(tab.targetId);
  await host.connected(pid);
  assertHeaders(await fetchFar(tab));
  const page = arrival();
  await host.open(page.url);
  await assertWhole(page);
});

test("a navigation that wakes the background shows its first requests", async () => {
  const { host } = world;
  const tab = await elsewhere();
  const { pid } = await host.call("status");
  const page = arrival({ beforeAnswer: () => host.connected(pid) });
  await host.browser.stopBackground(tab.targetId);
  await run(tab, `location = "${page.url}"`);
  await assertWhole(page);
});

test("a page that outruns the background loses no request or failure", chromiumOnly("Firefox holds it"), async () => {
  const { browser } = world.host;
  const tab = await elsewhere();
  const background = await browser.attach(await browser.background());
  await background.send("Debugger.enable");
  const paused = new Promise((resolve) => background.on("Debugger.paused", resolve));
  await background.eval("void setTimeout(() => { debugger })");
  await paused;
  const page = arrival({ beforeAnswer() {} });
  const slow = world.site.hold("/slow");
  await run(tab, `location = "${page.url}"`);
  await page.done();
  await run(tab, `fetch("${world.site.url("/slow", "cdn.example")}")`);
  const response = await slow;
  await background.detach();

  const { requests, gaps } = await captured(page);
  for (const request of [requests.url, requests.near]) assertHeaders(request);
  assert.match(gaps, /too quick.*reload/);
  response.writeHead(418, CORS).end();
  const late = (await tab.call("network", { match: "/slow", failed: true, waitMs: 10_000 })).requests;
  assert.equal(late.length, 1);
  const { request } = await tab.call("network", { id: late[0].id });
  assert.deepEqual([request.status, request.responseHeaders["x-reply"]], [418, "yes"]);
});

const workers = {
  worker: (url) => `new Worker("${url}")`,
  "shared worker": (url) => `new SharedWorker("${url}")`,
  "service worker": (url) => `navigator.serviceWorker.register("${url}")`,
};

for (const [kind, start] of Object.entries(workers)) {
  test(`a ${kind}'s failed request to another site is logged`, async () => {
    const { site } = world;
    const api = site.route(
      `/${++lastId}/api`,
      (_, response) => backgroundCaughtUp().then(() => response.writeHead(500, CORS).end()),
      "cdn.example",
    );
    const script = site.file(`/${lastId}/worker.js`, "text/javascript", `fetch("${api}")`);
    const tab = await world.open(`<script>${start(script)}</script>`);
    assert.match((await tab.texts({ match: api, waitMs: 10_000 })).join(), /^GET \S+ failed: 500[^\n]*$/);
  });
}

test("a page that was prerendered says what it lacks", chromiumOnly("Firefox does not prerender"), async () => {
  const { site } = world;
  const url = site.page(`<script>fetch("/ahead?" + document.prerendering)</script>`);
  const go = site.hold("/go");
  const rules = site.hold("/rules");
  // DevTools would call a prerendering off, so the page runs by itself.
  const tab = await world.open(`<script>onload = async () => {
    await fetch("/rules");
    const textContent = JSON.stringify({ prerender: [{ urls: ["${url}"] }] });
    document.head.append(Object.assign(document.createElement("script"), { type: "speculationrules", textContent }));
    await fetch("/go");
    location = "${url}";
  }</script>`);
  (await rules).end();
  await until("it is prerendered", () => site.requests.includes("GET /ahead?true"));
  (await go).end();
  await until("it is shown", async () => (await tab.info()).url === url);
  assert.match((await tab.call("network")).capture.gaps.join(), /ahead of the visit/);
});
