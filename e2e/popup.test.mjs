import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertUntouched, checkout, PLACES, REAL_POINTER } from "./fixtures/checkout.mjs";
import { clickAt, keepPicture, pressKey } from "./fixtures/hands.mjs";
import { openPanel, openPopup } from "./fixtures/panel.mjs";
import { Browser } from "./harness/browser.mjs";
import { Connection } from "./harness/connection.mjs";
import { chromiumOnly, until, useWorld } from "./harness/index.mjs";

const world = useWorld({ headed: true, preferences: REAL_POINTER });

async function popupDuring(t) {
  const popup = await openPopup(world.host);
  t.after(() => popup.close());
  return popup;
}

const openOn = (host) => world.open("<title>Shop</title>", { host });
const refused = (tab) => tab.fails("not_allowed", "eval", { code: "1" });

test("the current site is allowed and denied with a click", async (t) => {
  const tab = await openOn("shop.example");
  const popup = await popupDuring(t);
  await popup.shows(/Connected[\s\S]*http:\/\/shop\.example:\d+\s+Closed to agents/);
  assert.doesNotMatch(await popup.text(), /Pick an element/);
  await popup.press("#allow");
  await popup.shows(/Agents can use it[\s\S]*Pick an element/);
  assert.equal(await tab.eval("document.title"), "Shop");
  await popup.audit("allowed");
  await popup.press("#deny");
  await popup.shows(/Denied/);
  assert.match((await refused(tab)).message, /denied/);
  assert.match(fs.readFileSync(join(world.user.home, "config.toml"), "utf8"), /deny.*shop\.example/s);
});

test("Allow under a wider denial names that rule, until it is lifted", async (t) => {
  await world.user.run("deny", "*.corp.example");
  await openOn("wiki.corp.example");
  const popup = await popupDuring(t);
  await popup.press("#allow");
  await popup.shows(/because \*\.corp\.example is denied[\s\S]*nmhost deny --remove '\*\.corp\.example'/);
  await popup.audit("wider-denial");
  await world.user.run("deny", "--remove", "*.corp.example");
  await popup.shows(/Closed to agents/);
  assert.doesNotMatch(await popup.text(), /is denied/);
});

test("what agents were refused waits in the popup for an answer", async (t) => {
  const tabs = [await openOn("a.example"), await openOn("b.example"), await openOn("c.example")];
  await openOn("d.example");
  const popup = await popupDuring(t);
  for (const tab of tabs) await refused(tab);
  await popup.shows(/An agent asked for[\s\S]*a\.example[\s\S]*b\.example[\s\S]*c\.example/);
  await popup.audit("requests");
  for (const [answer, host] of Object.entries({ allow: "a", deny: "b", dismiss: "c" })) {
    await popup.press(`#requests [value=${answer}]`);
    await until(`${host} has left the list`, async () => !(await popup.text()).includes(`${host}.example`));
  }
  assert.doesNotMatch(await popup.text(), /An agent asked for/);
  assert.equal(await tabs[0].eval("1"), 1);
  assert.match((await refused(tabs[1])).message, /denied/);
  assert.match((await refused(tabs[2])).message, /has not allowed/);
  await popup.press("#requests [value=dismiss]");
});

test("the pause switch closes every page until it is switched back", async (t) => {
  const tab = await openOn("localhost");
  const popup = await popupDuring(t);
  await popup.shows(/Connected/);
  await popup.press("#pause");
  await popup.shows(/Paused[\s\S]*Allowed, but paused/);
  assert.match((await refused(tab)).message, /paused/);
  await tab.fails("not_allowed", "screenshot");
  await popup.audit("paused");
  await popup.press("#pause");
  await popup.shows(/Connected/);
  assert.equal(await tab.eval("1"), 1);
});

test("it says that a trail is kept, of which a pause and the picker are no part", async () => {
  const tab = await world.open(`<button ${AT(40, 80)}>Go</button>`);
  const user = await world.host.browser.attach(tab.targetId);
  const go = () => clickAt(user, { x: 60, y: 100 });
  await go();
  await startPicking(tab);
  await go();
  await pickerGone(tab);
  const flipPause = async (then) => {
    const popup = await openPopup(world.host);
    await popup.shows(/Agents can use it|Allowed, but paused/);
    await popup.press("#pause");
    await popup.shows(then);
    const text = await popup.text();
    await popup.close();
    return text;
  };
  assert.doesNotMatch(await flipPause(/Allowed, but paused/), /kept in memory/);
  await go();
  assert.match(await flipPause(/Agents can use it/), /kept in memory/);
  const { trail, gaps } = await tab.call("trail");
  assert.deepEqual(trail.steps, [{ action: "click", role: "button", name: "Go" }]);
  assert.match(gaps.join(), /switched off/);
});

async function startPicking(tab) {
  await (await openPopup(world.host)).pressToClose("#pick");
  await until("the picker shows", () => tab.eval("!!document.querySelector('tabwire-overlay')"));
  return world.host.browser.attach(tab.targetId);
}

const pickerGone = (tab) => until("the picker has gone", () => tab.eval("!document.querySelector('tabwire-overlay')"));
const AT = (x, y) => `style="position:absolute;left:${x}px;top:${y}px;width:120px;height:40px;border:0"`;

