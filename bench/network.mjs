// What capturing requests costs a page.
import assert from "node:assert/strict";
import { until } from "../e2e/harness/wait.mjs";
import { interleave } from "./lib/measure.mjs";

const FETCHES = 500;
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

export default async function ({ user, host, site }) {
  site.route("/item", (request, response) => {
    const id = Number(request.url.split("=")[1]);
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ id, text: "x".repeat(500) }));
  });
  const url = site.page(PAGE);
  const tab = await host.open(url);
  const { browser } = await user.startBrowser({ loadExtension: false });
  const plain = await browser.open(url);
  await until("the page has loaded", () => browser.eval(plain, "typeof run === 'function'"));

  const rows = [];
  for (const way of ["all at once", "one after another"]) {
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
      without: () => time((code) => browser.eval(plain, code)),
    };
    const { ours, without } = await interleave(samplers, { rounds: 5 });
    rows.push({
      measure: `A page makes ${FETCHES} fetches, ${way}`,
      value: ours,
      unit: "ms",
      baseline: without,
      against: "no extension",
      maxRatio: 1.5,
    });
  }
  return rows;
}
