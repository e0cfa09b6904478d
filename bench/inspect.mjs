import assert from "node:assert/strict";
import { interleave, timed } from "./lib/measure.mjs";

export default async function ({ host, site }) {
  const rules = Array.from({ length: 2000 }, (_, i) => `.r${i} { margin: ${i}px }`).join("\n");
  const rows = "<p>A row of the order</p>".repeat(100);
  const tab = await host.open(site.page(`<style>${rules}</style><button class=r7 onclick="pay()">Pay</button>${rows}`));
  const cdp = await host.browser.attach(tab.targetId);
  const { cssContentSize } = await cdp.send("Page.getLayoutMetrics");
  const whole = { clip: { ...cssContentSize, scale: 1 }, captureBeyondViewport: true };
  const isPng = ({ data }) => assert.ok(data.startsWith("iVBOR"));
  const { page, rawPage, element, vitals } = await interleave(
    {
      page: timed(() => tab.call("screenshot", { fullPage: true, large: true }), isPng),
      rawPage: timed(() => cdp.send("Page.captureScreenshot", whole), isPng),
      element: timed(
        () => tab.call("inspect", { selector: "button" }),
        (result) => assert.deepEqual([result.element.styles.margin, result.element.listeners.length], ["7px", 1]),
      ),
      vitals: timed(
        () => tab.call("inspect"),
        (result) => assert.ok(result.vitals.ttfb),
      ),
    },
    { rounds: 15 },
  );
  return [
    { measure: "A full-page screenshot", value: page, unit: "ms", baseline: rawPage, against: "raw CDP", maxRatio: 2 },
    { measure: "Inspecting an element among 2,000 rules", value: element, unit: "ms" },
    { measure: "Reading the vitals", value: vitals, unit: "ms" },
  ];
}
