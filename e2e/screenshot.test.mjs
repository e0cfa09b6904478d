import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { chromiumOnly, inFirefox, until, useWorld } from "./harness/index.mjs";
import { decodePng } from "./harness/png.mjs";

// In real windows, since only there is a background tab really not drawn.
const world = useWorld({ headed: true });

const [RED, GREEN, BLUE, GREY] = ["ff0000", "00ff00", "0000ff", "808080"];
const block = (id, colour, style) => `<div id=${id} style="background:#${colour};${style}"></div>`;
const flat = (colour) => `<body style="margin:0;background:#${colour}">`;
const TALL = `${flat("fff")}${block("head", RED, "height:100px")}<div style="height:2400px"></div>
  ${block("middle", GREEN, "width:200px;height:80px;margin:auto")}<div style="height:2320px"></div>${block("foot", BLUE, "height:100px")}`;
const GEOMETRY = "[scrollX, scrollY, innerWidth, document.documentElement.clientWidth]";

async function shoot(tab, input) {
  const result = await tab.call("screenshot", { timeoutMs: 15_000, ...input });
  const picture = decodePng(result.data);
  assert.deepEqual([picture.width, picture.height], [result.width, result.height]);
  return { ...result, ...picture };
}

function assertFilled(shot, colour, width, height) {
  assert.deepEqual([shot.width, shot.height, shot.count(colour)], [width, height, width * height]);
}

test("ten pictures of the viewport in a row need no debugger, and each is current", async (t) => {
  await world.user.setDuring(t, "debugger", "never");
  const tab = await world.open(flat(RED));
  const size = await tab.eval("[innerWidth, innerHeight]");
  for (let i = 0; i < 10; i++) {
    await tab.eval(`document.body.style.background = "#${i}00000"`);
    assertFilled(await shoot(tab), `${i}00000`, ...size);
  }
  if (inFirefox) return; // It pictures the rest without a debugger too.
  assert.match(
    (await (await world.open(TALL)).fails("unsupported", "screenshot", { fullPage: true })).message,
    /debugger/,
  );
  assert.match((await tab.fails("unsupported", "screenshot")).message, /not in view needs the debugger/);
});

test("an element is pictured wherever it lies, and every scroll position is put back", async (t) => {
  await world.user.setDuring(t, "debugger", "never");
  const inner = world.site.page(
    `${flat("fff")}<div style="height:900px"></div>${block("framed", BLUE, "width:50px;height:30px")}`,
    { host: "127.0.0.1" },
  );
  const tab = await world.open(`<style>* { scroll-behavior: smooth }</style>${TALL}
    <div id=list style="height:100px;overflow:auto"><div style="height:700px"></div>${block("row", RED, "width:60px;height:20px")}</div>
    <iframe src="${inner}" style="border:7px solid;padding:5px"></iframe>`);
  await tab.eval("scrollTo({top: 40, behavior: 'instant'}); list.scrollTo({top: 9, behavior: 'instant'})");
  assertFilled(await shoot(tab, { selector: "#middle" }), GREEN, 200, 80);
  assertFilled(await shoot(tab, { selector: "#row" }), RED, 60, 20);
  const { element } = await tab.call("inspect", { selector: "#framed" });
  assertFilled(await shoot(tab, { ref: element.ref }), BLUE, 50, 30);
  assert.deepEqual(await tab.eval("[scrollY, list.scrollTop]"), [40, 9]);
  assert.equal(await tab.eval("scrollY", { frame: element.frame }), 0);
});

test("the full page fits in 2,000 px, comes in legible parts, and leaves the page as it was", async () => {
  const tab = await world.open(`${TALL}<style>#head { position: sticky; top: 0 }</style>`);
  await tab.eval("scrollTo(0, 700)");
  const before = await tab.eval(GEOMETRY);
  const whole = await shoot(tab, { fullPage: true });
  assert.deepEqual([whole.height, whole.parts, whole.at(5, 5), whole.at(5, 1990)], [1999, 3, RED, BLUE]);
  const second = await shoot(tab, { fullPage: true, part: 2 });
  assert.deepEqual([second.scale, second.height, second.at(second.width / 2, 640)], [1, 1900, GREEN]);
  await tab.fails("invalid_input", "screenshot", { fullPage: true, part: 4 });
  assert.deepEqual(await tab.eval(GEOMETRY), before);
});

