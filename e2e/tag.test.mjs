import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { bundle } from "./fixtures/bundle.mjs";
import { begin, COUNTER, leaveBetweenClicks, leaveQueuedEval, leaveWhileTyping } from "./fixtures/callers.mjs";
import { clickAt, keepPicture, pressKey, SHIFT } from "./fixtures/hands.mjs";
import { assertNamesAreHarmless } from "./fixtures/names.mjs";
import { setPaused } from "./fixtures/panel.mjs";
import { CONNECT, serveSockets } from "./fixtures/sockets.mjs";
import { Connection } from "./harness/connection.mjs";
import { chromiumOnly, root, Site, User, until } from "./harness/index.mjs";
import { done, gate, inTurn, Model } from "./harness/model.mjs";
import { startServe } from "./harness/serve.mjs";

let user, site, serve, model, browser, tag, host;

before(async () => {
  user = new User();
  site = await Site.start();
  [serve, { browser }] = await Promise.all([startServe(user), user.startBrowser({ loadExtension: false })]);
  model = await Model.startFor(user);
  tag = (await user.run("snippet")).trim();
  host = new Connection(browser);
  host.socket = join(user.home, "run", "tag.sock");
  // Until a page has connected, there is no socket to ask.
  host.pages = async () => (fs.existsSync(host.socket) ? (await host.call("pages")).pages : []);
});
afterEach(() => host.closeTabs());
after(async () => {
  await serve?.stop();
  model?.stop();
  site?.stop();
  await user?.stop();
});

const withDevTools = chromiumOnly("the test drives the page through the DevTools protocol");
const page = (html, options) => site.page(`${tag}${html}`, options);
const open = (html, options) => host.open(page(html, options));
const act = (tab, ...steps) => tab.call("act", { steps });
const errorOf = async (...args) => JSON.parse((await user.cli([...args, "--json"])).stdout).error;

