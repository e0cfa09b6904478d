import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { until } from "../e2e/harness/wait.mjs";
import { interleave } from "./lib/measure.mjs";

const COUNT = 10_000;
/** Before each run, so that the other browser has finished with its last. */
const REST_MS = 200;
// The clock runs until the page has its next turn, behind the hook's timer. The rest leaves between the page's tasks.
const PAGE = `<script>async function flood() {
  const start = performance.now();
  for (let i = 0; i < ${COUNT}; i++) console.log("item", { id: i, name: "Item " + i, tags: ["a", "b"], price: { net: i } });
  await new Promise((done) => setTimeout(done, 1));
  return performance.now() - start;
}</script>`;

export default async function ({ user, host, site }) {
  const url = site.page(PAGE);
  const tab = await host.open(url);
  const { browser: bare } = await user.startBrowser({ loadExtension: false });
  const bareTab = await bare.open(url);
  await until("the page has loaded", () => bare.eval(bareTab, "typeof flood === 'function'"));

  const { ours, without } = await interleave(
    {
      async ours() {
        await pause(REST_MS);
        const ms = await tab.outside("flood()");
        const { entries, dropped } = await tab.call("logs", { limit: 1 });
        assert.match(entries[0].text, /^item \{id: 9999, /);
        assert.equal((await tab.call("clear")).cleared + dropped, COUNT);
        return ms;
      },
      without: () => pause(REST_MS).then(() => bare.eval(bareTab, "flood()")),
    },
    { rounds: 25 },
  );
  return [
    {
      measure: "A page logging 10,000 objects",
      value: ours,
      unit: "ms",
      baseline: without,
      against: "without the extension",
      maxRatio: 1.5,
    },
  ];
}
