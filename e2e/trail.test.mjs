// The trail, made by input that is not Tabwire's. A trail is right if a replay of it brings a page to the same state.
import assert from "node:assert/strict";
import { test } from "node:test";
import { check, click, fill, onBothPaths, press, select, type } from "./fixtures/act.mjs";
import { clickAt } from "./fixtures/hands.mjs";
import { NOTING, Person, replays, stepsOf } from "./fixtures/trail.mjs";
import { chromiumOnly, inFirefox, needsDebugger, until, useWorld } from "./harness/index.mjs";

const world = useWorld();

async function visit(html, options) {
  const tab = await world.open(NOTING + html, options);
  return [tab, await Person.at(tab)];
}

const button = (name, more) => ({ action: "click", role: "button", name, ...more });
const filled = (name, text) => ({ action: "fill", role: "textbox", name, text });
const typed = (name, text) => ({ ...filled(name, text), typed: true });
const secret = (number) => `\${REPRO_SECRET_${number}}`;
const symptomsOf = (tab, count) =>
  until(`${count} symptoms came`, async () => {
    const { symptoms } = (await tab.call("trail")).trail;
    return symptoms.length >= count && symptoms;
  });

const FORM = `<form onsubmit="note(String(new URLSearchParams(new FormData(this)))); return false">
  <label>Name <input name=who></label> <label>Notes <textarea name=notes></textarea></label>
  <label id=gift><input type=checkbox name=gift hidden> Gift</label>
  <select name=size aria-label=Size><option>Small<option selected>Large</select>
  <button id=save>Save</button></form>`;

test("typing is one fill, a label's click one check, and Enter no click as well", async () => {
  const [tab, user] = await visit(FORM);
  const { trail } = await tab.call("trail");
  assert.deepEqual([trail.steps, trail.symptoms], [[], []]);
  await user.type("[name=who]", "Ada");
  await user.press("Tab", "a", "Enter", "b");
  await user.click("#gift");
  await user.session.eval("document.forms[0].size.focus()");
  await user.press("ArrowUp");
  await user.click("#save");
  await user.press("Enter");
  assert.deepEqual(await replays(tab), [
    typed("Name", "Ada"),
    typed("Notes", "a\nb"),
    { action: "check", role: "checkbox", name: "Gift", checked: true },
    { action: "select", role: "combobox", name: "Size", options: ["Small"] },
    button("Save"),
    { action: "press", role: "button", name: "Save", key: "Enter" },
  ]);
});

test("what the page dispatches is no step, and a name is the one from before the click", async () => {
  const [tab, user] = await visit(`<input id=field><input type=checkbox id=box><button id=other>Other</button>
    <button id=go onclick="this.textContent = 'Stop'; other.click(); box.click(); field.value = 'x';
      field.dispatchEvent(new Event('input', { bubbles: true }));
      field.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }))">Start</button>`);
  await user.click("#go");
  assert.deepEqual(await stepsOf(tab), [button("Start")]);
});

test("a field that the page uses again for another question goes by its new name", async () => {
  const [tab, user] = await visit(`<form onsubmit="note(field.value); field.value = '';
    field.ariaLabel = ['City', 'Street', 'Done'][did.length - 1]; return false">
    <input id=field aria-label=Country><button>Next</button></form>`);
  await user.type("input", "Peru");
  await user.press("Enter", ..."Lima");
  await user.click("button");
  await user.type("input", "Sol");
  const fills = (await replays(tab)).filter(({ action }) => action === "fill");
  assert.deepEqual(fills, [typed("Country", "Peru"), typed("City", "Lima"), typed("Street", "Sol")]);
});