const CONTENT = `${block("a", GREEN, "height:100px")}<div style="height:1400px"></div>${block("b", BLUE, "height:100px")}`;
const HEAD = block("head", RED, "height:48px;flex:none");
for (const [layout, html] of Object.entries({
  flex: `<div style="height:100vh;display:flex;flex-direction:column;overflow:hidden">${HEAD}<main style="flex:1;overflow:auto">${CONTENT}</main></div>`,
  grid: `<style>html, body { height: 100%; overflow: hidden } body { display: grid; grid-template-rows: 48px 1fr }</style>${HEAD}<main style="overflow:auto">${CONTENT}</main>`,
  fixed: `${HEAD}<main style="position:fixed;inset:48px 0 0;overflow:auto">${CONTENT}</main>`,
  body: `<style>html { overflow: hidden } body { height: 100vh; overflow: auto }</style>${HEAD}${CONTENT}`,
})) {
  test(`the full page of an app whose pane scrolls is whole, and left as it was: ${layout}`, async () => {
    const tab = await world.open(`<!doctype html>${flat("fff")}${html}`);
    await tab.eval(`window.pane = document.querySelector("main") ?? document.body; pane.scrollTop = 300; window.mutations = 0;
      new MutationObserver(() => mutations++).observe(document, { subtree: true, attributes: true, childList: true })`);
    const state = `[${GEOMETRY}, pane.scrollTop, pane.clientWidth, innerHeight - pane.clientHeight, mutations, document.getAnimations().length]`;
    const before = await tab.eval(state);
    const shot = await shoot(tab, { fullPage: true });
    assert.deepEqual(
      [shot.height, shot.at(5, 5), shot.at(5, 50), shot.at(5, 1645), shot.notes],
      [1648, RED, GREEN, BLUE, []],
    );
    assert.deepEqual(await tab.eval(state), before);
  });
}