test("a page with the tag is listed, and answers eval, logs, network, snapshot, act and clear", async () => {
  assert.equal((await errorOf("pages")).code, "no_browser");
  site.file("/api", "application/json", '{"price":7}', { headers: { "x-shop": "open" } });
  // Plain HTTP on a name other than localhost is no secure context, like a development server seen from a phone.
  const tab = await open(
    `<title>Shop</title><script>
console.log("booted");
fetch("/api", { method: "POST", headers: { authorization: "Bearer hunter2hunter2" }, body: "two" });
async function pay() { await fetch("/missing"); out.textContent = "Paid by " + who.value; null.boom; }
</script><input id=who aria-label=Name><button onclick="pay()">Pay</button><p id=out></p><div id=box></div>
<script>box.attachShadow({ mode: "closed" }).innerHTML = "<button>Inner</button>"</script><img src="/gone.png">`,
    { host: "shop.test" },
  );
  const [listed, ...others] = (await user.json("pages")).pages;
  assert.deepEqual([listed.title, listed.active, listed.browser, others], ["Shop", true, "script tag", []]);
  assert.deepEqual((await user.json("eval", "[isSecureContext, 6 * 7]")).value, [false, 42]);
  await tab.fails("timeout", "eval", { code: "while (true);", timeoutMs: 100 });

  const { entries, capture } = await tab.call("logs");
  // The browser fetches the image while it waits for the tag, so either may come first.
  const [booted, failed] = ["console", "network"].map((wanted) => entries.find(({ kind }) => kind === wanted));
  assert.deepEqual([booted.text, booted.source.line, capture.gaps], ["booted", 2, []]);
  assert.match(failed.text, /gone\.png/);

  const { elements } = await tab.call("snapshot");
  assert.deepEqual(
    elements.map(({ name }) => name),
    ["Name", "Pay", "Inner"],
  );
  const acted = await act(
    tab,
    { action: "fill", ref: elements[0].ref, text: "Ada" },
    { action: "click", ref: elements[1].ref },
  );
  assert.deepEqual([acted.done, acted.input, acted.requests.map(({ status }) => status)], [2, "synthetic", [404]]);
  assert.match(acted.changes, /Paid by Ada/);
  assert.match(acted.logs.at(-1).text, /boom/);
  assert.doesNotMatch(JSON.stringify(acted.logs), /tabwire\.js/);

  await tab.eval(
    `const x = new XMLHttpRequest(); x.open("GET", "/api"); x.send(); await new Promise((r) => (x.onloadend = r))`,
  );
  const { requests, capture: seen } = await tab.call("network");
  assert.match(seen.gaps.join("\n"), /^a script tag sees .*$/);
  assert.deepEqual(
    requests.map(({ type, method, url, status, via }) => [type, method, new URL(url).pathname, status, via]).sort(),
    [
      ["fetch", "GET", "/missing", 404, undefined],
      ["fetch", "POST", "/api", 200, undefined],
      ["image", "GET", "/gone.png", 404, undefined],
      ["xhr", "GET", "/api", 200, undefined],
    ],
  );
  const { request } = await tab.call("network", { id: requests.find(({ method }) => method === "POST").id });
  assert.deepEqual([request.requestBody, request.responseBody], ["two", '{"price":7}']);
  assert.equal(request.responseHeaders["x-shop"], "open");
  assert.doesNotMatch(request.requestHeaders.authorization, /hunter2/);

  assert.ok((await tab.call("clear")).cleared >= 4);
  await tab.eval(`document.title = "Cart"; history.pushState(null, "", "/cart")`);
  assert.deepEqual(await tab.texts(), [`Navigated to ${site.url("/cart", "shop.test")}`]);
  assert.equal((await tab.info()).title, "Cart");

  const beyond = {
    screenshot: {},
    inspect: {},
    navigate: { action: "reload" },
    act: { steps: [{ action: "reload" }] },
    logs: { history: true },
    eval: { code: "1", frame: 1 },
  };
  for (const [operation, input] of Object.entries(beyond)) {
    assert.match((await tab.fails("unsupported", operation, input)).message, /extension|script tag/);
  }
  const onPhone = { code: "1", with: { emulate: { device: "iPhone 16" } } };
  assert.match((await tab.fails("unsupported", "eval", onPhone)).message, /nothing was done: emulate needs/);
  assert.equal(
    await tab.outside(`document.querySelector("tabwire-overlay")`),
    null,
    "tasks are off, so there is no panel",
  );
});

test("a profile gives the renders, and names what takes the debugger", async () => {
  site.file("/counter.js", "text/javascript", bundle(new URL("fixtures/tag-counter.jsx", import.meta.url)));
  const tab = await open("<div id=root></div><script src=/counter.js></script>");
  const { profile } = await tab.call("act", { steps: [{ action: "click", selector: "button" }], profile: true });
  assert.deepEqual(profile.renders, [{ name: "Counter", count: 1, why: "state: count" }]);
  assert.match(profile.missing.join(), /^functions, layout and style: /);
});

test("the key and the token each open their own door only", async () => {
  const { key } = await user.json("snippet");
  for (const [method, path] of [
    ["POST", "/v1/pages"],
    ["GET", "/api/sessions"],
    ["POST", "/mcp"],
  ]) {
    assert.equal((await fetch(serve.url + path, { method, headers: { authorization: `Bearer ${key}` } })).status, 401);
  }
  const tab = await open("");
  const closing = `new Promise((resolve) => {
    new WebSocket("ws://127.0.0.1:${serve.port}/tag/ws", ["tabwire-tag", "key.${serve.token}"]).onclose = ({ reason }) => resolve(reason);
  })`;
  assert.match(await tab.outside(closing), /key is wrong/);
});

