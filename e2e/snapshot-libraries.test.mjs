// Holds snapshots of pages built with component libraries against Chromium's own accessibility tree.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bundle } from "./fixtures/bundle.mjs";
import { chromiumOnly, root, until, useWorld } from "./harness/index.mjs";

const world = useWorld();

const LIBRARIES = {
  "mui.jsx": undefined,
  "element-plus.js": "element-plus/dist/index.css",
  "shoelace.js": "@shoelace-style/shoelace/dist/themes/light.css",
  "bootstrap.js": "bootstrap/dist/css/bootstrap.css",
};
const ARIA_CONTROLS =
  "button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider spinbutton switch tab textbox treeitem";
/** Chromium's roles of controls, and ours for them. They differ only where ARIA has none. */
const ROLES = new Map([
  ...ARIA_CONTROLS.split(" ").map((role) => [role, role]),
  ...Object.entries({ DisclosureTriangle: "button", ColorWell: "color", Date: "date", InputTime: "time" }),
]);

const urls = new Map();
async function open(entry) {
  if (!urls.has(entry)) {
    const css = LIBRARIES[entry] ? fs.readFileSync(join(root, "node_modules", LIBRARIES[entry]), "utf8") : "";
    const code = bundle(new URL(`fixtures/snapshot/${entry}`, import.meta.url));
    const script = world.site.file(`/${entry}`, "text/javascript; charset=utf-8", code);
    urls.set(entry, world.site.page(`<style>${css}</style><div id=app></div><script src="${script}"></script>`));
  }
  const tab = await world.host.open(urls.get(entry));
  await until("the page has rendered", () => tab.eval("document.getElementById('open')?.offsetWidth > 0"));
  return tab;
}

/** Numbers an element for a selector. The parts that the browser draws within a field are not the page's. */
function mark(index) {
  if (this.getRootNode().host?.localName === "input" || this.closest("select option")) return false;
  this.setAttribute("data-ax", index);
  return true;
}

/** Pairs the controls of both sides by element. One that either side lacks is paired with nothing. */
async function pairs(tab) {
  const devtools = await world.host.browser.attach(tab.targetId);
  const { elements } = await tab.call("snapshot");
  const ours = new Map(elements.map((element) => [element.ref, element]));
  const { nodes } = await devtools.send("Accessibility.getFullAXTree");
  const found = [];
  for (const [index, { ignored, role, name, backendDOMNodeId: backendNodeId }] of nodes.entries()) {
    if (ignored || !ROLES.has(role?.value)) continue;
    const { objectId } = (await devtools.send("DOM.resolveNode", { backendNodeId })).object;
    const call = { objectId, functionDeclaration: String(mark), arguments: [{ value: index }] };
    if (!(await devtools.send("Runtime.callFunctionOn", call)).result.value) continue;
    const ref = (await tab.call("snapshot", { selector: `[data-ax="${index}"]` })).elements[0]?.ref;
    const theirs = { role: ROLES.get(role.value), name: name.value.replace(/[\s\u200b]+/g, " ").trim() };
    found.push({ theirs, ours: ours.get(ref) });
    ours.delete(ref);
  }
  const unpaired = [...ours.values()].filter(({ role }) => [...ROLES.values()].includes(role));
  return [...found, ...unpaired.map((element) => ({ ours: element }))];
}

test(
  "roles and names agree with Chromium's for at least 98% of the controls",
  chromiumOnly("it compares with Chromium's accessibility tree"),
  async (t) => {
    const all = [];
    for (const entry of Object.keys(LIBRARIES)) {
      const tab = await open(entry);
      const found = await pairs(tab);
      assert.ok(found.length >= 35, `${entry} has only ${found.length} controls`);
      all.push(...found.map((pair) => ({ entry, ...pair })));
    }
    const differing = all.filter(({ ours, theirs }) => ours?.role !== theirs?.role || ours?.name !== theirs?.name);
    const report = differing.map((pair) => JSON.stringify(pair)).join("\n");
    t.diagnostic(`${all.length - differing.length} of ${all.length} agree\n${report}`);
    assert.ok(differing.length <= all.length * 0.02, report);
  },
);

for (const entry of ["mui.jsx", "element-plus.js"]) {
  test(`${entry}: a handler given as a prop makes a control, and the framework's root is none`, async () => {
    const { text } = await (await open(entry)).call("snapshot");
    assert.match(text, /^\[\d+\] clickable "Only a prop"$/m);
    assert.match(text, /^\[\d+\] button "Edit"$/im);
  });
}

for (const entry of Object.keys(LIBRARIES)) {
  test(`${entry}: a dialog hides the page, but not the menu that opens from it`, async () => {
    const tab = await open(entry);
    const devtools = await world.host.browser.attach(tab.targetId);
    const names = async () => (await tab.call("snapshot")).elements.map(({ name }) => name.toLowerCase());
    const click = async (id) => {
      await until("nothing moves", () =>
        tab.eval(
          `document.getAnimations().every((a) => a.playState !== "running" || a.effect.getTiming().iterations > 1)`,
        ),
      );
      const { x, y } = await tab.eval(`const box = document.getElementById("${id}").getBoundingClientRect();
        return { x: box.x + box.width / 2, y: box.bottom - 8 }`);
      for (const type of ["mousePressed", "mouseReleased"]) {
        await devtools.send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1 });
      }
    };
    await click("open");
    await until("the dialog shows", async () => (await names()).includes("done"));
    assert.ok(!(await names()).includes("edit"));
    await click("inner");
    await until("the menu shows", async () => (await names()).includes("plum"));
    assert.ok(!(await names()).includes("edit"));
  });
}
