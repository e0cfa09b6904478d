import assert from "node:assert/strict";
import { interleave, timed } from "./lib/measure.mjs";

const HITS = 500;
const MODULES = 30;
const APP = `function work(times) {
  let sum = 0;
  for (let i = 0; i < times; i++) {
    sum += i % 7;
  }
  return sum;
}
function print(times) {
  for (let i = 0; i < times; i++) console.log(i);
}
function fail(times) {
  for (let i = 0; i < times; i++) try { null.length } catch {}
}
`;
const LINE = "app.js:4";

/** Compares tabs of one browser: one never probed, one after probes, a profile and `inspect`, and one with probes. */
export default async function ({ host, site }) {
  site.file("/app.js", "text/javascript", APP);
  site.file("/part.js", "text/javascript", "window.parts = (window.parts ?? 0) + 1");
  const parts = Array.from({ length: MODULES }, (_, i) => `<script src="/part.js?${i}"></script>`).join("");
  const html = `<script src=/app.js></script>${parts}<button onclick=work(3)>Go</button>`;
  const open = (name) => host.open(site.page(html, { host: `${name}.test` }));
  const tabs = { never: await open("never"), ended: await open("ended"), probed: await open("probed") };
  const steps = [{ action: "click", selector: "button" }];
  await tabs.ended.call("probe", { at: LINE, log: "sum", errors: true });
  await tabs.ended.call("act", { steps, profile: true });
  await tabs.ended.call("inspect", { selector: "button" });
  await tabs.ended.call("probe", { reset: true });

  const compare = (names, sampler, rounds) =>
    interleave(Object.fromEntries(names.map((name) => [name, sampler(tabs[name])])), { rounds });
  const inPage = (code) => (tab) => () =>
    tab.eval(`const start = performance.now(); ${code}; performance.now() - start`);
  const evaluating = (tab) =>
    timed(
      () => tab.eval("6 * 7"),
      (value) => assert.equal(value, 42),
    );
  const reloading = (tab) =>
    timed(
      () => tab.call("navigate", { action: "reload" }),
      async () => assert.equal(await tab.eval("parts"), MODULES),
    );
  const calls = await compare(["never", "ended"], evaluating, 300);
  const loops = await compare(["never", "ended"], inPage("work(5e6); fail(2000)"), 30);

  await tabs.probed.call("probe", { at: LINE, log: "{i, sum}" });
  const hits = await interleave(
    { probed: inPage(`work(${HITS})`)(tabs.probed), never: inPage(`print(${HITS})`)(tabs.never) },
    { rounds: 10 },
  );
  assert.equal((await tabs.probed.call("probe")).probes[0].hits, 11 * HITS);
  const loads = await compare(["never", "ended", "probed"], reloading, 15);
  await tabs.probed.call("probe", { reset: true, errors: true });
  const throws = await compare(["probed"], inPage("fail(1)"), 20);

  const row = (measure, times, name, more) => ({
    measure,
    value: times[name],
    baseline: times.never,
    against: "never probed",
    unit: "ms",
    ...more,
  });
  return [
    row("`eval`, after a reset", calls, "ended", { maxRatio: 1.15 }),
    row("A loop and 2,000 caught errors, after a reset", loops, "ended", { maxRatio: 1.15 }),
    row(`A reload with ${MODULES} scripts, after a reset`, loads, "ended", { maxRatio: 1.15 }),
    row(`A reload with ${MODULES} scripts, under a probe`, loads, "probed"),
    row(`${HITS} hits of a probe`, hits, "probed", { against: "`console.log`" }),
    { measure: "A throw, under `errors`", value: throws.probed, unit: "ms" },
  ];
}
