import assert from "node:assert/strict";
import { after, test } from "node:test";
import { assertUntouched, checkout, movePastFrame, PLACES, REAL_POINTER } from "./fixtures/checkout.mjs";
import { clickAt, look } from "./fixtures/hands.mjs";
import { chromiumOnly, inFirefox, until, useWorld } from "./harness/index.mjs";
import { done, gate, inTurn, Model } from "./harness/model.mjs";
import { decodePng } from "./harness/png.mjs";

const world = useWorld({ args: ["--disable-3d-apis"], preferences: { "webgl.disabled": true, ...REAL_POINTER } });
let model;
after(() => model?.stop());

const WHITE = "ffffff";
const STRICT = { "content-security-policy": "default-src 'none'; require-trusted-types-for 'script'" };
const hasOverlay = (tab) => tab.outside("!!document.querySelector('tabwire-overlay')");
const overlayGoes = (tab) => until("the overlay has gone", async () => !(await hasOverlay(tab)));

/** Starts a task through the socket, and gives the user's view of its tab. */
async function start(tab, ...steps) {
  model ??= await Model.startFor(world.user);
  model.play(inTurn(...steps));
  const ended = tab.connection.post("run_task", { pageId: tab.tabId, task: "Do it" }).then(
    ({ body }) => body,
    () => "lost",
  );
  await until("the overlay shows", () => hasOverlay(tab));
  const user = await tab.connection.browser.attach(tab.targetId);
  const inOverlay = (code) => user.inShadowRoot("tabwire-overlay", code);
  const boxOf = (selector) => inOverlay(`this.querySelector("${selector}").getBoundingClientRect().toJSON()`);
  const stopPoint = () => boxOf(".stop").then(({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 }));
  async function stop() {
    await clickAt(user, await stopPoint());
    assert.equal((await ended).ending, "stopped");
    await overlayGoes(tab);
  }
  return { ended, user, inOverlay, boxOf, stopPoint, stop };
}

/** The browser chooses among frames by what it painted last. */
const painted = (tab) =>
  tab.outside("(async () => { for (let i = 0; i < 4; i++) await new Promise(requestAnimationFrame) })()");
const edgeOf = (picture) => picture.at(2, picture.height / 2);
const glows = (user, name) => until("the border glows", async () => edgeOf(await look(user, name)) !== WHITE);

test("the user sees the glow under a strict CSP and without WebGL, and no agent does", async () => {
  const tab = await world.open("<h1>Plain</h1><button>Pay</button>", { headers: STRICT });
  const see = async () => [(await tab.call("snapshot")).text, (await tab.call("screenshot")).data];
  const before = await see();
  const { user, inOverlay, stop } = await start(tab);
  await glows(user, "glow-css");
  assert.equal(await tab.outside("document.querySelector('tabwire-overlay').shadowRoot"), null);
  assert.equal(await inOverlay("this.querySelector('.glow').getAnimations().length"), 1);

  assert.deepEqual(await see(), before);
  assert.equal(edgeOf(decodePng((await tab.call("screenshot", { fullPage: true })).data)), WHITE);
  await tab.fails("timeout", "act", { steps: [{ action: "wait", text: "Stop", timeoutMs: 100 }] });
  await glows(user);

  await user.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-reduced-motion", value: "reduce" }] });
  await until("nothing moves", () => inOverlay("this.getAnimations().every(({ id }) => id === 'expiry')"));
  await glows(user);
  await stop();
  assert.equal(edgeOf(await look(user)), WHITE);
  // Firefox holds its own request for an icon to the page's policy.
  assert.deepEqual(
    (await tab.texts()).filter((text) => !text.includes("/favicon.ico")),
    [],
  );
});