test("entries point at the original source, and fetching its map leaves no request", async () => {
  site.file(
    "/app.js.map",
    "application/json",
    JSON.stringify({ version: 3, sources: ["app.ts"], names: [], mappings: "AAIA" }),
  );
  site.file("/app.js", "text/javascript", `console.error("mapped")\n//# sourceMappingURL=app.js.map`);
  const tab = await open(`<script src="/app.js"></script>`);
  await until("the entry is mapped", async () => (await tab.entries())[0].source.line === 5);
  assert.deepEqual((await tab.call("network", { type: "fetch" })).requests, []);
});

test("steps go on in the next document, and a tab keeps its id and its numbers", async () => {
  const second = page(`<script>console.log("second")</script><input aria-label=Note>`);
  const tab = await open(`<script>console.log("first")</script><a href="${second}">Next</a>`);
  const [link] = (await tab.call("snapshot")).elements;
  const acted = await act(tab, { action: "click", ref: link.ref }, { action: "fill", selector: "input", text: "hi" });
  assert.deepEqual([acted.done, acted.navigated, acted.url, acted.tabId], [2, true, second, tab.tabId]);
  assert.equal(await tab.eval(`document.querySelector("input").value`), "hi");
  assert.ok((await tab.call("snapshot")).elements[0].ref > link.ref);
  const gone = await tab.fails("page_gone", "eval", { pageId: tab.pageId, code: "1" });
  assert.equal(gone.details.successor, acted.pageId);
  assert.deepEqual(await tab.texts({ pageId: tab.pageId }), ["first"]);

  await tab.leave("location.reload()");
  const { entries, capture } = await tab.call("logs");
  assert.deepEqual(
    [entries.map(({ seq, text }) => `${seq} ${text}`), capture.gaps],
    [["1 first", "2 second", "3 second"], []],
  );
  await tab.leave("history.back()");
  await tab.eval(`console.log("back")`);
  assert.equal((await tab.texts({ since: 3 })).at(-1), "back");

  // A popup starts with a copy of its opener's sessionStorage.
  await tab.outside(`void (window.popup = open("${second}"))`);
  const popup = await until("the popup is listed", async () => (await host.pages()).find(({ url }) => url === second));
  assert.notEqual(popup.tabId, tab.tabId);
  assert.deepEqual((await host.call("logs", { pageId: popup.tabId })).capture.gaps, []);
  await tab.eval("popup.close()");
});

test("act takes names and points, serves a button's file input, and reports a download", async () => {
  await browser.saveDownloadsIn(user.project);
  const tab = await open(`<button id=pick>Attach</button> <a href="data:text/plain,hi" download=hi.txt>Save</a>
    <script>onpointermove = ({ clientX }) => (at = clientX);
      pick.onclick = () => Object.assign(document.createElement("input"),
        { type: "file", onchange: ({ target }) => (got = target.files[0].name) }).click()</script>`);
  const { downloads } = await act(
    tab,
    { action: "upload", role: "button", files: [{ name: "a.txt" }] },
    { action: "click", name: "Save" },
    { action: "hover", x: 200, y: 100 },
  );
  assert.deepEqual(downloads, [{ filename: "hi.txt", url: "data:text/plain,…", bytes: 0, state: "requested" }]);
  assert.deepEqual(await tab.eval("[got, at]"), ["a.txt", 200]);
});

test("input waits for a slow page, and not for a download", chromiumOnly("Firefox hangs up at once"), async () => {
  // The tag's 5 s pass quickly, and the next page arrives once they have passed twice.
  const hurry = `<script>const later = setTimeout;
window.setTimeout = (run, ms) => ms === 5000 ? later(() => (run(), fetch("/passed")), 50) : later(run, ms)</script>`;
  site.route("/slow", async (_, response) => {
    await until("the tag has waited", () => site.requests.filter((line) => line === "GET /passed").length >= 2);
    response.writeHead(200, { "content-type": "text/html" }).end(`${tag}<input>`);
  });
  site.route("/nothing", (_, response) => response.writeHead(204).end());
  const tab = await host.open(
    site.page(`${hurry}${tag}<a id=slow href=/slow>1</a><a id=no href=/nothing>2</a><input>`),
  );
  const fill = { action: "fill", selector: "input", text: "hi" };
  const stay = { action: "click", selector: "#no" };
  assert.match((await act(tab, stay)).notes.join(), /^Step 1: the tab began to leave/);
  assert.equal((await act(tab, stay, { action: "wait", selector: "input" }, fill)).done, 3);

  site.requests.length = 0;
  const acted = await act(tab, { action: "click", selector: "#slow" }, fill);
  assert.deepEqual([acted.done, acted.url], [2, site.url("/slow")]);
  assert.equal(await tab.eval(`document.querySelector("input").value`), "hi");
});