test("targets are narrowed until unique, and never by a generated id or class", async () => {
  const rows = Array.from({ length: 120 }, (_, i) => `<tr><td>Item ${i}<td><button id=":r${i}:">Delete</button>`);
  const cards = ["Tea", "Milk"].map((name) => `<div class=css-1x9f2k><h3>${name}</h3><button>Buy</button></div>`);
  const [tab, user] = await visit(`<script>onclick = ({ target }) => {
      const box = target.closest("tr, div, nav, p");
      note(target.dataset.is ?? box.textContent); if (box.matches("tr")) box.remove() }</script>
    <nav aria-label=Top><a href=#>Help</a></nav><nav aria-label=Side><button data-is=side>Buy</button></nav>${cards.join("")}
    <p><button data-testid=close data-is=close class=sc-bdVaJa><svg width=9 height=9></svg></button>
      <button data-is=one>Same</button><button data-is=two>Same</button> <span>Plain</span></p>
    <table>${rows.join("")}</table>`);
  await user.click("tr:nth-child(2) button", "[data-is=side]", "div + div button", "[data-is=close]");
  await user.click("[data-is=two]", "span", "tr:nth-child(3) button");
  const steps = await replays(tab);
  assert.deepEqual(steps.slice(1, 4), [
    button("Buy", { within: [{ role: "navigation", name: "Side" }] }),
    button("Buy", { within: [{ selector: "div:has(> button)", text: "Milk" }] }),
    { action: "click", selector: '[data-testid="close"]' },
  ]);
  assert.deepEqual(steps[0].within, [{ role: "row", text: "Item 1Delete" }]);
  assert.deepEqual([steps[4].nth, steps[5].name], [2, "Plain"]);
  assert.doesNotMatch(JSON.stringify(steps), /:r\d|css-|sc-/);
});

test("steps in frames and shadow roots, open or closed", async () => {
  // BiDi's pointer does not enter a frame of another site.
  const host = inFirefox ? "localhost" : "127.0.0.1";
  const inner = (where) =>
    `${NOTING}<body style="margin:0"><button style="width:200px;height:60px" onclick="note('${where}')">Pay</button>`;
  const [tab, user] = await visit(`<button onclick="note('top')">Pay</button>
    <iframe title=Near src="${world.site.page(inner("near"))}" height=60 width=200></iframe>
    <iframe name=far src="${world.site.page(inner("far"), { host })}" height=60 width=200></iframe>
    <x-box style="display:inline-block"></x-box><script>
      document.querySelector("x-box").attachShadow({ mode: "closed" }).innerHTML =
        '<input aria-label=Coupon oninput="top.coupon = this.value">'</script>`);
  const clicks = async (what, count) => {
    await user.click(what);
    await until("the page has the click", async () => (await tab.outside("did.length")) === count);
  };
  await clicks("[title=Near]", 1);
  await clicks("[name=far]", 2);
  await clicks("button", 3);
  await user.type("x-box", "hi");
  assert.deepEqual(await replays(tab, { state: "[did, coupon]" }), [
    button("Pay", { within: [{ selector: 'iframe[title="Near"]', frame: true }] }),
    button("Pay", { within: [{ selector: 'iframe[name="far"]', frame: true }] }),
    button("Pay", { within: [{ selector: "body" }] }),
    typed("Coupon", "hi"),
  ]);
});

test("double clicks, keys of widgets, and dialogs with their answers", async () => {
  const [tab, user] = await visit(`<p ondblclick="note('twice')">Title</p>
    <input role=combobox aria-label=City onkeydown="event.key.length > 1 && note(event.key)">
    <button onclick="note(confirm('Sure?'))">Erase</button>`);
  await user.session.send("Page.enable");
  user.session.on("Page.javascriptDialogOpening", () =>
    user.session.send("Page.handleJavaScriptDialog", { accept: true }),
  );
  await user.doubleClick("p");
  await user.type("input", "Ro");
  await user.press("ArrowRight", "ArrowUp", "Escape");
  await user.click("button");
  await until("the dialog is answered", async () => (await stepsOf(tab)).at(-1).action === "dialog");
  const steps = await replays(tab, { state: "did.filter((what) => what !== 'ArrowRight')" });
  assert.deepEqual(
    steps.map(({ action, count, key, text, accept }) => [action, count ?? key ?? text ?? accept].join(" ").trim()),
    ["click 2", "click", "fill Ro", "press ArrowUp", "press Escape", "click", "dialog true"],
  );
});

test("a hover or a scroll is a step only where a later one needs it", async () => {
  const [tab, user] = await visit(`<style>li ul { display: none } li:hover ul { display: block }</style>
    <p id=idle>Nothing here</p>
    <div id=script onmouseenter="this.insertAdjacentHTML('beforeend', '<button onclick=note(1)>Edit</button>')"><span>Row</span></div>
    <div id=list style="height:100px;overflow:auto"><div style="height:3000px;position:relative"></div></div>
    <ul><li><span>File</span><ul><li><button id=open onclick=note(2)>Open</button></ul></ul>
    <script>(list.onscroll = () => { const row = Math.round(list.scrollTop / 30) + 1;
      list.firstChild.innerHTML = '<button style="position:absolute;top:' + row * 30 + 'px" onclick=note(' + row + ')>Line ' + row + '</button>' })()</script>`);
  await user.hover("#idle");
  await user.hover("#script span");
  await user.click("#script button");
  await user.mouse("mouseWheel", await user.pointOf("#list"), { deltaX: 0, deltaY: 600 });
  await until("the list has scrolled", () => tab.outside("list.textContent === 'Line 21'"));
  await user.click("#list button");
  await user.hover("li span");
  await user.click("#open");
  const steps = await stepsOf(tab);
  assert.deepEqual(
    steps.map(({ action, name, pixels }) => `${action} ${name ?? pixels}`),
    ["hover Row", "click Edit", "scroll 600", "click Line 21", "hover File", "click Open"],
  );
  // A synthetic pointer does not match :hover.
  if (!inFirefox) await replays(tab);
});

