// Real libraries, in a tab that is really hidden: headless, every tab would count as visible.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { check, click, fill, onBothPaths, press, select, type } from "./fixtures/act.mjs";
import { bundle } from "./fixtures/bundle.mjs";
import { root, until, useWorld } from "./harness/index.mjs";

const world = useWorld({ headed: true });

const scripts = new Map();

function openApp(name, head = "") {
  if (!scripts.has(name)) scripts.set(name, bundle(new URL(`fixtures/${name}`, import.meta.url)));
  const src = world.site.file(`/${name}`, "text/javascript; charset=utf-8", scripts.get(name));
  return world.open(`${head}<div id=app></div><script src="${src}"></script>`);
}

async function hide(tab) {
  const front = await world.open("<title>The user's tab</title>");
  await until("the tab is hidden", () => tab.eval("document.hidden"));
  return front;
}

onBothPaths(world, ({ trusted, act, refused }) => {
  test("React and Material UI", async () => {
    const tab = await openApp("act-react.jsx");
    await act(tab, fill("#name", "新"), type("#name", "!"), fill("#day", "2030-01-31"), check("#agreed"));
    await act(tab, select("#size", "Large"), select("#fruit", "Pear"));
    await act(tab, { action: "drag", selector: ".MuiSlider-thumb", to: { dx: 200 } });
    const wanted = { name: "新!", day: "2030-01-31", agreed: true, size: "l", fruit: "Pear", volume: 50 };
    assert.deepEqual(await tab.eval("state"), wanted);
    assert.match((await refused("not_actionable", tab, fill("#frozen", "x"))).message, /holds "fixed"/);
  });

  test("Vue and Element Plus", async () => {
    const css = fs.readFileSync(join(root, "node_modules/element-plus/dist/index.css"));
    const tab = await openApp(
      "act-vue.mjs",
      `<link rel=stylesheet href="${world.site.file("/el.css", "text/css", css)}">`,
    );
    // Its dropdown opens over animation frames, which only the debugger can give a hidden tab.
    if (trusted) await hide(tab);
    await act(tab, fill("#name", "新"), check(".el-checkbox"), check(".el-switch"), select("#tags", "a", "c"));
    await act(tab, select("#size", "Large"));
    const wanted = { name: "新", agreed: true, on: true, size: "l", tags: ["a", "c"] };
    assert.deepEqual(await tab.eval("JSON.parse(JSON.stringify(state))"), wanted);
  });

  for (const hidden of [false, true]) {
    test(`CodeMirror and ProseMirror, ${hidden ? "hidden" : "shown"}`, async () => {
      const tab = await openApp("act-editors.mjs", "<style>.ProseMirror { white-space: pre-wrap }</style>");
      if (hidden) await hide(tab);
      const { notes } = await act(tab, fill(".cm-editor", "let a\nlet 中"), fill(".ProseMirror", "你好 🎉"));
      assert.equal(notes?.filter((note) => note.includes("holds")).length ?? 0, 0, `${notes}`);
      assert.deepEqual(await tab.eval("texts()"), ["let a\nlet 中", "你好 🎉"]);
      await act(tab, type(".cm-content", " = 1"), press("Backspace"), type(".ProseMirror", " ok"));
      assert.deepEqual(await tab.eval("texts()"), ["let a\nlet 中 = ", "你好 🎉 ok"]);
    });
  }

  test("input arrives in a document that has never been shown", async () => {
    const button = `<button id=go style="width: 9em; height: 2em" onclick="got.push(event.isTrusted)">`;
    for (const [html, step] of [
      [`${button}Go</button>`, click("#go")],
      [`${button}Go</button>`, press("Enter", "#go")],
      [`${button}</button>`, click("#go")],
    ]) {
      const url = world.site.page(`${html}<script>got = []</script>`);
      const { tabId: pageId } = await world.host.call("navigate", { action: "open", url });
      for (const action of ["reload", "close"]) {
        await world.host.call("act", { pageId, steps: [step] });
        assert.deepEqual((await world.host.call("eval", { pageId, code: "got" })).value, [trusted]);
        await world.host.call("navigate", { action, pageId });
      }
    }
  });

  test("input arrives in a new document that has no text or picture to paint", async () => {
    const url = world.site.page(`<div id=pad style="height: 99px" onclick="got++"></div><script>got = 0</script>`);
    for (const isShown of [false, true]) {
      const { tabId: pageId } = await world.host.call("navigate", { action: "open", url });
      if (isShown) await world.host.call("navigate", { action: "activate", pageId });
      for (const action of ["reload", "reload", "close"]) {
        await world.host.call("act", { pageId, steps: [click("#pad")] });
        assert.equal((await world.host.call("eval", { pageId, code: "got" })).value, 1);
        await world.host.call("navigate", { action, pageId });
      }
    }
  });

  test("every kind of input works in a hidden tab, which stays in the background", async () => {
    const inner = world.site.page(`<a onclick="this.after('inner')">Inner</a>`, { host: "widget.test" });
    const tab = await world.open(`<script>got = []</script>
      <button onclick="got.push(event.isTrusted, document.hidden)">Go</button>
      <input onfocus="got.push('focus')" onblur="got.push('blur')"><b onmouseenter="got.push('over')">Menu</b>
      <p id=card draggable=true ondragstart="event.dataTransfer.setData('text/plain', '')">Card</p>
      <p id=bin ondragover="return false" ondrop="got.push('drop'); return false">Bin</p>
      <i onclick="got.push(confirm('Sure?'))">Ask</i><p style="height:2000px"></p><iframe src="${inner}"></iframe>`);
    const front = await hide(tab);
    await act(tab, click("button"), fill("input", "a"), type("input", "b"));
    await act(tab, { action: "hover", selector: "b" }, { action: "drag", selector: "#card", to: "#bin" });
    await act(tab, click("i"), { action: "dialog", accept: true });
    assert.match((await act(tab, click("a"))).changes, /inner/);
    assert.deepEqual(await tab.eval("got"), [trusted, true, "focus", "over", "blur", "drop", true]);
    assert.equal(await tab.eval("document.querySelector('input').value"), "ab");
    assert.equal((await front.info()).active, true);
    await until("the tab is hidden again", () => tab.eval("document.hidden"));
  });
});
