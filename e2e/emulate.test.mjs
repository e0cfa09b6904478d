import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { CONDITIONS, fetched, IDENTITY, PHONE_READY, recordingPage } from "./fixtures/altered.mjs";
import { keepPicture } from "./fixtures/hands.mjs";
import { inFirefox, needsDebugger, until, useWorld } from "./harness/index.mjs";
import { decodePng } from "./harness/png.mjs";

const world = useWorld();
const reload = (tab) => tab.call("navigate", { action: "reload" });
const click = (tab, selector, more) => tab.call("act", { steps: [{ action: "click", selector, ...more }] });
const ABROAD = { device: "Pixel 9", locale: "de-DE", timezone: "Asia/Tokyo", colorScheme: "dark" };

test("bad input is refused with the choices, and nothing comes into force", async () => {
  const tab = await world.open("");
  for (const [input, words] of [
    [{ device: "Nokia 3310" }, /iPhone 16, .*Pixel 9/],
    [{ timezone: "Berlin", colorScheme: "dark" }, /no time zone "Berlin".*Europe\/Berlin/],
    [{ locale: "not a locale" }, /no locale.*de-DE/],
  ]) {
    const { message, hint } = await tab.fails("invalid_input", "emulate", input);
    assert.match(`${message} ${hint}`, words);
  }
  const { emulation, altered } = await tab.call("emulate");
  assert.deepEqual([emulation, altered], [{}, undefined]);
});

test("without a debugger, emulate and mock are refused with the cause", async (t) => {
  const tab = await world.open("");
  await world.user.setDuring(t, "debugger", "never");
  const cause = inFirefox ? /Firefox does not give/ : /the setting debugger is "never"/;
  assert.match((await tab.fails("unsupported", "emulate", { colorScheme: "dark" })).message, cause);
  assert.match((await tab.fails("unsupported", "mock", { match: "/api" })).message, cause);
  assert.equal((await tab.call("emulate", { reset: true })).altered, undefined);
});