test("nothing starts once its caller has gone", async () => {
  const tab = await open(COUNTER);
  await leaveBetweenClicks(site, tab, (input) => begin(tab, "act", input));
  await leaveQueuedEval(site, tab);
  await leaveWhileTyping(site, open);
});

test("no step starts once the page's link has dropped", async () => {
  const spy =
    "<script>WebSocket = class extends WebSocket { constructor(...args) { window.link = super(...args) } }</script>";
  const tab = await host.open(site.page(spy + tag + COUNTER));
  await leaveBetweenClicks(site, tab, (input) => {
    const answer = host.fails("outcome_unknown", "act", input);
    return () => tab.outside("link.close()").then(() => answer);
  });
});

test("names that hide the members of a form or of the document change nothing", () => assertNamesAreHarmless(open));

test("a frame with the tag is a page, which draws no calls from the one around it", async () => {
  const inner = page("<title>Inner</title>");
  const tab = await open("<title>Outer</title>");
  await tab.eval(`document.body.innerHTML = '<iframe src="${inner}"></iframe>'`);
  const frame = await until("the frame is listed", async () => (await host.pages()).find(({ url }) => url === inner));
  assert.equal((await user.json("eval", "document.title")).value, "Outer");
  assert.equal((await user.json("eval", "document.title", "--page", frame.tabId)).value, "Inner");
});

test("storage and messages work as far as a page can see, and leave the tag's own alone", async (t) => {
  const backend = await Site.start();
  t.after(() => backend.stop());
  serveSockets(backend);
  const tab = await open(
    `<script>${CONNECT} localStorage.cart = "1"; sessionStorage.step = "2"</script>
    <button onclick="socket.send('hi')">Send</button><p id=out></p>`,
    { host: "127.0.0.1", headers: { "set-cookie": ["theme=dark", "sid=1; HttpOnly; Path=/p"] } },
  );
  const { items, gaps } = await tab.call("storage", { action: "clear" });
  assert.deepEqual(
    items.map(({ name }) => name),
    ["theme", "cart", "step"],
  );
  assert.match(gaps[0], /HttpOnly/);
  assert.deepEqual(await tab.outside("[document.cookie, localStorage.length, Object.keys(sessionStorage)]"), [
    "",
    0,
    ["tabwire"],
  ]);

  await tab.eval(`window.socket = await connect("ws://127.0.0.1:${backend.port}/ws");
    socket.onmessage = ({ data }) => { out.textContent = data }; 0`);
  const { messages } = await act(tab, { action: "click", selector: "button" }, { action: "wait", text: "re hi" });
  const { requests } = await tab.call("network", { type: "websocket" });
  assert.deepEqual(
    [messages.map(({ data }) => data), requests.map(({ messageCount }) => messageCount)],
    [["hi", "re hi"], [2]],
  );
});