test("the user picks an element, and the page does not get the click", async () => {
  const tab = await world.open(`<button ${AT(50, 50)} onclick="clicks++" onmousedown="clicks++">Pay</button>
    <button ${AT(250, 50)} disabled>Ship</button><script>clicks = 0</script>
    <iframe ${AT(450, 50)} srcdoc="<a href=/away style='position:fixed;inset:0'>Terms</a>"></iframe>`);
  const picked = async () => (await tab.call("inspect", { picked: true })).element.label;
  for (const [x, label] of [
    [100, 'button "Pay"'],
    [300, 'button "Ship"'],
    [500, 'link "Terms"'],
  ]) {
    const user = await startPicking(tab);
    await user.send("Input.dispatchMouseEvent", { type: "mouseMoved", x, y: 70 });
    await keepPicture(user, `picker-${x}`);
    await clickAt(user, { x, y: 70 });
    await pickerGone(tab);
    assert.equal(await picked(), label);
  }
  const user = await startPicking(tab);
  await pressKey(user, "Escape", { text: undefined });
  await pickerGone(tab);
  assert.deepEqual([await picked(), await tab.eval("clicks")], ['link "Terms"', 0]);
  await clickAt(user, { x: 100, y: 70 });
  assert.equal(await tab.eval("clicks"), 2);

  const other = await world.open("");
  assert.match((await other.fails("not_actionable", "inspect", { picked: true })).hint, new RegExp(tab.tabId));
  await tab.eval("frames[0].document.querySelector('a').remove()");
  await tab.fails("stale_ref", "inspect", { picked: true });
});

test("Escape in the side panel cancels the picker, and so does picking in another tab", async (t) => {
  const first = await world.open("");
  const panel = await openPanel(world.host);
  t.after(() => panel.close());
  await startPicking(first);
  const second = await world.open("");
  await startPicking(second);
  await pickerGone(first);
  await panel.key("Escape", { text: undefined });
  await pickerGone(second);
});

for (const [place, raise] of Object.entries(PLACES)) {
  test(`the picker over a frame that is not allowed, ${place}, picks the frame and presses nothing`, async () => {
    const tab = await world.open(checkout(world.site));
    // A full screen has no toolbar, so it can only come second.
    const isFull = place.includes("full screen");
    if (!isFull) await tab.outside(raise);
    const user = await startPicking(tab);
    if (isFull) await tab.outside(raise);
    // Until the browser has drawn the shield, it sends the pointer to the frame. A hand keeps moving.
    let moves = 0;
    await until("the frame is outlined", async () => {
      await user.send("Input.dispatchMouseEvent", { type: "mouseMoved", x: 300 + (moves++ % 2), y: 300 });
      return /Checkout/.test(await user.inShadowRoot("tabwire-overlay", "this.textContent"));
    });
    await keepPicture(user, `picker ${place}`);
    for (const count of [1, 2]) await clickAt(user, { x: 300, y: 300 }, count);
    await pickerGone(tab);
    assert.equal((await tab.call("inspect", { picked: true })).element.label, 'iframe "Checkout"');
    await assertUntouched(tab, user, { x: 300, y: 300 });
  });
}

test("while picking, the wheel scrolls a frame's pane, an agent's click is refused, and Escape leaves a dialog open", async () => {
  const pane = "<div style='height:100px;overflow:auto'><p style='height:900px'></div><input>";
  const tab = await world.open(
    `<dialog style="margin:0"><iframe srcdoc="${pane}"></iframe><button>Pay</button></dialog>`,
  );
  await tab.outside("document.querySelector('dialog').showModal(), frames[0].document.querySelector('input').focus()");
  const user = await startPicking(tab);
  await user.send("Input.dispatchMouseEvent", { type: "mouseWheel", x: 80, y: 80, deltaX: 0, deltaY: 120 });
  await until("the pane has scrolled", () => tab.eval("frames[0].document.querySelector('div').scrollTop > 0"));
  const steps = [{ action: "click", selector: "button", timeoutMs: 100 }];
  assert.match((await tab.fails("not_actionable", "act", { steps })).message, /the user is picking/);
  await pressKey(user, "Escape", { text: undefined });
  await pickerGone(tab);
  assert.equal(await tab.eval("document.querySelector('dialog').open"), true);
});

test(
  "a new user who has only the extension reads how to install the rest",
  chromiumOnly("the harness loads Firefox's add-on from an installation"),
  async (t) => {
    const profile = fs.mkdtempSync(join(world.user.dir, "new-"));
    const browser = await Browser.launch({
      profile,
      extension: world.host.extensionDir,
      env: world.user.env,
      headed: true,
    });
    t.after(() => browser.stop());
    await browser.open(world.site.page(""));
    const host = new Connection(browser);
    const popup = await openPopup(host);
    await popup.shows(/is not installed[\s\S]*go run \.\/nmhost install[\s\S]*localhost:\d+\s+Out of agents' reach/);
    assert.doesNotMatch(await popup.text(), /Denied|native messaging/);
    await popup.audit("no-host");
    const panel = await openPanel(host, popup);
    await panel.shows(/go run \.\/nmhost install[\s\S]*Out of agents' reach/);
    await panel.audit("no-host-panel");
  },
);

test("without a host the popup says so, and recovers with it", async (t) => {
  await openOn("e.example");
  const popup = await popupDuring(t);
  await popup.shows(/Connected/);
  const { binary } = world.user;
  fs.renameSync(binary, `${binary}.away`);
  process.kill((await world.host.call("status")).pid);
  await popup.shows(/Not connected[\s\S]*nmhost doctor/);
  await popup.audit("disconnected");
  fs.renameSync(`${binary}.away`, binary);
  await popup.shows(/Connected/);
  await world.host.connected();
});
