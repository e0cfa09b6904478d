import assert from "node:assert/strict";
import { interleave, timed } from "./lib/measure.mjs";

const repeat = (count, markup) => Array.from({ length: count }, (_, i) => markup(i)).join("");
const table = (rows) =>
  `<table>${repeat(rows, (i) => `<tr><td>${i}</td><td><a href="/items/${i}">Item ${i}</a></td><td><button>Delete</button></td></tr>`)}</table>`;
const FORM = `<form>${repeat(19, (i) => `<p><label>Field ${i} <input value="${i}"></label></p>`)}<button>Save</button></form>`;

/** Times a whole snapshot. One that is asked for never reuses an earlier one. */
function snapshotOf(tab, controls) {
  return timed(
    () => tab.call("snapshot"),
    ({ elements, cursor }) => assert.deepEqual([elements.length, cursor], [controls, undefined]),
  );
}

export default async function ({ host, site }) {
  const form = await host.open(site.page(FORM));
  const { small } = await interleave({ small: snapshotOf(form, 20) }, { rounds: 100 });

  const [short, long] = [await host.open(site.page(table(2000))), await host.open(site.page(table(20_000)))];
  const growth = await interleave({ short: snapshotOf(short, 4000), long: snapshotOf(long, 40_000) }, { rounds: 3 });
  await host.closeTabs();

  const tab = await host.open(site.page(table(2000)));
  const cdp = await host.browser.attach(tab.targetId);
  const tree = timed(
    () => cdp.send("Accessibility.getFullAXTree"),
    ({ nodes }) => assert.equal(nodes.filter(({ role }) => role?.value === "button").length, 2000),
  );
  const times = await interleave({ ours: snapshotOf(tab, 4000), tree }, { rounds: 3 });
  const { text } = await tab.call("snapshot");
  return [
    { measure: "`snapshot` of a form with 20 controls", value: small, unit: "ms" },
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