test("a restart of the server loses no more than it says", withDevTools, async () => {
  const tab = await open(`<script>console.log("loaded")</script>`);
  const reloaded = await open(`<script>console.log("loaded")</script>`);
  await serve.stop();
  const session = await browser.attach(tab.targetId);
  const redialled = new Promise((resolve) => session.on("Network.webSocketCreated", resolve));
  await session.send("Network.enable");
  await redialled;
  await tab.outside(`console.log("meanwhile")`);
  await reloaded.outside("window.old = true, setTimeout(() => location.reload()), 0");
  await until("it has reloaded", () => reloaded.outside(`!window.old && document.readyState === "complete"`));
  serve = await startServe(user, "--port", serve.port);
  await until("both are back", async () => (await tab.info()) && reloaded.info());
  assert.equal((await tab.info()).pageId, tab.pageId);
  for (const [each, text] of [
    [tab, "meanwhile"],
    [reloaded, "loaded"],
  ]) {
    const { entries, capture } = await each.call("logs");
    assert.deepEqual(
      entries.map((entry) => [entry.seq, entry.text]),
      [[2, text]],
    );
    assert.match(capture.gaps.join(), /lost when the server restarted/);
  }
});

test("a late tag, a strict policy, a dialog and a stuck page are each named", withDevTools, async () => {
  const headers = { "content-security-policy": `script-src 'unsafe-inline' ${serve.url}` };
  const html = `<script>1</script>${tag}<button id=ask onclick="console.log(confirm('Sure?'))">Ask</button>`;
  const tab = await host.open(site.page(html, { headers }));
  assert.match((await tab.fails("unsupported", "eval", { code: "1" })).message, /Content Security Policy/);
  const { entries, capture } = await tab.call("logs");
  assert.deepEqual(entries, []);
  assert.match(capture.gaps.join(), /put the tag first/);

  const click = { action: "click", selector: "#ask" };
  assert.equal((await act(tab, click, { action: "dialog", accept: true })).logs[0].text, "true");
  const session = await browser.attach(tab.targetId);
  await session.send("Page.enable");
  assert.match((await tab.fails("dialog_open", "act", { steps: [click] })).message, /Sure\?/);
  await session.send("Page.handleJavaScriptDialog", { accept: false });

  void session
    .eval(`console.error("last words"); for (const end = Date.now() + 6000; Date.now() < end; );`)
    .catch(() => {});
  const stuck = await until("the entry is out", async () => {
    const logs = await tab.call("logs", { match: "last words" });
    return logs.entries.length > 0 && logs;
  });
  assert.match(stuck.capture.gaps.join(), /too busy/);
});

test("tasks run from outside, and from a panel where the user has switched that on", withDevTools, async () => {
  const tab = await open(
    `<h1>Order</h1><button style="position:fixed;right:20px;bottom:20px" onclick="this.textContent='Sent'">Send</button>`,
  );
  const clickThenEnd = (prompt) =>
    prompt.page.includes("Sent") ? done("It is sent.") : { click_element_by_index: { index: prompt.index(/Send/) } };
  model.play(clickThenEnd);
  assert.equal((await tab.call("run_task", { task: "Send it" })).text, "It is sent.");

  await user.run("config", "set", "tag.tasks", `localhost:${site.port}`);
  await tab.leave("location.reload()");
  const session = await browser.attach(tab.targetId);
  const shown = async () => (await session.send("Accessibility.getFullAXTree")).nodes.filter(({ ignored }) => !ignored);
  const find = (role, name) =>
    until(`the panel shows ${name}`, async () =>
      (await shown()).find((node) => node.role?.value === role && node.name?.value === name),
    );
  const enter = async (text = "") => {
    if (text) await session.send("Input.insertText", { text });
    await pressKey(session, "Enter");
  };
  await session.send("DOM.focus", { backendNodeId: (await find("button", "Tabwire")).backendDOMNodeId });
  await enter();
  await find("textbox", "Task");
  assert.equal(await tab.eval(`document.querySelector("tabwire-overlay").shadowRoot`), null);
  assert.doesNotMatch((await tab.call("snapshot")).text, /Tabwire|Run/);

  model.play((prompt) => (prompt.step === 1 ? { ask_user: { question: "Now?" } } : clickThenEnd(prompt)));
  await enter("Send the order");
  await find("textbox", "Your answer");
  await enter("Yes, at once");
  await find("StaticText", "It is sent.");
  assert.match(model.prompts[1].text, /Yes, at once/);

  await user.run("config", "set", "tag.tasks", "");
  await until("the panel has gone", () => tab.eval(`!document.querySelector("tabwire-overlay")`));
});