test("a hover that brings an error is a step", async () => {
  const [tab, user] = await visit(`<p onmouseenter="null.tip">Price</p>`);
  await user.hover("p");
  assert.equal((await symptomsOf(tab, 1))[0].step, 1);
  assert.deepEqual(await stepsOf(tab), [{ action: "hover", name: "Price" }]);
});

test("drags", chromiumOnly("BiDi's pointer starts no HTML drag"), async () => {
  const [tab, user] = await visit(`<div id=card draggable=true>Card</div>
    <div data-testid=done style="height:80px" ondragover="return false" ondrop="note('dropped')"></div>
    <canvas onpointerdown="from = event.y" onpointerup="note(event.y - from)"></canvas>`);
  await user.drag("#card", "[data-testid=done]");
  await user.drag("canvas", "canvas", 40);
  const [carried, drawn] = await replays(tab);
  assert.deepEqual([carried.name, carried.to.selector, drawn.to], ["Card", '[data-testid="done"]', { dy: 40 }]);
});

const PHONE = `<meta name=viewport content="width=device-width">`;

test("taps are clicks and checks, and a swipe that scrolls is a scroll", needsDebugger, async () => {
  const [tab, user] = await visit(`${PHONE + FORM}<p ondblclick="note('twice')">Title</p>
    <div id=list style="height:300px;overflow:auto"><div style="height:3000px"></div></div>
    <script>list.onscroll = () => list.scrollTop > 20 && !self.more &&
      list.firstChild.insertAdjacentHTML("beforeend", "<button id=more style='position:sticky;top:0' onclick=note(1)>More</button>")</script>`);
  await user.holdPhone();
  await user.touch("#gift");
  await until("it is checked", () => tab.outside("document.forms[0].gift.checked"));
  await user.touch("#save");
  await until("it is saved", () => tab.outside("did.length === 1"));
  await user.touch("p");
  await user.touch("p");
  await until("it is tapped twice", () => tab.outside("did.length === 2"));
  await user.touch("#list", { dy: -100 });
  await until("the list rests", () =>
    tab.outside("[self.was, (was = list.scrollTop)].reduce((a, b) => a === b && b > 0)"),
  );
  await user.touch("#more");
  await until("there is more", () => tab.outside("did.length === 3"));
  assert.deepEqual(
    (await stepsOf(tab)).map(({ action, name, direction, count }) =>
      [action, name ?? direction, count].join(" ").trim(),
    ),
    ["check Gift", "click Save", "click Title 2", "scroll down", "click More"],
  );
  const { emulate } = (await tab.call("trail")).trail;
  const open = async (url) => {
    const phone = await world.host.open(url);
    await phone.call("emulate", emulate);
    return phone;
  };
  await replays(tab, { open });
});

test("a swipe that changes the page, or brings an error, is a gap", needsDebugger, async () => {
  for (const handler of ["this.textContent = 'Slide 2'", "null.slide"]) {
    const [tab, user] = await visit(
      `${PHONE}<p style="height:99px" ontouchend="self.lifted = true; ${handler}">Slide 1</p>`,
    );
    await user.holdPhone();
    await user.touch("p", { dx: -100 });
    await until("the finger is lifted", () => tab.outside("self.lifted"));
    assert.match(String((await tab.call("trail")).trail.gaps), /swipe/);
  }
});