test("the full page names the panes and frames that it does not unroll", async () => {
  const tab =
    await world.open(`<!doctype html><div id=side style="height:100px;overflow:auto"><div style="height:500px"></div></div>
    <iframe height=100 srcdoc="<body style='margin:0;height:300px'>"></iframe>`);
  const { notes } = await shoot(tab, { fullPage: true });
  assert.match(notes.join(), /div#side \(400 px of its height\), a frame \(200 px of its height\)/);
});

test("an element taller than the viewport is whole, also in a zoomed tab", async () => {
  const tab = await world.open(
    `${flat("fff")}<div style="height:300px"></div>${block("tower", GREEN, "width:100px;height:1200px;margin:auto")}${block("chip", RED, "width:40px;height:20px")}`,
  );
  assertFilled(await shoot(tab, { selector: "#tower" }), GREEN, 100, 1200);
  const zoom = (factor) => world.host.inBackground(`chrome.tabs.setZoom(${factor})`);
  await zoom(1.5);
  try {
    await until("the tab is zoomed", async () => (await tab.eval("devicePixelRatio")) === 1.5);
    const tower = await shoot(tab, { selector: "#tower" });
    assert.deepEqual([tower.width, tower.height, tower.at(2, 2), tower.at(147, 1797)], [150, 1800, GREEN, GREEN]);
    assertFilled(await shoot(tab, { selector: "#chip" }), RED, 60, 30);
  } finally {
    await zoom(0);
  }
});

test("a hidden tab is pictured as it is now, and stays hidden", async () => {
  const hidden = await world.open(TALL);
  const shown = await world.open(flat(GREY));
  await until("the tab is hidden", () => hidden.eval("document.hidden"));
  await hidden.eval("head.style.background = '#00f'; changes = 0; document.onvisibilitychange = () => changes++");
  assert.equal((await shoot(hidden)).at(5, 5), BLUE);
  assertFilled(await shoot(hidden, { selector: "#middle" }), GREEN, 200, 80);
  assert.equal((await shoot(hidden, { fullPage: true })).at(5, 1990), BLUE);
  assert.deepEqual(await hidden.eval("[document.hidden, changes, scrollY]"), [true, 0, 0]);
  assert.equal((await shown.info()).active, true);
});

test(
  "switching tabs during a call never gives the other tab's pixels",
  chromiumOnly("Firefox pictures a tab, not its window"),
  async () => {
    const ours = await world.open(flat(GREEN));
    const other = await world.host.open(world.site.page(flat(RED), { host: "bank.example" }));
    await world.host.browser.activate(ours.targetId);
    await until("the tab shows", () => ours.eval("!document.hidden"));
    // The switch comes at the worst moment: after every check, just before the browser takes the picture.
    await world.host.inBackground(
      `{
    const capture = chrome.tabs.captureVisibleTab;
    chrome.tabs.captureVisibleTab = async (...args) => {
      chrome.tabs.captureVisibleTab = capture;
      const [bank] = await chrome.tabs.query({url: "*://bank.example/*"});
      await chrome.tabs.update(bank.id, {active: true});
      return capture(...args);
    }; 0 }`,
    );
    const shot = await shoot(ours);
    assert.equal((await other.info()).active, true);
    assert.deepEqual([shot.count(RED), shot.at(9, 9)], [0, GREEN]);
    await other.fails("not_allowed", "screenshot");
  },
);

test("a part that is marked to be ignored is in no picture, also from a frame, a shadow root or the top layer", async () => {
  const red = block("pin", RED, "width:50px;height:50px");
  const part = `<div data-tabwire-ignore>${red}</div>`;
  const tab =
    await world.open(`${flat(GREEN)}${part}<p data-tabwire-ignore style="display:contents"><b>${red.replaceAll("div", "button")}</b></p>
    <div data-tabwire-ignore><div id=tip popover>${red}</div></div><iframe src="${world.site.page(part)}"></iframe><div id=host></div>
    <script>tip.showPopover(); host.attachShadow({ mode: "closed" }).innerHTML = '${part}'</script>`);
  for (const input of [{}, { fullPage: true }]) {
    const shot = await shoot(tab, input);
    assert.deepEqual([shot.count(RED), shot.notes], [0, ["Parts marked data-tabwire-ignore are blanked: 5."]]);
  }
  assert.equal(await tab.eval("document.getAnimations().length + frames[0].document.getAnimations().length"), 0);
});

test("a marked part that appears as its pane is unrolled is blank too", async () => {
  const part = `<div data-tabwire-ignore>${block("pin", RED, "width:50px;height:50px")}</div>`;
  const tab = await world.open(`<body style="margin:0;height:100vh;overflow:hidden">
    <main id=pane style="height:100%;overflow:auto"><div id=slot style="height:2000px"></div></main><script>
    new ResizeObserver(() => pane.offsetHeight > 1500 && !slot.firstChild && (slot.innerHTML = '${part}')).observe(pane);
  </script>`);
  const shot = await shoot(tab, { fullPage: true });
  assert.deepEqual([await tab.eval("slot.children.length"), shot.count(RED)], [1, 0]);
});

test("frames that are not allowed are blank in every kind of picture, and only there", async () => {
  const secret = world.site.page(`<body style="margin:0">${block("pin", RED, "height:100px")}`, {
    host: "bank.example",
  });
  const frame = (url, style = "") => `<iframe src="${url}" style="border:0;${style}"></iframe>`;
  const allowed = world.site.page(`${flat(GREEN)}${frame(secret, "width:99px;height:99px")}`, { host: "127.0.0.1" });
  const tab =
    await world.open(`${flat("fff")}<div id=all>${frame(secret)}${frame(allowed)}${frame(secret, "filter:none!important")}
    <div id=host></div></div><div style="height:1200px"></div>${frame(secret)}
    <script>host.attachShadow({mode: "closed"}).innerHTML = '${frame(secret)}'</script>`);
  const observer = await world.host.browser.attach(tab.targetId);
  const redOnScreen = async () => decodePng((await observer.send("Page.captureScreenshot")).data).count(RED);
  const allRed = 3 * 300 * 100 + 99 * 99;
  await until("the frames are drawn", async () => (await redOnScreen()) >= allRed - 99 * 15);
  await tab.eval(
    "mutations = 0; new MutationObserver(() => mutations++).observe(document, {subtree: true, attributes: true, childList: true})",
  );
  const check = async (input) => {
    const shot = await shoot(tab, input);
    assert.deepEqual([shot.count(RED), shot.at(50, 50)], [0, GREY], JSON.stringify(input));
    assert.equal(shot.notes[0], "Frames that are not allowed are blanked: 5.");
    if (input.fullPage && !inFirefox) assert.match(shot.notes[1], /may be empty in this picture.*: \[\d+\]\.$/);
    else assert.deepEqual([shot.at(550, 50), shot.notes.length], [GREEN, 1], JSON.stringify(input));
  };
  for (const input of [{}, { selector: "#all" }, { fullPage: true }]) await check(input);
  await until("the frames are back", async () => (await redOnScreen()) >= allRed - 99 * 15);
  await observer.detach();
  await world.open("");
  await check({});
  assert.equal(await tab.eval("mutations"), 0);
});

test(
  "a full page names the frames that the browser may not draw, and their refs show them",
  chromiumOnly("Firefox draws every frame"),
  async () => {
    const frame = (colour, host, style = "") =>
      `<iframe src="${world.site.page(flat(colour), { host })}" style="border:0;display:block;${style}"></iframe>`;
    const tab = await world.open(`${flat("fff")}<div style="height:2000px"></div>${frame(BLUE, "localhost")}
    ${frame(GREEN, "127.0.0.1")}${frame(RED, "127.0.0.1", "display:none")}`);
    assert.deepEqual((await shoot(tab, { fullPage: true, part: 1 })).notes, []);
    const shot = await shoot(tab, { fullPage: true, part: 2 });
    assert.equal(shot.count(BLUE), 300 * 150);
    const [, ref] = shot.notes.join().match(/Take each by its ref: \[(\d+)\]\.$/);
    assertFilled(await shoot(tab, { ref: Number(ref) }), GREEN, 300, 150);
    await world.open("");
    assertFilled(await shoot(tab, { ref: Number(ref) }), GREEN, 300, 150);
  },
);

test("labels are drawn for the picture and taken away again", async () => {
  const tab = await world.open(`${flat("fff")}<button style="margin:50px">Pay</button>`);
  const plain = await shoot(tab);
  const html = await tab.eval("document.documentElement.outerHTML");
  const labelled = await shoot(tab, { labels: true });
  // Quick shots go through the debugger, whose bar changes the height, so only what is not white is compared.
  const ink = ({ width, height, count }) => width * height - count("ffffff");
  assert.ok(ink(labelled) > ink(plain) + 50);
  assert.equal(ink(await shoot(tab)), ink(plain));
  assert.equal(await tab.eval("document.documentElement.outerHTML"), html);
});

test("a header over an element is named, and a control that its pane hides gets no label", async () => {
  const tab = await world.open(`${flat("fff")}${block("bar", GREY, "position:fixed;top:0;width:100%;height:60px")}
    ${block("card", "ffffff", "height:100px")}
    <div style="height:20px;overflow:hidden"><button style="margin-top:100px">Away</button></div>`);
  assert.match((await shoot(tab, { selector: "#card" })).notes.join(), /covered by div#bar/);
  assert.equal((await tab.call("snapshot")).elements.length, 1);
  assert.equal((await shoot(tab, { labels: true, fullPage: true })).count("d6006e"), 0);
});

test("MCP shows an image, and files keep the full size", async () => {
  await world.open(TALL);
  const { user } = world;
  const mcp = await user.mcp();
  const { content } = await mcp.callTool({ name: "screenshot", arguments: { fullPage: true, timeoutMs: 30_000 } });
  assert.match(content[0].text, /part=1 \(up to 3\)/);
  assert.deepEqual([content[1].mimeType, decodePng(content[1].data).height], ["image/png", 1999]);
  const saved = await mcp.callTool({
    name: "screenshot",
    arguments: { fullPage: true, saveTo: "shots/all.png", timeoutMs: 30_000 },
  });
  assert.equal(saved.content.length, 1);
  assert.equal(decodePng(fs.readFileSync(join(user.project, "shots/all.png"))).height, 5000);

  const { path, data } = await user.json("screenshot", "--save-to", "view.JPG");
  assert.deepEqual([data, fs.readFileSync(path).toString("hex", 0, 2)], [undefined, "ffd8"]);
  const [, named] = (await user.run("screenshot")).match(/^Saved \d+×\d+ px to (.*\.png)$/m);
  assert.equal(decodePng(fs.readFileSync(named)).at(5, 5), RED);
  assert.match((await user.cli(["screenshot", "--save-to", "main.go"])).stderr, /PNG or JPEG/);
});

test("what cannot be pictured is an error that says why", async () => {
  const tab = await world.open("<p hidden id=gone>a</p><p>b</p>");
  assert.match((await tab.fails("not_actionable", "screenshot", { selector: "#gone" })).message, /nothing of .* shows/);
  assert.match(
    (await tab.fails("not_actionable", "screenshot", { selector: "#absent" })).message,
    /no element matches/,
  );
  await tab.fails("invalid_input", "screenshot", { selector: "p" });
  await tab.fails("invalid_input", "screenshot", { selector: "#gone", fullPage: true });
  await tab.fails("stale_ref", "screenshot", { ref: 99_999 });
});
