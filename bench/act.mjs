import assert from "node:assert/strict";
import { interleave, timed } from "./lib/measure.mjs";

const ROWS = 2000;

export default async function ({ user, host, site }) {
  const row = (_, i) => `<tr><td><a href="/order/${i}">Order ${i}</a><td><button id=b${i}>Ship</button>`;
  const tab = await host.open(
    site.page(`<script>clicks = 0; onclick = (event) => (clicks += event.target.id === "b3")</script>
      <table>${Array.from({ length: ROWS }, row).join("")}</table>`),
  );
  const cdp = await host.browser.attach(tab.targetId);
  const { x, y } = await cdp.eval("b3.getBoundingClientRect().toJSON()");
  const mouse = (type) =>
    cdp.send("Input.dispatchMouseEvent", { type, x: x + 9, y: y + 9, button: "left", clickCount: 1 });
  const [{ ref }] = (await tab.call("snapshot", { selector: "#b3" })).elements;
  const click = (element) => tab.call("act", { steps: [{ action: "click", ...element }] });
  let clicks = 0;
  const landed = async () => assert.equal(await cdp.eval("clicks"), ++clicks);

  const rows = [];
  for (const [input, setting] of Object.entries({ trusted: "auto", synthetic: "never" })) {
    await user.run("config", "set", "debugger", setting);
    const check = (result) => {
      assert.deepEqual([result.done, result.input, result.changes], [1, input, ""]);
      return landed();
    };
    const { raw, ...ours } = await interleave(
      {
        ref: timed(() => click({ ref }), check),
        selector: timed(() => click({ selector: "#b3" }), check),
        raw: timed(() => Promise.all([mouse("mousePressed"), mouse("mouseReleased")]), landed),
      },
      { rounds: 50 },
    );
    for (const [by, value] of Object.entries(ours)) {
      const measure = `A ${input} click by ${by} that sets nothing off, among 2,000 rows`;
      rows.push({ measure, value, unit: "ms", baseline: raw, against: "raw CDP click", max: 50 });
    }
  }
  return rows;
}
