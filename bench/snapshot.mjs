import assert from "node:assert/strict";
import { interleave, timed } from "./lib/measure.mjs";
import { tableOf } from "./lib/pages.mjs";

/** Times a whole snapshot. One that is asked for never reuses an earlier one. */
function snapshotOf(tab, controls) {
  return timed(
    () => tab.call("snapshot"),
    ({ elements, cursor }) => assert.deepEqual([elements.length, cursor], [controls, undefined]),
  );
}

export default async function ({ host, site }) {
  const [short, long] = [await host.open(site.page(tableOf(2000))), await host.open(site.page(tableOf(20_000)))];
  const growth = await interleave({ short: snapshotOf(short, 4000), long: snapshotOf(long, 40_000) }, { rounds: 3 });
  await host.closeTabs();

  const tab = await host.open(site.page(tableOf(2000)));
  const cdp = await host.browser.attach(tab.targetId);
  const tree = timed(
    () => cdp.send("Accessibility.getFullAXTree"),
    ({ nodes }) => assert.equal(nodes.filter(({ role }) => role?.value === "button").length, 2000),
  );
  const times = await interleave({ ours: snapshotOf(tab, 4000), tree }, { rounds: 3 });
  const { text } = await tab.call("snapshot");
  return [
    {
      measure: "`snapshot` of a table of 2,000 rows",
      value: times.ours,
      unit: "ms",
      baseline: times.tree,
      against: "`Accessibility.getFullAXTree`",
      maxRatio: 0.25,
    },
    { measure: "Its text", value: text.length, unit: "characters", max: 130_000 },
    {
      measure: "`snapshot` of 20,000 rows",
      value: growth.long,
      unit: "ms",
      baseline: growth.short,
      against: "2,000 rows",
      maxRatio: 13,
    },
  ];
}
