// What capturing requests costs a page.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { Browser } from "../e2e/harness/browser.mjs";
import { until } from "../e2e/harness/wait.mjs";
import { interleave } from "./lib/measure.mjs";

const FETCHES = 500;
/** A server that answers at once is the worst case, since the page then waits for nothing but the processor. */
const SERVER_DELAYS_MS = [0, 20];
const PAGE = `<script>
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

// The events that a fetch sets off in background/network/webrequest.ts, with listeners that only count.
const LISTENERS = `let events = 0;
  const listen = (event, ...wanted) => event.addListener(() => void events++, { urls: ["<all_urls>"] }, ...wanted);
  listen(chrome.webRequest.onBeforeRequest);
  listen(chrome.webRequest.onSendHeaders, ["requestHeaders", "extraHeaders"]);
  listen(chrome.webRequest.onHeadersReceived, ["responseHeaders", "extraHeaders"]);
  listen(chrome.webRequest.onCompleted);
  setInterval(() => chrome.runtime.getPlatformInfo(), 10_000); // Keeps it running.`;

/** Starts a browser that shows what listening to requests costs before anything is done with them. */
function startFloorBrowser(user) {
  const extension = join(user.dir, "floor-extension");
  const manifest = {
    manifest_version: 3,
    name: "Floor",
    version: "1",
    background: { service_worker: "background.js" },
    permissions: ["webRequest"],
    host_permissions: ["<all_urls>"],
  };
  fs.mkdirSync(extension);
  fs.writeFileSync(join(extension, "manifest.json"), JSON.stringify(manifest));
  fs.writeFileSync(join(extension, "background.js"), LISTENERS);
  return Browser.launch({ profile: join(user.dir, "floor-profile"), extension, env: user.env });
}

async function openIn(browser, url) {
  const target = await browser.open(url);
  await until("the page has loaded", () => browser.eval(target, "typeof run === 'function'"));
  return (code) => browser.eval(target, code);
}

export default async function (world) {
  const floor = await startFloorBrowser(world.user);
  return compare(world, floor).finally(() => floor.stop());
}

async function compare({ user, host, site }, floorBrowser) {
  let delayMs;
  site.route("/item", async (request, response) => {
    if (delayMs > 0) await pause(delayMs);
    const id = Number(request.url.split("=")[1]);
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ id, text: "x".repeat(500) }));
  });
  const url = site.page(PAGE);
  const tab = await host.open(url);
  const { browser } = await user.startBrowser({ loadExtension: false });
  const inPlain = await openIn(browser, url);
  const listener = await floorBrowser.background();
  const inFloor = await openIn(floorBrowser, url);

  const rows = [];
  const cases = SERVER_DELAYS_MS.flatMap((ms) => ["all at once", "one after another"].map((way) => [ms, way]));
  for (const [delay, way] of cases) {
    delayMs = delay;
    const time = async (evaluate) => {
      const { ms, right } = await evaluate(`run("${way}")`);
      assert.ok(right);
      return ms;
    };
    const samplers = {
      async ours() {
        const ms = await time((code) => tab.outside(code));
        const [last] = (await tab.call("network", { match: `n=${FETCHES - 1}` })).requests;
        assert.match((await tab.call("network", { id: last.id })).request.responseBody, /"id":499/);
        assert.ok((await tab.call("clear")).clearedRequests >= FETCHES);
        return ms;
      },
      without: () => time(inPlain),
      async floor() {
        await floorBrowser.eval(listener, "events = 0");
        const ms = await time(inFloor);
        await until("every event has arrived", () => floorBrowser.eval(listener, `events >= ${4 * FETCHES}`));
        return ms;
      },
    };
    const { ours, without, floor } = await interleave(samplers, { rounds: delay > 0 ? 3 : 5 });
    const compared = { unit: "ms", baseline: without, against: "no extension" };
    rows.push(
      {
        measure: `${FETCHES} fetches, ${way}, answered ${delay > 0 ? `in ${delay} ms` : "at once"}`,
        value: ours,
        ...compared,
        maxRatio: 1.5,
      },
      { measure: "The same, with only empty `webRequest` listeners", value: floor, ...compared },
    );
  }
  return rows;
}