/** Opens a page that offers tasks, and gives a user's hands on its panel. */
async function withPanel(t, html) {
  await user.run("config", "set", "tag.tasks", `localhost:${site.port}`);
  t.after(() => user.run("config", "set", "tag.tasks", ""));
  const tab = await open(`<script>heard = []; for (const type of ["keydown", "keyup", "input", "pointerdown", "click"])
    addEventListener(type, (event) => event.isTrusted && heard.push(type), true)</script>${html}`);
  const session = await browser.attach(tab.targetId);
  const inPanel = async (code) => {
    // While a task runs, its overlay is a second such element.
    for (const selector of [":first-of-type", ":last-of-type"]) {
      const found = await session.inShadowRoot(
        `tabwire-overlay${selector}`,
        `this.querySelector(".corner") && ${code}`,
      );
      if (found) return found;
    }
  };
  const pointOf = (selector) =>
    until(`${selector} is within reach`, () =>
      inPanel(`((part, { x, y, width, height } = part.getBoundingClientRect()) => (x += width / 2, y += height / 2,
        !this.getAnimations().some(({ id }) => !id) && this.elementFromPoint(x, y) === part && { x, y }))(this.querySelector("${selector}"))`),
    );
  return {
    tab,
    session,
    pointOf,
    inPanel,
    press: async (selector) => clickAt(session, await pointOf(selector)),
    shows: (text) => until(`the panel shows ${text}`, () => inPanel(`this.textContent.includes("${text}")`)),
    async type(text) {
      for (const key of text) await pressKey(session, key === "\n" ? "Enter" : key);
    },
  };
}

const libraryPage = (entry) =>
  `<div id=app></div><script src="${site.file(`/${entry}.js`, "text/javascript", bundle(new URL(`fixtures/modals/${entry}`, import.meta.url)))}"></script>`;
const MODALS = {
  "a Bootstrap modal": () => {
    const css = fs.readFileSync(join(root, "node_modules/bootstrap/dist/css/bootstrap.css"), "utf8");
    return `<style>${css}</style>${libraryPage("bootstrap.js")}`;
  },
  "a MUI dialog": () => libraryPage("mui.jsx"),
  "showModal()": () => `<dialog id=box><input id=own></dialog><script>openModal = () => box.showModal()</script>`,
  "a modal that makes all else inert": () => `<dialog id=box><input id=own></dialog><script>openModal = () => {
    for (const other of document.querySelectorAll("html > :not(body)")) other.inert = true;
    box.show() }</script>`,
  "a full screen": () =>
    `<div id=box style="background:#eee"><input id=own></div><script>openModal = () => box.requestFullscreen()</script>`,
};

for (const [modal, html] of Object.entries(MODALS)) {
  test(`the panel works above ${modal}, and the page gets nothing that is typed in it`, async (t) => {
    const { tab, session, press, shows, type } = await withPanel(t, html());
    model.play(
      inTurn(
        (prompt) => ({ input_text: { index: prompt.index(/textbox/), text: "Ada" } }),
        () => ({ ask_user: { question: "Which code?" } }),
        () => ({ press_key: { key: "!" } }),
        () => done("It is sent."),
      ),
    );
    await press(".toggle");
    for (const modifiers of [0, SHIFT]) await pressKey(session, "Tab", { modifiers });
    await type("Sen");
    // The page takes the focus in the middle of a word.
    await tab.outside("openModal()");
    await until("the modal is open", () => tab.outside("own.checkVisibility() && (own.focus(), true)"));
    await type("d it\n");
    await shows("Which code?");
    await type("42");
    await press("input");
    await type("17");
    await keepPicture(session, `tag ${modal}`);
    await press(".primary");
    await shows("It is sent.");
    assert.match(model.prompts[0].text, /Send it/);
    assert.match(model.prompts[2].section("The user's answers"), /: 4217$/m);
    await press("input");
    if (modal !== "a full screen") await pressKey(session, "Escape", { text: undefined, windowsVirtualKeyCode: 27 });
    const state = await tab.outside("[own.value, own.checkVisibility(), heard.filter((type) => type !== 'input')]");
    assert.deepEqual(state, ["Ada!", true, []]);
  });
}