test("secrets are references, wherever they are typed or shown", async () => {
  await world.user.run("config", "set", "redact.patterns", "ACME-\\d+");
  const url = world.site.page(`${NOTING}<input type=password id=word aria-label=Word>
    <button id=show onclick="word.type = 'text'">Show</button>
    <input id=card autocomplete=cc-number aria-label=Number><input id=memo aria-label=Memo><input id=plain aria-label=Plain>
    <button id=copy onclick="note('copied')">Copy ACME-77</button>
    <div data-tabwire-ignore><input id=hidden></div><p>Page</p><dl><dt>Password<dd>opensesame</dl>`);
  const tab = await world.host.open(`${url}?access_token=s3cr3tvalue99&tab=2`);
  const user = await Person.at(tab);
  await user.type("#word", "hunter");
  await user.click("#show");
  await user.type("#word", "two");
  await user.type("#card", "4242");
  await user.type("#memo", "see ACME-123");
  await user.type("#plain", "huntertwo");
  await user.click("dd", "#copy");
  await user.type("#hidden", "private");
  await user.type("p", "misaimed");
  const { trail, gaps } = await tab.call("trail");
  assert.equal(trail.url, `${url}?access_token=${secret(1)}&tab=2`);
  assert.deepEqual(
    trail.steps.flatMap(({ text }) => text ?? []),
    [2, 3, 4, 5, 6].map(secret),
  );
  assert.deepEqual(trail.steps.at(-2), { action: "click", selector: "#copy" });
  assert.doesNotMatch(JSON.stringify([trail, gaps]), /hunter|sesame|4242|ACME|private|s3cr3t|"key"/);
  assert.match(gaps.join("\n"), /agents are not shown[\s\S]*outside any field/);
});

