// Probes on real dev servers.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { probed, probedTexts } from "./fixtures/probes.mjs";
import { useApp } from "./harness/apps.mjs";
import { needsDebugger, root, until, useWorld } from "./harness/index.mjs";

const world = useWorld();
const press = (tab, name) => tab.call("act", { steps: [{ action: "click", role: "button", name }] });
const textsOf = ({ logs = [] }) => logs.filter(({ kind }) => kind === "probe").map(({ text }) => text);

const PRICES = `export const RATE = 2;
export default function label(sum: number): string {
  return "$" + sum;
}
export function total(items: { price: number }[]): number {
  let sum = 0;
  for (const item of items) sum += item.price;
  return sum;
}
`;
const LAZY = "const fee: number = 9;\nexport const due = Math.max(fee, 1);\n";
const TILL = `"use client";
import { useEffect, useState } from "react";
import label, { RATE, total } from "./prices";

const opening = total([{ price: 5 }]);

export default function Shop() {
  const [count, setCount] = useState(opening);
  useEffect(() => {
    window.app = { state: () => ({ count }) };
  });
  function add() {
    const next = count + RATE;
    setCount(next);
  }
  function crash() {
    const order = { count, coupon: null };
    return order.coupon.code;
  }
  return (
    <main>
      <button type="button" onClick={add}>Add</button>
      <button type="button" onClick={crash}>Crash</button>
      <button type="button" onClick={() => import("./lazy")}>Lazy</button>
      <output>{label(count)} in the till</output>
    </main>
  );
}
`;

for (const [name, folder, page] of [
  ["react", "src", "src/Shop.jsx"],
  ["next-turbopack", "app", "app/page.js"],
  ["next-webpack", "app", "app/page.js"],
]) {
  describe(name, needsDebugger, () => {
    // Next would install TypeScript for a file of its own.
    const [ending, strip] = name === "react" ? ["ts", ""] : ["js", /: (number|string|\{ price: number \}\[\])/g];
    const [prices, lazy] = [`${folder}/prices.${ending}`, `${folder}/lazy.${ending}`];
    const app = useApp(name, { [page]: TILL, [prices]: PRICES.replace(strip, ""), [lazy]: LAZY.replace(strip, "") });

    test("probes bind now, during a reload, to a lazy chunk and after hot updates, and errors get locals", async () => {
      const tab = await app.open(world.host, "/");
      const add = async (at, log) => (await tab.call("probe", { at, log })).probes.at(-1);
      // This frees the top level of each module that webpack has evaluated.
      const session = await world.host.browser.attach(tab.targetId);
      await session.send("HeapProfiler.collectGarbage").finally(session.detach);
      const inHandler = await add(app.placeOf(page, "setCount(next)"), "[next, RATE, label(count)]");
      assert.deepEqual([inHandler.bound, inHandler.code, inHandler.note], [true, "setCount(next);", undefined]);
      const reply = await press(tab, "Add");
      assert.deepEqual(textsOf(reply), ["[7, 2, '$5']"]);
      assert.deepEqual(await tab.state(), { count: 7 });
      const [{ source }] = await probed(tab);
      assert.equal(`${source.url}:${source.line}`, inHandler.at);

      const inModule = await add(join(app.dir, app.placeOf(prices, "return sum")), "{sum}");
      assert.deepEqual([inModule.bound, inModule.note], [true, undefined]);
      assert.equal((await add(app.placeOf(lazy, "due"), "{fee}")).bound, false);
      await tab.call("navigate", { action: "reload", timeoutMs: 60_000 });
      await until("the app has started", () => tab.outside("!!window.app"));
      assert.equal((await probedTexts(tab)).at(-1), "{sum: 5}", JSON.stringify((await tab.call("probe")).probes));
      await press(tab, "Lazy");
      await until("the chunk has logged", async () => (await probedTexts(tab)).includes("{fee: 9}"));

      const update = async (from, to, shown) => {
        app.edit(page, from, to);
        app.edit(page, / in the \w+/.exec(app.read(page))[0], ` in the ${shown}`);
        await until("the edit shows", () => tab.outside(`document.body.innerText.includes("in the ${shown}")`), 60_000);
      };
      await update("count + RATE", "count + 10 * RATE", "drawer");
      assert.deepEqual(textsOf(await press(tab, "Add")), ["[25, 2, '$5']"]);

      await update("  function add", "  // Adds to it.\n\n  function add", "safe");
      await tab.call("probe", { reset: true, errors: true });
      const { at, code, note, ...moved } = await add(app.placeOf(page, "setCount(next)"), "next");
      assert.deepEqual([code, note, `${page}:${moved.source.line}`], ["setCount(next);", undefined, at]);
      assert.deepEqual(textsOf(await press(tab, "Add")), ["45"]);
      assert.deepEqual(await tab.entries({ level: "error" }), []);
      await press(tab, "Crash");
      const { locals } = await until("it has crashed", async () => (await tab.entries({ level: "error" }))[0]);
      assert.deepEqual(locals, { order: "{count: 45, coupon: null}" });

      await tab.call("clear");
      app.edit(
        page,
        "  return (",
        "  const broken = count;\n  if (typeof window === 'object') broken.is.here();\n  return (",
      );
      const inRender = async () => (await tab.entries({ level: "error" })).find((entry) => entry.locals?.broken);
      await until("the error of a render has locals", inRender, 60_000);
      assert.doesNotMatch((await probedTexts(tab)).join(), /without locals/);
    });
  });
}

for (const name of ["vue", "svelte"]) {
  describe(name, needsDebugger, () => {
    // Vite serves a component's style as a script of its own, under the component's name.
    const shop = `src/Shop.${name}`;
    const plain = fs.readFileSync(join(root, "e2e/apps", name, shop), "utf8");
    const app = useApp(name, { [shop]: `${plain}<style>main { color: navy }</style>` });

    test("a probe binds in a component's script, and its handler's error gets locals", async () => {
      const tab = await app.open(world.host, "/");
      const at = app.placeOf(shop, "the cart is open");
      const [{ source }] = (await tab.call("probe", { at, log: "typeof crash" })).probes;
      assert.equal(`${source?.url}:${source?.line}`, at);
      assert.equal(textsOf(await press(tab, "Log")).length, 1);
      await tab.call("probe", { errors: true });
      await press(tab, "Wrap");
      const { locals } = await until("it has crashed", async () => (await tab.entries({ level: "error" }))[0]);
      assert.match(locals.cause, /the card has expired/);
    });
  });
}