test("after an answer, a key goes to where the caret was in the page", async (t) => {
  const { tab, press, shows, type } = await withPanel(
    t,
    `<form onsubmit="event.preventDefault(); window.sent = own.value"><input id=own aria-label=Name></form>
    <div id=note contenteditable role=textbox aria-label=Note></div>`,
  );
  const askBetween = (name, key) => [
    (prompt) => ({ input_text: { index: prompt.index(name), text: "Ada" } }),
    () => ({ ask_user: `Is ${key} right?` }),
    () => ({ press_key: { key } }),
  ];
  model.play(inTurn(...askBetween(/Name/, "Enter"), ...askBetween(/Note/, "!"), () => done("It is sent.")));
  await press(".toggle");
  await type("Send it\n");
  for (const key of ["Enter", "!"]) {
    await shows(`Is ${key} right?`);
    await type("Yes\n");
  }
  await shows("It is sent.");
  assert.deepEqual(await tab.outside("[window.sent, note.textContent]"), ["Ada", "Ada!"]);
});

test("the panel marks a failed step, and drops a half-typed answer with its question", async (t) => {
  const { session, press, shows, type, inPanel } = await withPanel(t, "<p>Plain</p>");
  model.play(
    inTurn(
      () => ({ scroll: { down: true } }),
      () => ({ click_element_by_index: { index: 999 } }),
      () => ({ ask_user: "Which word?" }),
    ),
  );
  await press(".toggle");
  await type("Look\n");
  await shows("Which word?");
  await type("swordf");
  await keepPicture(session, "tag failed step");
  const steps = await inPanel("[...this.querySelectorAll('li')].map((step) => step.textContent)");
  assert.deepEqual(
    steps.map((text) => text.includes("Failed: stale_ref")),
    [false, true, false],
  );
  await press("[formnovalidate]");
  await shows("Stopped");
  assert.deepEqual(await inPanel("[this.querySelector('input').value]"), [""]);
});

test("the panel's text stays selected for a copy", chromiumOnly("BiDi has no triple click"), async (t) => {
  const { tab, session, press, pointOf, shows, type, inPanel } = await withPanel(t, MODALS["showModal()"]());
  model.play(() => done("It is 42."));
  await tab.outside("openModal()");
  await press(".toggle");
  await type("Count\n");
  await shows("It is 42.");
  const point = await pointOf("[role=status] p");
  for (const count of [1, 2, 3]) await clickAt(session, point, count);
  await pressKey(session, "Control", { text: undefined });
  const selected = await inPanel("[this.activeElement.localName, String(this.getSelection()).trim()]");
  assert.deepEqual([selected, await tab.outside("heard")], [["section", "It is 42."], []]);
});

test("the button is dragged or keyed to another corner, and stays there over a reload", async (t) => {
  const { tab, session, press, pointOf, inPanel } = await withPanel(
    t,
    "<iframe style='width:90vw;height:80vh'></iframe>",
  );
  const [width, height] = await tab.outside("[innerWidth, innerHeight]");
  const corner = async () => {
    const { x, y } = await pointOf(".toggle");
    return `${y < height / 2 ? "top" : "bottom"} ${x < width / 2 ? "left" : "right"}`;
  };
  const [from, to] = [await pointOf(".toggle"), { x: 200, y: 150 }];
  for (const [type, point] of [
    ["mousePressed", from],
    ["mouseMoved", { x: from.x - 10, y: from.y }],
    ["mouseMoved", to],
    ["mouseReleased", to],
  ]) {
    await session.send("Input.dispatchMouseEvent", { type, ...point, button: "left", clickCount: 1 });
  }
  assert.deepEqual(
    [await corner(), await inPanel("this.querySelector('.toggle').ariaExpanded"), await tab.outside("heard")],
    ["top left", "false", []],
  );
  await pressKey(session, "ArrowRight", { text: undefined });
  await tab.leave("location.reload()");
  assert.equal(await corner(), "top right");
  await press(".toggle");
  await pointOf("input");
  await keepPicture(session, "tag top right");
});