test("the trail goes on across what a step led to, and outlasts a reload until the next step", async () => {
  world.site.file(
    "/orders/1234/edit",
    "text/html",
    `${NOTING}<button onclick="history.pushState(0, '', '/done'); note('b')">Finish</button>`,
  );
  world.site.file("/done", "text/html", `${NOTING}<button>Again</button>`);
  const [tab, user] = await visit(`<a href=/orders/1234/edit onclick="note('a')">Order</a>`);
  const start = (await tab.info()).url;
  await user.click("a");
  await tab.loaded(tab.pageId);
  assert.deepEqual(await stepsOf(tab), [{ action: "click", role: "link", name: "Order" }]);
  await user.click("button");
  const steps = await replays(tab);
  assert.deepEqual(steps.slice(1), [{ action: "wait", url: "/edit" }, button("Finish")]);

  await world.host.browser.activate(tab.targetId);
  await tab.leave("location.reload()");
  const earlier = await tab.call("trail");
  assert.deepEqual([earlier.trail.url, earlier.trail.steps], [start, steps]);
  assert.match(earlier.gaps[0], /before the tab's last load/);
  await user.click("button");
  const { trail, gaps } = await tab.call("trail");
  assert.deepEqual([trail.url, trail.steps, gaps], [world.site.url("/done"), [button("Again")], undefined]);

  const elsewhere = world.site.page("<button>There</button>");
  await user.session.send("Page.navigate", { url: elsewhere });
  await tab.loaded(tab.pageId);
  assert.deepEqual((await tab.call("trail")).trail, { version: 1, url: elsewhere, steps: [], symptoms: [] });
  await user.click("button");
  await tab.call("navigate", { action: "goto", url: start });
  assert.deepEqual((await tab.call("trail")).trail, { version: 1, url: start, steps: [], symptoms: [] });
});

test("symptoms come once each, after their step, and outlast a flood", async () => {
  const [tab, user] = await visit(`<script>console.error("at the load")</script>
    <button id=now onclick="console.error('order ' + Math.random() + ' failed'); console.warn('no symptom')">Now</button>
    <button id=later onclick="setTimeout(crash, 300)">Later</button><script>function crash() {
      throw new Error("too late") }</script>`);
  await user.click("#now", "#later", "#now");
  const [load, now, later] = await symptomsOf(tab, 3);
  assert.deepEqual([load.step, now.step, later.step >= 2, later.kind], [undefined, 1, true, "exception"]);
  assert.match(later.source, /^\/p\d+:7$/);
  assert.ok(later.afterMs >= 290, `${later.afterMs}`);
  await tab.outside(`for (let i = 0; i < 5000; i++) console.error("flood " + i)`);
  assert.deepEqual((await symptomsOf(tab, 4)).slice(0, -1), [load, now, later]);
});

test("emulation and mocks are those that were in force", needsDebugger, async () => {
  const [tab, user] = await visit(`<button onclick="fetch('/cart').then((r) => r.json()).then(note)">Load</button>`);
  await tab.call("emulate", { colorScheme: "dark", shown: true });
  await tab.call("mock", { match: "/cart", body: '{"total":3}', times: 1 });
  await user.click("button");
  await until("the mock has answered", () => tab.outside("did.length"));
  await tab.call("emulate", { reset: true });
  const { trail, gaps } = await tab.call("trail");
  assert.deepEqual([trail.emulate, gaps], [{ colorScheme: "dark" }, undefined]);
  assert.deepEqual(trail.mocks, [{ match: "/cart", status: 200, times: 1, body: '{"total":3}' }]);
});

test("clear, the setting and a denial erase it, and what it cannot hold is a gap", async (t) => {
  const [tab, user] = await visit("<button>Go</button>", { host: "erased.localhost" });
  const origin = world.site.url("", "erased.localhost");
  const point = await user.pointOf("button");
  const erasedBy = async (erase, gap) => {
    await clickAt(user.session, point);
    assert.equal((await stepsOf(tab)).length, 1);
    await erase();
    const { trail, gaps } = await tab.call("trail");
    assert.deepEqual(trail.steps, []);
    assert.match(gaps[0], gap);
    await tab.leave("location.reload()");
  };
  await erasedBy(() => tab.call("clear"), /was cleared/);
  t.after(() => world.user.run("config", "set", "trail", "true"));
  await erasedBy(async () => {
    await world.user.run("config", "set", "trail", "false");
    assert.match((await tab.fails("unsupported", "trail")).hint, /config set trail true/);
    await clickAt(user.session, point);
    await world.user.run("config", "set", "trail", "true");
  }, /began after the page had loaded/);
  await erasedBy(async () => {
    await world.user.run("deny", origin);
    await tab.fails("not_allowed", "trail");
    await clickAt(user.session, point);
    await world.user.run("deny", "--remove", origin);
  }, /began after the page had loaded/);
  await clickAt(user.session, point);
  await tab.eval("1");
  await tab.call("storage", { action: "set", kind: "local", name: "a", value: "b" });
  assert.match(
    (await tab.call("trail")).gaps.join("\n"),
    /^after step 1, an agent ran eval.*\nafter step 1, .*storage$/,
  );
});

test("after a restart of the host, it says that it began late", async () => {
  const [tab, user] = await visit("<button id=a>Before</button><button id=b>After</button>");
  await user.click("#a");
  await stepsOf(tab);
  const { pid } = await world.host.call("status");
  process.kill(pid, "SIGKILL");
  await world.host.connected(pid);
  await user.click("#b");
  const { trail, gaps } = await tab.call("trail");
  assert.deepEqual(trail.steps, [button("After")]);
  assert.match(gaps[0], /restarted/);
});

onBothPaths(world, ({ act, refused }) => {
  test("an agent's steps are kept once each, with lasting targets", async () => {
    const tab =
      await world.open(`${NOTING + FORM}<p contenteditable aria-label=Body></p><h1 onclick="note('title')">Title</h1>
      <button id=ask onclick="note(prompt('Password?')); note(prompt('Name?'))">Ask</button>`);
    const [{ ref }] = (await tab.call("snapshot", { selector: "#save" })).elements;
    const { x, y } = await tab.outside("document.querySelector('h1').getBoundingClientRect().toJSON()");
    const answer = (text) => ({ action: "dialog", accept: true, text });
    await act(
      tab,
      fill("[name=who]", "A"),
      type("[name=who]", "da"),
      press("Enter"),
      check("#gift"),
      select("select", "Small"),
    );
    await act(
      tab,
      fill("p", "rich"),
      { action: "hover", ref },
      { action: "click", ref },
      { action: "click", x: x + 5, y: y + 5 },
    );
    await act(tab, click("#ask"), answer("hunter2"), answer("Ada"));
    assert.deepEqual(
      await replays(tab, { state: "[did, document.querySelector('p').textContent]", secrets: ["hunter2"] }),
      [
        filled("Name", "Ada"),
        { action: "press", role: "textbox", name: "Name", key: "Enter" },
        { action: "check", role: "checkbox", name: "Gift", checked: true },
        { action: "select", role: "combobox", name: "Size", options: ["Small"] },
        filled("Body", "rich"),
        { action: "hover", role: "button", name: "Save" },
        button("Save"),
        { action: "click", name: "Title" },
        button("Ask"),
        answer(secret(1)),
        answer("Ada"),
      ],
    );
    const lost = await refused(
      "not_actionable",
      tab,
      button("Save", { within: [{ role: "row", text: "Tea" }], timeoutMs: 100 }),
    );
    assert.match(lost.message, /nothing matches button "Save" in row with "Tea"/);
  });
});
