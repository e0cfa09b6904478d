// A saved trail may fail to bring its bug back, but then it must not pass.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Person } from "./fixtures/trail.mjs";
import { chromiumOnly, needsDebugger, until, useWorld } from "./harness/index.mjs";

const world = useWorld();
const FILE = "met.json";
const path = () => join(world.user.project, FILE);

/** Has a user meet an error on a page, and saves the trail. */
async function meet(html, work) {
  const tab = await world.open(html);
  await work(await Person.at(tab), tab);
  await until("the error has come", async () => (await tab.call("trail")).trail.symptoms.length);
  const said = await world.user.run("repro", "save", FILE, "--page", tab.tabId);
  return { ...JSON.parse(fs.readFileSync(path(), "utf8")), said };
}

async function run(env = {}) {
  const [outcome] = JSON.parse((await world.user.cli(["repro", "run", FILE, "--json"], { env })).stdout).repros;
  return outcome;
}

const textsOf = (steps) => steps.filter(({ text }) => text).map(({ text, typed }) => [text, typed]);

test("a bug in a key's handler, or in a value on the way, comes back", async () => {
  for (const handler of [`onkeydown="event.key === '1' && null.sign"`, `oninput="value === '1-' && null.sign"`]) {
    const { steps, symptoms, gaps } = await meet(`<input aria-label=Sum ${handler}>`, (user) =>
      user.type("input", "1-2"),
    );
    assert.deepEqual([textsOf(steps), symptoms[0].step, gaps], [[["1-2", true]], 1, undefined]);
    assert.equal((await run()).findings[0]?.kind, "symptom");
  }
});

test("an error in a correction leaves a gap, and there is no pass until the bug has come back", async () => {
  const { said, gaps, ...repro } = await meet(
    `<input aria-label=Sum onkeydown="event.key === 'Backspace' && null.undo">`,
    async (user) => {
      await user.type("input", "12");
      await user.press("Backspace", "3");
    },
  );
  assert.match(gaps.join(), /a correction/);
  assert.match(said, /cannot pass while the file has gaps/);
  const { verdict, findings } = await run();
  assert.equal(verdict, "inconclusive");
  assert.match(findings[0].text, /has gaps.*a correction/);
  repro.steps.push({ action: "press", key: "Backspace" });
  fs.writeFileSync(path(), JSON.stringify({ ...repro, gaps }));
  assert.match((await run()).notes.join(), /gone from the file/);
  assert.deepEqual(JSON.parse(fs.readFileSync(path(), "utf8")), repro);
});

test("keys that a field changes or refuses are not typed again", async () => {
  for (const handler of [
    `oninput="value = value.toUpperCase()" onkeyup="null.mask"`,
    `onkeydown="event.preventDefault(); null.mask"`,
  ]) {
    const { steps, gaps } = await meet(`<input aria-label=Code ${handler}>`, (user) => user.type("input", "ab"));
    assert.equal(steps.at(-1).typed, undefined);
    assert.match(gaps.join(), /does not repeat exactly/);
  }
});

test("a correction before a click, and an agent's look afterwards, leave none", async () => {
  const { steps, gaps } = await meet(
    `<input aria-label=Sum><button onclick=null.sum>Add</button>`,
    async (user, tab) => {
      await user.type("input", "12");
      await user.press("Backspace", "3");
      await user.click("button");
      await tab.eval("1");
    },
  );
  assert.deepEqual([textsOf(steps)[0], gaps], [["13", true], undefined]);
});

test("a bug of one width comes back in a window of another", needsDebugger, async (t) => {
  const { browser } = world.host;
  const tab = await world.open("");
  const { windowId, bounds } = await browser.cdp.send("Browser.getWindowForTarget", { targetId: tab.targetId });
  const resize = async (width) => {
    await browser.activate(tab.targetId);
    await browser.cdp.send("Browser.setWindowBounds", { windowId, bounds: { width } });
    await until("the window has its width", () => tab.outside(`outerWidth === ${width}`));
  };
  t.after(() => browser.cdp.send("Browser.setWindowBounds", { windowId, bounds }));
  for (const [met, replayed] of [
    [600, 1280],
    [1280, 600],
  ]) {
    await resize(met);
    const html = `<button onclick="Math.abs(innerWidth - ${met}) < 99 && null.menu">Menu</button>`;
    await meet(html, (user) => user.click("button"));
    await resize(replayed);
    assert.equal((await run()).verdict, "fail", `met at ${met} px`);
  }
});

test("a paste is one fill", async () => {
  const html = `<input id=from aria-label=From value=copied onclick=select()><input id=to aria-label=To onpaste=null.paste>`;
  const { steps, gaps } = await meet(html, async (user) => {
    await user.click("#from");
    await user.command("c", "copy");
    await user.click("#to");
    await user.command("v", "paste");
  });
  assert.deepEqual(textsOf(steps), [["copied", undefined]]);
  assert.match(gaps.join(), /a paste/);
});

test("a composition is one fill", chromiumOnly("BiDi has no input method"), async () => {
  const html = `<input aria-label=Word><script>addEventListener("compositionend", () => null.word)</script>`;
  const { steps, gaps } = await meet(html, async (user) => {
    await user.click("input");
    for (const text of ["n", "ni"])
      await user.session.send("Input.imeSetComposition", { text, selectionStart: 1, selectionEnd: 1 });
    await user.session.send("Input.insertText", { text: "你" });
  });
  assert.deepEqual(textsOf(steps), [["你", undefined]]);
  assert.match(gaps.join(), /an input method/);
});

test("a file from an input outside the document is a gap", chromiumOnly("the harness has no chooser"), async () => {
  const html = `<button onclick="Object.assign(document.createElement('input'),
    { type: 'file', onchange() { this.files[0].size.no.such } }).click()">Import</button>`;
  const { gaps } = await meet(html, async (user) => {
    const { session } = user;
    await session.send("Page.enable");
    await session.send("Page.setInterceptFileChooserDialog", { enabled: true });
    const opened = new Promise((resolve) => session.on("Page.fileChooserOpened", resolve));
    await user.click("button");
    const { backendNodeId } = await opened;
    await session.send("DOM.setFileInputFiles", { backendNodeId, files: [import.meta.filename] });
  });
  assert.deepEqual(gaps, ["after step 1, a file was chosen: add an upload step for it"]);
});

test("a password that an error quotes is masked, and any other brings the error back", async () => {
  const html = `<input type=password aria-label=Word><button
    onclick="console.error('Nobody has ' + previousSibling.value + ', said the o.pener')">Enter</button>`;
  const { symptoms } = await meet(html, async (user) => {
    await user.type("input", "o.pen");
    await user.click("button");
  });
  assert.equal(symptoms[0].text, "Nobody has ***, said the o.pener");
  assert.equal((await run({ REPRO_SECRET_1: "abc" })).verdict, "fail");
});