describe("conditions", needsDebugger, () => {
  test("settings add up, outlast a reload, touch no other tab, and end one by one or all at once", async () => {
    const { url, headers } = recordingPage(world.site, "/conditions");
    const [tab, other] = [await world.host.open(url), await world.host.open(url)];
    const before = await tab.outside(CONDITIONS);
    await tab.call("emulate", { ...ABROAD, device: "pixel-9", locale: "de_de" });
    const { emulation } = await tab.call("emulate", { reducedMotion: true, media: "print", cpu: 2 });
    assert.deepEqual(emulation, { ...ABROAD, reducedMotion: true, media: "print", cpu: 2 });
    await reload(tab);
    const { agent, ...seen } = await tab.outside("first");
    assert.match(agent, /Android.*Mobile Safari/);
    const abroad = { language: "de-DE", locale: "de-DE", timezone: "Asia/Tokyo", dark: true, still: true, print: true };
    assert.deepEqual(seen, { ...abroad, touch: true, ratio: 2.625, width: 412, online: true });
    const sent = headers.at(-1);
    assert.deepEqual(
      [sent["user-agent"], sent["accept-language"], sent["sec-ch-ua-mobile"]],
      [agent, "de-DE,de;q=0.9", "?1"],
    );
    assert.deepEqual((await tab.info()).viewport, { width: 412, height: 923 });
    assert.deepEqual(await other.outside(CONDITIONS), before);
    assert.equal((await other.call("logs")).altered, undefined);

    assert.deepEqual((await tab.call("emulate", { reducedMotion: false, media: "screen", cpu: 1 })).emulation, ABROAD);
    assert.deepEqual(await tab.outside(CONDITIONS), { agent, ...seen, still: false, print: false });
    const { altered, ended } = await tab.call("emulate", { reset: true });
    assert.deepEqual([altered, ended], [undefined, undefined]);
    await until("the page is as it was", async () => assert.deepEqual(await tab.outside(CONDITIONS), before) ?? true);
    await reload(tab);
    for (const name of ["user-agent", "accept-language", "sec-ch-ua", "sec-ch-ua-mobile"]) {
      assert.equal(headers.at(-1)[name], headers[0][name]);
    }
  });

  test("a locale alone keeps the browser's own name, and a viewport turns a device", async () => {
    const { url, headers } = recordingPage(world.site, "/locale");
    const tab = await world.host.open(url);
    await tab.call("emulate", { locale: "ja" });
    await reload(tab);
    assert.deepEqual(await tab.outside("[first.language, navigator.languages, first.locale]"), ["ja", ["ja"], "ja"]);
    assert.equal(headers[1]["accept-language"], "ja");
    for (const name of ["user-agent", "sec-ch-ua"]) assert.equal(headers[1][name], headers[0][name]);

    await world.user.run("emulate", "--page", tab.tabId, "--device", "iPhone 16", "--viewport", "852x393");
    const screen = "[innerWidth, screen.orientation.type, /iPhone/.test(navigator.userAgent)]";
    assert.deepEqual(await tab.outside(screen), [852, "landscape-primary", true]);
    assert.deepEqual((await tab.call("emulate", { reset: true, device: "iPad" })).emulation, { device: "iPad" });
    await until("it is upright", async () => (await tab.outside("innerWidth")) === 820);
  });

  test("frames of other sites and workers have it from their first script, unless they are not allowed", async () => {
    const { site } = world;
    const tell = (name) => `<script>parent.postMessage({ ${name}: first }, "*");
      onmessage = () => parent.postMessage({ ${name}: ${CONDITIONS} }, "*")</script>`;
    const allowed = recordingPage(site, "/allowed", tell("allowed"), "frame.test");
    const closed = recordingPage(site, "/closed", tell("closed"), "ads.example");
    site.file("/identity.js", "text/javascript", `postMessage({ worker: ${IDENTITY} })`);
    const tab = await world.open(`<script>seen = {}; onmessage = ({ data }) => Object.assign(seen, data);
      new Worker("/identity.js").onmessage = onmessage</script>
      <iframe src="${allowed.url}"></iframe><iframe src="${closed.url}"></iframe>`);
    const allSeen = () => until("all have told", () => tab.outside("Object.keys(seen).length === 3 && seen"));
    const identity = ({ agent, language, locale, timezone }) => [agent, language, locale, timezone];
    const before = await allSeen();

    await tab.call("emulate", ABROAD);
    const expected = identity(await tab.outside(IDENTITY));
    await tab.outside(`seen = { worker: {} }; for (const i of [0, 1]) frames[i].postMessage("", "*")`);
    assert.deepEqual(identity((await allSeen()).allowed), expected);
    await reload(tab);
    const after = await allSeen();
    assert.deepEqual([identity(after.allowed), after.allowed.dark, after.allowed.touch], [expected, true, true]);
    assert.deepEqual(identity(after.worker), expected);
    assert.equal(allowed.headers.at(-1)["accept-language"], "de-DE,de;q=0.9");
    assert.deepEqual(identity(after.closed), identity(before.closed));
    assert.equal(closed.headers.at(-1)["user-agent"], closed.headers[0]["user-agent"]);
  });

  test("a time zone does not reach a window that shares the tab's process", async () => {
    const tab = await world.open("");
    const own = await tab.outside(IDENTITY);
    await tab.call("emulate", { timezone: "Asia/Tokyo", colorScheme: "dark" });
    await tab.outside(`void (child = open("${world.site.page("")}"))`);
    await until("the time zone has ended", async () => (await tab.info()).altered.length === 1);
    assert.match((await tab.call("logs")).ended[0], /^timezone ended: it reached tab-/);
    const { message, details } = await tab.fails("unsupported", "emulate", { timezone: "Asia/Tokyo", cpu: 2 });
    assert.match(message, /shares this tab's process/);
    assert.deepEqual(details.altered, ["colorScheme dark"]);
    assert.deepEqual(await tab.outside(`child.eval(${JSON.stringify(IDENTITY)})`), own);
    await tab.outside("child.close()");
  });

  test("the network goes slow, away and back, also from the error page", async () => {
    const url = world.site.file("/ping", "text/plain", "pong");
    const tab = await world.open("");
    await tab.call("emulate", { network: "fast-3g" });
    const timed = `(async (start) => (await fetch("${url}"), performance.now() - start))(performance.now())`;
    assert.ok((await tab.outside(timed)) >= 500);
    await tab.call("emulate", { network: "offline" });
    assert.deepEqual(await tab.eval(`[await ${fetched(url)}, navigator.onLine]`), ["TypeError", false]);
    const { details } = await tab.fails("unsupported", "navigate", { action: "reload" });
    assert.deepEqual(details.altered, ["network offline"]);
    await tab.call("emulate", { network: "online" });
    await reload(tab);
    assert.equal(await tab.outside(fetched(url)), "200 pong");
  });

  test("a location reaches a page that may have one, and the reply says when it may not", async () => {
    const tab = await world.open("");
    const geolocation = { latitude: 0, longitude: -78.5 };
    assert.match((await tab.call("emulate", { geolocation })).notes[0], /once the user lets the site/);
    await world.host.browser.cdp.send("Browser.grantPermissions", { permissions: ["geolocation"] });
    assert.equal((await tab.call("emulate", { geolocation })).notes, undefined);
    const place =
      "new Promise((got) => navigator.geolocation.getCurrentPosition(({ coords }) => got(coords.toJSON())))";
    const { latitude, longitude } = await tab.outside(place);
    assert.deepEqual({ latitude, longitude }, geolocation);
  });
});

describe("a hidden tab", needsDebugger, () => {
  /** Its button counts 60 frames, but only those that come while `counting` is set. */
  async function hiddenTab() {
    const tab = await world.open(`<button id=go>Go</button><p id=out></p><script>
      go.onclick = async () => {
        for (let frames = 0; frames < 60; out.textContent = "frame " + frames) {
          await new Promise(requestAnimationFrame);
          if (self.counting) frames++;
        }
      }</script>`);
    await world.open("");
    return tab;
  }
  const isHidden = (tab) => tab.outside("document.hidden");
  const countFrames = (tab) => {
    const wait = { action: "wait", text: "frame 60", timeoutMs: 15_000 };
    return tab.call("act", { steps: [{ action: "click", selector: "#go" }, wait], timeoutMs: 20_000 });
  };
  const untilRunning = (tab) => until("it gets frames", () => tab.outside("!!out.textContent"));

  test("that is kept awake gets more than a frame a second, also on another site and after a screenshot", async () => {
    const tab = await hiddenTab();
    await tab.call("emulate", { shown: true });
    const url = (await tab.outside("location.href")).replace("localhost", "127.0.0.1");
    await tab.call("navigate", { action: "goto", url });
    await tab.call("screenshot");
    await tab.call("emulate", { colorScheme: "dark" });
    await tab.outside("counting = true");
    await countFrames(tab);
    await tab.call("emulate", { reset: true });
    await until("it is hidden again", () => isHidden(tab));
  });

  test("that is kept awake stays so when steps that had woken it end", async () => {
    const tab = await hiddenTab();
    const acted = tab.call("act", {
      steps: [
        { action: "click", selector: "#go" },
        { action: "wait", text: "Over" },
      ],
    });
    await untilRunning(tab);
    await tab.call("emulate", { shown: true });
    await tab.outside(`document.body.append("Over")`);
    await acted;
    await tab.call("screenshot"); // Its commands come after the last of the steps'.
    assert.equal(await isHidden(tab), false);
  });

  for (const first of ["steps", "setting"]) {
    test(`stays awake for steps when the setting ends, if the ${first} woke it`, async () => {
      const tab = await hiddenTab();
      if (first === "setting") await tab.call("emulate", { shown: true });
      const counted = countFrames(tab);
      await untilRunning(tab);
      await tab.call("emulate", { shown: true });
      await tab.outside(`changes = 0; document.onvisibilitychange = () => changes++; 0`);
      await tab.call("emulate", { reset: true });
      assert.deepEqual(await tab.outside("counting = true, [document.hidden, changes]"), [false, 0]);
      await counted;
      await until("it is hidden again", () => isHidden(tab));
    });
  }
});

describe("under a device", needsDebugger, () => {
  const box = (id, colour, x, y) =>
    `<button id=${id} style="position:absolute;left:${x}px;top:${y}px;width:100px;height:60px;border:0;background:#${colour}"></button>`;
  const RECORD = `<script>events = [];
    for (const type of ["touchstart", "touchend", "click", "dblclick"]) {
      addEventListener(type, (event) => events.push([type, event.pointerType, event.target.id].filter(Boolean).join(" ")));
    }</script>`;
  const tapOn = (id) => [`touchstart ${id}`, `touchend ${id}`, `click touch ${id}`];
  const BOXES = `<body style="margin:0;height:3000px">${box("near", "ff0000", 20, 20)}${box("far", "0000ff", 800, 2400)}`;

  async function picture(tab, name, input) {
    const shot = await tab.call("screenshot", input);
    await keepPicture(undefined, name, shot.data);
    return { ...decodePng(shot.data), scale: shot.scale };
  }

  // The second is wider than the screen, and the third is laid out at 980 px and shrunk.
  for (const [kind, html, background] of [
    ["made for phones", PHONE_READY + BOXES.replace("left:800", "left:200"), false],
    ["too wide", PHONE_READY + BOXES, false],
    ["made for desktops", BOXES, false],
    ["too wide and in the background", PHONE_READY + BOXES, true],
  ]) {
    test(`a click is a tap and pictures are true, on a page that is ${kind}`, async () => {
      const tab = await world.host.open(world.site.page(html + RECORD), { background });
      await tab.call("emulate", { device: "iPhone SE" });
      await reload(tab);
      const width = html.includes(PHONE_READY) ? 375 : 980;
      assert.match((await tab.call("snapshot")).text, new RegExp(`Viewport ${width}x`));

      const screen = await picture(tab, `phone ${kind}`);
      assert.deepEqual([screen.width, screen.height], [750, 1334]);
      const at = (shot, x, y) => shot.at(x * shot.scale, y * shot.scale);
      assert.deepEqual([at(screen, 115, 75), at(screen, 125, 85)], ["ff0000", "ffffff"]);
      const whole = await picture(tab, `phone ${kind}, whole`, { fullPage: true });
      const left = await tab.outside("far.offsetLeft");
      assert.deepEqual([at(whole, 70, 50), at(whole, left + 50, 2430)], ["ff0000", "0000ff"]);

      for (const [id, colour] of [
        ["far", "0000ff"],
        ["near", "ff0000"],
      ]) {
        const element = await picture(tab, `phone ${kind}, ${id}`, { selector: `#${id}` });
        assert.ok(element.count(colour) > 0.9 * element.width * element.height, `the picture is of ${id}`);
        assert.equal((await click(tab, `#${id}`)).input, "trusted");
        assert.deepEqual(await tab.outside("events.splice(0)"), tapOn(id));
        assert.ok((await picture(tab, `phone ${kind}, at ${id}`)).count(colour) > 0);
      }
      assert.deepEqual(await tab.outside("[screen.width, devicePixelRatio]"), [375, 2]);
    });
  }

  test("taps fill in a form, reach a frame of another site, and come twice", async () => {
    const frame = world.site.page(`<button id=pay onclick="parent.postMessage(event.pointerType, '*')">Pay</button>`, {
      host: "pay.test",
    });
    const tab = await world.open(`${PHONE_READY}<input id=note><input id=gift type=checkbox><p id=word>word</p>
      <button id=own ontouchend="event.preventDefault()">Own</button>
      <iframe src="${frame}" style="display:block;margin:1200px 0"></iframe>${RECORD}<script>onmessage = ({ data }) => paid = data</script>`);
    await tab.call("emulate", { device: "Pixel 9" });
    await reload(tab);
    const steps = [
      { action: "type", selector: "#note", text: "hi" },
      { action: "check", selector: "#gift" },
      { action: "click", role: "button", name: "Pay" },
    ];
    await tab.call("act", { steps });
    await until("the frame has told", () => tab.outside("window.paid"));
    assert.deepEqual(await tab.outside("events = [], [note.value, gift.checked, paid]"), ["hi", true, "touch"]);
    await click(tab, "#own");
    assert.deepEqual(await tab.outside("events.splice(0)"), tapOn("own").slice(0, 2));
    await click(tab, "#word", { count: 2 });
    assert.deepEqual(await tab.outside("events"), [...tapOn("word"), ...tapOn("word"), "dblclick word"]);
  });

  test("a frame of another site is clicked also where the screen sticks out of the window", async () => {
    const frame = world.site.page(`<button onclick="parent.postMessage(1, '*')">Pay</button>`, { host: "pay.test" });
    const tab = await world.open(`${PHONE_READY}<iframe src="${frame}" style="position:fixed;top:1000px"></iframe>
      <script>onmessage = () => paid = true</script>`);
    await tab.call("emulate", { device: "iPad" });
    const { input } = await tab.call("act", { steps: [{ action: "click", role: "button", name: "Pay" }] });
    assert.equal(input, "synthetic");
    await until("the frame has told", () => tab.outside("window.paid"));
  });

  test("a viewport alone is pictured at its size, and keeps the mouse", async () => {
    const tab = await world.open(BOXES + RECORD);
    await tab.call("emulate", { viewport: { width: 1600, height: 1200 } });
    const { width, height } = await picture(tab, "viewport");
    assert.deepEqual([width, height], [1600, 1200]);
    await picture(tab, "viewport, whole", { fullPage: true });
    await click(tab, "#far");
    assert.deepEqual(await tab.outside("[innerWidth, events]"), [1600, ["click mouse far"]]);
  });
});