test("a question ends a full screen above which nothing can be typed", async (t) => {
  const { tab, press, shows, type } = await withPanel(t, "<canvas id=game></canvas>");
  const thought = gate();
  model.play(
    inTurn(
      () => thought.promise,
      () => done("Thanks."),
    ),
  );
  await press(".toggle");
  await type("Play\n");
  await shows("Thinking");
  await tab.outside("game.requestFullscreen()");
  thought.resolve({ ask_user: { question: "Go on?" } });
  await until("the panel has the focus", () =>
    tab.outside("!document.fullscreen && document.activeElement.localName === 'tabwire-overlay'"),
  );
  await type("Yes\n");
  await shows("Thanks.");
  assert.deepEqual(await tab.outside("heard"), []);
});

test(
  "a double click on Run does not stop the task, and the panel takes clicks while an agent acts",
  chromiumOnly("BiDi cannot send the second half of a double click by itself"),
  async (t) => {
    const { tab, session, press, pointOf, shows, type } = await withPanel(t, "<p>Plain</p>");
    const thought = gate();
    model.play(inTurn(() => thought.promise));
    await press(".toggle");
    await type("Wait");
    const run = await pointOf(".primary");
    await clickAt(session, run);
    await shows("Thinking");
    await clickAt(session, run, 2);
    thought.resolve({ scroll: { down: true } });
    await until("the task goes on", () => model.prompts.length === 2);
    const leave = begin(tab, "act", { steps: [{ action: "wait", text: "never", timeoutMs: 30_000 }] });
    await press("[formnovalidate]");
    await shows("Stopped");
    leave();
    assert.deepEqual(await tab.outside("heard"), []);
  },
);

test("with the extension, a page is captured and listed once", async () => {
  const extension = await user.startBrowser();
  const url = page(`<script>console.log("once"); fetch("/api")</script>`);
  const listings = async (address) => (await user.json("pages")).pages.filter((each) => each.url === address);
  const tab = await extension.open(url);
  assert.deepEqual(await tab.texts({ match: "once" }), ["once"]);
  assert.equal((await tab.call("network", { type: "fetch" })).requests.length, 1);
  assert.equal((await listings(url)).length, 1);

  // A page of the tag's, however lately shown, does not draw the calls that are meant for the user's browser.
  await open("");
  assert.equal((await user.json("eval", "1")).tabId, tab.tabId);

  // The tag works where the extension stays out, and makes way when it comes.
  await setPaused(extension, true);
  await until("nothing is registered", () =>
    extension.inBackground("chrome.scripting.getRegisteredContentScripts().then((all) => all.length === 0)"),
  );
  const later = page("");
  const targetId = await extension.browser.open(later);
  await until("the tag has the page", async () => (await listings(later))[0]?.browser === "script tag");
  await setPaused(extension, false);
  const { tabId } = await until("the extension has the page", async () => {
    const [first, second] = await listings(later);
    return (
      !second && first.browser !== "script tag" && (await extension.call("eval", { pageId: first.tabId, code: "1" }))
    );
  });
  await extension.browser.eval(targetId, `console.log("after")`);
  assert.deepEqual(
    (await extension.call("logs", { pageId: tabId })).entries.map(({ text }) => text),
    ["after"],
  );
});
