// What capturing requests costs a page, on a site that is allowed and on one that is not.
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { until } from "../e2e/harness/wait.mjs";
import { FLOOR, PERMISSION, startFloorBrowser } from "./lib/floor.mjs";
import { interleave, rounds } from "./lib/measure.mjs";

const FETCHES = 500;
const RESOURCES = 100;
const OTHER = "news.example";
const FETCHING = `<script>
  const get = async (n) => (await (await fetch("/item?n=" + n)).json()).id;
  const numbers = [...Array(${FETCHES}).keys()];
  const ways = {
    "all at once": () => Promise.all(numbers.map(get)),
    async "one after another"() {
      const ids = [];
      for (const n of numbers) ids.push(await get(n));
      return ids;
    },
  };
  async function run(way) {
    const start = performance.now();
    const ids = await ways[way]();
    return { ms: performance.now() - start, right: ids.every((id, n) => id === n) };
  }
</script>`;

export default async function ({ user, host, site }) {
  const floor = await startFloorBrowser(user);
  const { browser: plain } = await user.startBrowser({ loadExtension: false });
  const permitted = await startFloorBrowser(user, { listens: false });
  const browsers = { ours: host.browser, without: plain, floor, permitted };
  let delayMs = 0;
  site.route("/item", async (request, response) => {
    if (delayMs > 0) await pause(delayMs);
    const id = Number(request.url.split("=")[1]);
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ id, text: "x".repeat(500) }));
  });
  const rows = [];

  /** `samplerIn` gives a browser's sampler. */
  async function compare(measure, maxRatio, count, samplerIn) {
    const samplers = {};
    for (const [name, browser] of Object.entries(browsers)) samplers[name] = await samplerIn(browser);
    const { ours, without, floor, permitted } = await interleave(samplers, rounds(count));
    const compared = { unit: "ms", baseline: without, against: "no extension" };
    rows.push({ measure, value: ours, ...compared, maxRatio }, { measure: FLOOR, value: floor, ...compared });
    if (permitted) rows.push({ measure: PERMISSION, value: permitted, ...compared });
  }

  const elsewhere = site.page(FETCHING, { host: OTHER });
  const fetchesElsewhere = async (browser) => fetchesIn(browser, await openIn(browser, elsewhere), "all at once");
  await compare(`${FETCHES} fetches on a site that is not allowed`, 1.2, 7, fetchesElsewhere);
  const heavy = serveResources(site);
  await compare(`A page load of ${RESOURCES} resources there`, 1.25, 11, (browser) => loadsIn(browser, heavy));

  delete browsers.permitted;
  const url = site.page(FETCHING);
  const tab = await host.open(url);
  await compare(`${FETCHES} fetches there, while an allowed tab is open`, 1.35, 7, fetchesElsewhere);

  const listener = await floor.background();
  const allowed = (way) => async (browser) => {
    const sample = fetchesIn(browser, browser === host.browser ? tab.targetId : await openIn(browser, url), way);
    await host.browser.activate(tab.targetId);
    return async () => {
      if (browser === floor) await floor.eval(listener, "events = 0");
      const ms = await sample();
      if (browser === host.browser) await checkCapture(tab);
      if (browser === floor) await until("all has arrived", () => floor.eval(listener, `events >= ${4 * FETCHES}`));
      return ms;
    };
  };
  await compare(`${FETCHES} fetches on an allowed site, all at once`, 1.7, 7, allowed("all at once"));
  await compare(`${FETCHES} fetches there, one after another`, 1.7, 3, allowed("one after another"));
  // A server that answers at once is the worst case, since the page then waits for nothing but the processor.
  delayMs = 20;
  await compare(`${FETCHES} fetches there, all at once, answered in 20 ms`, 1.5, 2, allowed("all at once"));
  return rows;
}

async function openIn(browser, url) {
  const target = await browser.open(url);
  await until("the page has loaded", () => browser.eval(target, "typeof run === 'function'"));
  return target;
}

function fetchesIn(browser, target, way) {
  return async () => {
    const { ms, right } = await browser.eval(target, `run("${way}")`);
    assert.ok(right);
    return ms;
  };
}

async function checkCapture(tab) {
  const [last] = (await tab.call("network", { match: `n=${FETCHES - 1}` })).requests;
  const { request } = await tab.call("network", { id: last.id });
  assert.match(request.responseBody, /"id":499/);
  assert.ok(request.requestHeaders["accept-encoding"] && request.responseHeaders["content-type"]);
  assert.ok((await tab.call("clear")).clearedRequests >= FETCHES);
}

/** Serves a page of scripts and style sheets that no cache keeps. It asks for /loaded with its own time. */
function serveResources(site) {
  const headers = { "cache-control": "no-store" };
  site.file("/part.js", "text/javascript", "ran++", { headers });
  site.file("/part.css", "text/css", "p {}", { headers });
  const pair = (_, n) => `<link rel=stylesheet href="/part.css?${n}"><script src="/part.js?${n}"></script>`;
  const html = `<script>ran = 0; onload = () => fetch("/loaded?" + [performance.now(), ran])</script>`;
  return { site, url: site.page(html + Array.from({ length: RESOURCES / 2 }, pair).join(""), { host: OTHER }) };
}

async function loadsIn(browser, { site, url }) {
  async function load(start) {
    const loaded = site.hold("/loaded");
    await start();
    const response = (await loaded).end();
    const [ms, ran] = response.req.url.split("?")[1].split(",").map(Number);
    assert.equal(ran, RESOURCES / 2);
    return ms;
  }
  let target;
  await load(async () => (target = await browser.open(url)));
  return () => load(() => browser.eval(target, "void setTimeout(() => location.reload())"));
}
