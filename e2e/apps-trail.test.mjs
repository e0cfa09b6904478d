// The trail of a user in real editors, a data grid and a sortable list. A replay must leave the app's own state the same.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { check, fill, select } from "./fixtures/act.mjs";
import { bundle } from "./fixtures/bundle.mjs";
import { Person, replays } from "./fixtures/trail.mjs";
import { useApp } from "./harness/apps.mjs";
import { root, until, useWorld } from "./harness/index.mjs";

const world = useWorld();
const app = useApp("widgets");

async function visit(path) {
  const open = () => app.open(world.host, path);
  const tab = await open();
  return { tab, user: await Person.at(tab), replay: () => replays(tab, { state: "app.state()", open }) };
}

const EDITORS = {
  "/monaco.html": ".view-line",
  "/monaco.html?textarea": ".view-line",
  "/codemirror.html": ".cm-line",
  "/tiptap.html": "#editor p",
  "/lexical.html": "#editor p",
};

for (const [path, line] of Object.entries(EDITORS)) {
  test(`${path}: typing is one fill`, async () => {
    const { tab, user, replay } = await visit(path);
    await user.type(line, "12");
    await until("the editor has drawn it", () =>
      tab.outside(`document.querySelector("${line}").textContent.includes("12")`),
    );
    await user.press("Enter", "3");
    await until("the editor has drawn it", () =>
      tab.outside(`document.querySelectorAll("${line}")[1]?.textContent.includes("3")`),
    );
    const steps = await replay();
    assert.deepEqual(
      steps.filter(({ action }) => action !== "click").map(({ text }) => text),
      [await tab.state()],
    );
  });
}

test("a sortable list", async () => {
  const { tab, user, replay } = await visit("/sortable.html");
  await user.drag("#list > :first-child", "#list > :nth-child(3)", 12);
  assert.notEqual((await tab.state())[0], "Apples");
  assert.equal((await replay()).length, 1);
});

test("a data grid", async () => {
  const { tab, user, replay } = await visit("/grid.html");
  await user.click("[col-id=price] .ag-header-cell-text");
  await until("it is sorted", async () => (await tab.state()).sort.price);
  await replay();
});

const LIBRARIES = {
  "act-react.jsx": [
    fill("#name", "新"),
    fill("#day", "2030-01-31"),
    check("#agreed"),
    select("#size", "Large"),
    select("#fruit", "Pear"),
    { action: "drag", selector: ".MuiSlider-thumb", to: { dx: 200 } },
  ],
  "act-vue.mjs": [
    fill("#name", "新"),
    check(".el-checkbox"),
    check(".el-switch"),
    select("#tags", "a", "c"),
    select("#size", "Large"),
  ],
};

for (const [name, steps] of Object.entries(LIBRARIES)) {
  test(`${name}: the widgets of a library`, async () => {
    const src = world.site.file(
      `/${name}`,
      "text/javascript; charset=utf-8",
      bundle(new URL(`fixtures/${name}`, import.meta.url)),
    );
    const css = world.site.file(
      "/plus.css",
      "text/css",
      fs.readFileSync(join(root, "node_modules/element-plus/dist/index.css")),
    );
    const tab = await world.open(`<link rel=stylesheet href="${css}"><div id=app></div><script src="${src}"></script>`);
    await tab.call("act", { steps });
    const said = JSON.stringify(await replays(tab, { state: "JSON.stringify(state)" }));
    assert.doesNotMatch(said, /css-|el-id|:r\w+:|_r_/);
  });
}
