import assert from "node:assert/strict";
import { clickAt, pressKey } from "../e2e/fixtures/hands.mjs";
import { median } from "./lib/measure.mjs";
import { tableOf } from "./lib/pages.mjs";

const ROUNDS = 40;

/** Our listeners run before the page's, so their time is in that from the event's making to the page's first listener. */
const CLOCK = `<script>delays = {};
  for (const type of ["pointerover", "pointerdown", "pointerup", "keydown", "input"]) {
    addEventListener(type, (event) => (delays[type] ??= []).push(performance.now() - event.timeStamp), true);
  }</script>`;

export default async function ({ user, host, site }) {
  // These give the page a clock that is finer than a tenth of a millisecond.
  const headers = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };
  const tab = await host.open(
    site.page(`${CLOCK}<input id=a aria-label=Find><input id=b aria-label=Note>${tableOf(2000)}`, { headers }),
  );
  const cdp = await host.browser.attach(tab.targetId);
  const centers = await cdp.eval(`[a, b, ...document.querySelectorAll("button")].slice(0, 12)
    .map((each) => each.getBoundingClientRect()).map(({ x, y }) => ({ x: x + 9, y: y + 9 }))`);
  const atRest = () =>
    cdp.eval("new Promise((resolve) => requestAnimationFrame(() => requestIdleCallback(() => resolve())))");

  const delays = { true: {}, false: {} };
  for (const setting of [true, false, false, true]) {
    await user.run("config", "set", "trail", `${setting}`);
    await tab.call("clear");
    for (let round = 0; round < ROUNDS / 2; round++) {
      await atRest();
      await clickAt(cdp, centers[2 + (round % 10)]);
      await atRest();
      await cdp.eval(`${round % 2 ? "a" : "b"}.focus()`);
      await atRest();
      await pressKey(cdp, "x");
    }
    if (setting) assert.equal((await tab.call("trail")).trail.steps.length, ROUNDS);
    for (const [type, all] of Object.entries(await cdp.eval("[delays, (delays = {})][0]"))) {
      delays[setting][type] = [...(delays[setting][type] ?? []), ...all];
    }
  }
  return Object.keys(delays.true).map((type) => ({
    measure: `What the trail adds to each ${type} event, among 2,000 rows`,
    value: Math.max(0, median(delays.true[type]) - median(delays.false[type])),
    unit: "ms",
    max: 1,
  }));
}
