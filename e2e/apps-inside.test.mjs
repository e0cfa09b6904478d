// The props, state and profiles of real apps, judged against what was planted in them.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { REACT_KINDS, STORES, VUE_KINDS } from "./fixtures/inside.mjs";
import { useApp } from "./harness/apps.mjs";
import { inFirefox, useWorld } from "./harness/index.mjs";

const world = useWorld();

const ADD = { action: "click", selector: "#add" };
/** Whether a recording has left anything on the app's root. */
const WATCHED = `[document, document.getElementById("app") ?? {}].some((node) => {
  const root = node[Object.keys(node).find((key) => key.startsWith("__reactContainer"))]?.stateNode;
  const [holder, key] = root ? [root, "current"] : [node._vnode?.component ?? {}, "subTree"];
  return Object.getOwnPropertyDescriptor(holder, key)?.get;
}) || window.__VUE_INSTANCE_SETTERS__?.length > 1`;
const placeOf = (source) => source && `${source.url}:${source.line}`;
const rendersOf = ({ renders }) => Object.fromEntries(renders.map(({ name, count, why }) => [name, [count, why]]));
const componentsOf = async (tab, selector) =>
  (await tab.call("inspect", { selector, timeoutMs: 30_000 })).element.components;

for (const [kind, { files, file, name }] of Object.entries(STORES)) {
  describe(kind, () => {
    const app = useApp(kind, { ...files, ...{ react: REACT_KINDS, vue: VUE_KINDS }[kind] });
    const isVue = kind === "vue";
    const open = () => app.open(world.host);

    test("inspect gives the latest props and state, without a secret, a getter or a render", async () => {
      const tab = await open();
      // React's two trees take turns, so one click is not enough.
      for (const count of [1, 2]) {
        await tab.call("act", { steps: [ADD] });
        const [panel, store] = await componentsOf(tab, "#add");
        assert.deepEqual([panel.name, panel.props.label], ["Panel", `'Add ${count}'`]);
        assert.deepEqual(panel.state, { open: "true", apiToken: "'***'" });
        assert.deepEqual([store.name, store.state.count], [name, `${count}`]);
        assert.match(store.state.cart, /^\{items: \['tea'\]/);
        if (isVue) assert.deepEqual([store.state.double, store.state.unused], [`${count * 2}`, "(...)"]);
        else
          assert.deepEqual(
            [panel.props.trap, panel.props.icon, store.state["#3"]],
            ["{total: (...)}", "<i />", "false"],
          );
      }
      await tab.call("act", { steps: [{ action: "fill", selector: "#word", text: "plain words" }] });
      const before = await tab.state();
      const all = await componentsOf(tab, "#word");
      assert.equal(all.find((each) => each.name === name).state.typed, "'***'");
      const text = await world.user.run("inspect", "--page", tab.tabId, "--selector", "#add");
      assert.match(text, /<Panel>.* props \{.*label: 'Add 2'.* state \{apiToken: '\*\*\*', open: true\}/);
      assert.doesNotMatch(JSON.stringify(all) + text, /plain words|t0ken|production/);
      assert.ok(text.length < 3000, text);
      assert.deepEqual(await tab.state(), before);
      // React's own development build may read a prop's getter, when it logs a render.
      if (isVue) assert.equal(before.getter, 0);
    });

    if (kind === "react")
      test("contexts, providers and wrapped components go by the names in the source", async () => {
        const tab = await app.open(world.host, "/kinds.html");
        const steps = [{ action: "click", selector: "#total" }];
        const renders = rendersOf((await tab.call("act", { steps, profile: true, timeoutMs: 30_000 })).profile);
        assert.deepEqual(renders.CartProvider, [1, "state: cart"]);
        assert.deepEqual(renders.Price, [1, "context: <CartProvider>"]);
        const [total, ...above] = await componentsOf(tab, "#total");
        // Only the debugger finds the line that names a function which has no name.
        if (!inFirefox) assert.equal(total.name, "Total");
        assert.deepEqual(renders[total.name], [1, "context: <CartProvider>"]);
        assert.deepEqual(total.state, { note: "'none'", hoped: "'none'" });
        assert.match(total.context["<CartProvider>"], /^\{cart: \['tea'\], add: .*, apiToken: '\*\*\*'\}$/);
        assert.deepEqual(
          above.map(({ name, state }) => [name, state]),
          [
            ["Page", undefined],
            ["CartProvider", { cart: "['tea']" }],
          ],
        );
        assert.equal((await componentsOf(tab, "#named"))[0].name, "Price");
      });

    if (isVue)
      test("a computed option is its own component's state, and is not run", async () => {
        const tab = await app.open(world.host, "/kinds.html");
        const { profile } = await tab.call("act", { steps: [ADD], profile: true, timeoutMs: 30_000 });
        assert.deepEqual(rendersOf(profile), { Kinds: [1, "state: twice"], Box: [1, "state: half"] });
        const [box, kinds] = await componentsOf(tab, "#add");
        assert.deepEqual([box.props, box.state, kinds.state], [{ size: "3" }, undefined, { count: "1", twice: "2" }]);
        assert.equal(await tab.state(), 0);
      });

    const assertSlow = (profile, caller, ms) => {
      if (inFirefox) return assert.match(profile.missing.join(), /functions, layout and style: .*debugger/);
      const crunch = profile.functions.find((each) => each.function === "crunch");
      assert.equal(placeOf(crunch?.source), app.placeOf(file, "function crunch"), JSON.stringify(profile));
      assert.ok(crunch.selfMs > ms * 0.6, JSON.stringify(profile));
      const above = profile.functions.find(({ source }) => placeOf(source) === app.placeOf(file, caller));
      assert.ok(above?.totalMs >= crunch.selfMs && above.selfMs < crunch.selfMs, JSON.stringify(profile));
    };

    test("an act's profile has the slow function, and the renders with their causes", async () => {
      const tab = await open();
      const expected = isVue
        ? { Shop: [2, "state: count, double"], Panel: [2, "props: label"], Row: [6, "props: count"] }
        : {
            Store: [2, "state: count"],
            Panel: [2, "props: label, onAdd, icon"],
            Field: [2, "parent rendered"],
            Row: [6, "props: count"],
            Badge: [2, "context: <Store>"],
          };
      const profileOf = async (...steps) =>
        (await tab.call("act", { steps, profile: true, timeoutMs: 30_000 })).profile;
      // First, since the engine goes on to inline a hot function into its caller.
      assertSlow(await profileOf(ADD), "function add", 200);
      const profile = await profileOf(ADD, ADD);
      assert.deepEqual(rendersOf(profile), expected);
      assert.ok(profile.renders.find((each) => each.name === name).source.url.endsWith(file));
      const panel = profile.renders.find((each) => each.name === "Panel");
      if (!isVue) assert.equal(placeOf(panel.source), app.placeOf(file, inFirefox ? 'id="add"' : "render()"));
      assert.equal(await tab.outside(WATCHED), false);

      const client = await world.user.mcp();
      const text = await client.text("act", { pageId: tab.tabId, steps: [ADD], profile: true, timeoutMs: 30_000 });
      assert.match(text, /3× <Row> \(.*\) props: count/);
      assert.ok(text.length < 1500, text);
      assert.equal((await tab.call("act", { steps: [ADD] })).profile, undefined);
    });

    test("a load's profile has what ran and mounted, in a new tab too", async () => {
      const tab = await open();
      const reloaded = await tab.call("navigate", { action: "reload", profile: true });
      const opened = await world.host.call("navigate", { action: "open", url: app.url(), profile: true });
      for (const { profile } of [reloaded, opened]) {
        assert.deepEqual(rendersOf(profile).Row, [3, "mounted"], JSON.stringify(profile));
        assertSlow(profile, isVue ? "onMounted(()" : "useEffect(()", 150);
      }
    });
  });
}