test(
  "with WebGL2 a shader draws the glow, until its context is lost",
  chromiumOnly("it needs Chromium's software WebGL"),
  async () => {
    const host = await world.user.startBrowser({ args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"] });
    const tab = await host.open(world.site.page("<h1>Plain</h1>", { headers: STRICT }));
    const { user, inOverlay, stop } = await start(tab);
    await until("a canvas shows", () => inOverlay("!!this.querySelector('canvas')"));
    await glows(user, "glow-webgl");
    const first = await look(user);
    assert.equal(first.at(first.width / 2, first.height / 2), WHITE);
    await until("it breathes", async () => edgeOf(await look(user)) !== edgeOf(first));
    await inOverlay(
      "this.querySelector('canvas').getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()",
    );
    await until("CSS takes over", () => inOverlay("this.querySelector('.glow').getAnimations().length === 1"));
    await stop();
    await host.browser.stop();
  },
);

test("the cursor goes to a target before the click, also within a frame", async (t) => {
  await world.user.setDuring(t, "agent.step_pause", "1m");
  const tab = await world.open(`<iframe style="position:fixed;left:100px;top:100px;border:0"
    srcdoc="<button style='position:fixed;left:20px;top:30px;width:100px;height:40px'>Pay</button>"></iframe>`);
  const { user, boxOf, stop } = await start(tab, (p) => ({ click_element_by_index: { index: p.index(/Pay/) } }));
  await until("the cursor is on the button", () => boxOf(".cursor").then(({ x, y }) => x === 170 && y === 150));
  await look(user, "cursor");
  await stop();
});

for (const setting of ["auto", "never"]) {
  test(`Stop makes way for an agent's click, with debugger = ${setting}`, async (t) => {
    await world.user.setDuring(t, "debugger", setting);
    const tab = await world.open(`<button style="position:fixed;width:30px;height:16px;translate:-50% 50%"
      onclick="this.textContent = 'Paid'">Pay</button>`);
    const placed = gate();
    const { stopPoint, stop } = await start(tab, async (p) => {
      await placed.promise;
      return { click_element_by_index: { index: p.index(/Pay/) } };
    });
    const { x, y } = await stopPoint();
    // From the bottom, as Stop is, since the debugging bar makes the viewport shorter.
    const place = `{ left: "${x}px", bottom: innerHeight - ${y} + "px" }`;
    await tab.outside(`Object.assign(document.querySelector("button").style, ${place}), 0`);
    assert.equal(await tab.outside(`document.elementFromPoint(${x}, ${y}).localName`), "tabwire-overlay");
    placed.resolve();
    await until("the step is over", () => model.prompts.length === 2);
    assert.match(model.prompts[1].page, /button "Paid"/, model.prompts[1].text);
    assert.doesNotMatch(model.prompts[1].text, /overlay|is working/);
    await stop();
  });
}

test("a page cannot press Stop or be rid of it, and the user can press it above a modal dialog", async () => {
  const tab = await world.open("<dialog>Sure?</dialog><script>clicks = 0; onpointerdown = () => clicks++</script>");
  const forged = gate();
  const { user, stopPoint, stop } = await start(tab, () => forged.promise);
  const { x, y } = await stopPoint();
  await tab.outside(`const overlay = document.querySelector("tabwire-overlay");
    for (const type of ["pointerdown", "pointerup", "click"])
      overlay.dispatchEvent(new PointerEvent(type, { clientX: ${x}, clientY: ${y}, bubbles: true }));
    clicks = 0; overlay.remove(); document.querySelector("dialog").showModal()`);
  await until("the overlay is back", () => hasOverlay(tab));
  forged.resolve({ scroll: { down: true } });
  await until("the task goes on", () => model.prompts.length === 2);
  await look(user, "modal");
  await stop();
  assert.equal(await tab.eval("clicks"), 0);
});

// Before the full screens: a window that is leaving one changes size, and this test cannot find Stop again.
test("Stop works over a frame in the modal dialog of a closed shadow root", async () => {
  const tab = await world.open(checkout(world.site));
  const { ended, user, stopPoint } = await start(tab);
  const point = await stopPoint();
  await tab.outside(`const inner = document.createElement("dialog");
    inner.append(document.createElement("slot"));
    pane.attachShadow({ mode: "closed" }).append(inner);
    inner.showModal()`);
  await overlayGoes(tab); // Into the root.
  await glows(user);
  await painted(tab);
  await movePastFrame(tab, user, () => point);
  await clickAt(user, point);
  await until("the task has ended", () => Promise.race([ended, false]));
  await assertUntouched(tab, user, point);
});

for (const [place, raise] of Object.entries(PLACES)) {
  test(`a double click on Stop over a frame ${place} stops the task, and presses nothing`, async () => {
    const tab = await world.open(checkout(world.site));
    const { ended, user, stopPoint } = await start(tab);
    await tab.outside(raise);
    await glows(user, `stop ${place}`);
    await painted(tab);
    const point = await movePastFrame(tab, user, stopPoint);
    await clickAt(user, point, 1);
    await painted(tab); // What the first half changes must not let the second through.
    await clickAt(user, point, 2);
    await until("the task has ended", () => Promise.race([ended, false]));
    assert.equal((await ended).ending, "stopped");
    await overlayGoes(tab);
    await assertUntouched(tab, user, point);
  });
}

test("it follows the task to other documents and tabs, and enters no site that is not allowed", async () => {
  const [next, closed] = [world.site.page("next"), world.site.page("private", { host: "bank.example" })];
  const other = await world.open("<title>Other</title>");
  const tab = await world.open("first");
  const [moved, switched] = [gate(), gate()];
  const { ended } = await start(
    tab,
    () => ({ go_to_url: { url: next } }),
    () => moved.promise,
    () => switched.promise,
  );
  await until("the task has moved on", () => model.prompts.length === 2);
  await until("the next document has it", () => hasOverlay(tab));
  await tab.leave(`location = "${closed}"`);
  assert.deepEqual([await hasOverlay(tab), await hasOverlay(other)], [false, false]);
  moved.resolve({ switch_to_tab: { tab_id: other.tabId } });
  await until("the other tab has it", () => hasOverlay(other));
  await tab.leave("history.back()");
  assert.equal(await hasOverlay(tab), false);
  switched.resolve(done());
  assert.equal((await ended).ending, "done");
  await overlayGoes(other);
});

test("it leaves a site that is denied meanwhile", async () => {
  const tab = await world.open("", { host: "fickle.test" });
  const denied = gate();
  const { ended } = await start(tab, () => denied.promise);
  await world.user.run("deny", "fickle.test");
  await overlayGoes(tab);
  denied.resolve(done());
  await ended;
});

for (const [cause, end] of Object.entries({
  "the host dies": (pid) => process.kill(pid, "SIGKILL"),
  "the extension is reloaded": () => world.host.inBackground("setTimeout(() => chrome.runtime.reload(), 50)"),
})) {
  test(`it goes when ${cause}`, async () => {
    const tab = await world.open("");
    const { ended, user, stopPoint } = await start(tab);
    const { x, y } = await stopPoint();
    const { pid } = await world.host.call("status");
    await end(pid);
    await ended;
    if (inFirefox && cause.includes("reloaded")) {
      // No script is left to remove the element.
      await until("Stop is out of the way", () =>
        tab.outside(`document.elementFromPoint(${x}, ${y}).localName === "html"`),
      );
      assert.equal(edgeOf(await look(user)), WHITE);
    } else await overlayGoes(tab);
    await world.host.connected(pid);
  });
}
