// How long the link takes to return.
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { median } from "./lib/measure.mjs";

const ROUNDS = 3;
/** A link that dies young is redialled more slowly, so each round starts from one that has lasted. */
const SETTLE_MS = 2000;

export default async function ({ host, site }) {
  const tab = await host.open(site.page(""));
  const session = await host.browser.attach(tab.targetId);
  await session.send("ServiceWorker.enable");
  const breaks = {
    "the host is killed": (pid) => process.kill(pid, "SIGKILL"),
    "the background is stopped": () => session.send("ServiceWorker.stopAllWorkers"),
  };
  const rows = [];
  for (const [name, breakLink] of Object.entries(breaks)) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      await pause(SETTLE_MS);
      const { pid } = await host.call("status");
      const start = performance.now();
      await breakLink(pid);
      await host.connected(pid);
      assert.equal(await tab.eval("1 + 1"), 2);
      times.push(performance.now() - start);
    }
    rows.push({ measure: `An eval works again after ${name}`, value: median(times), unit: "ms", max: 2000 });
  }
  return rows;
}
