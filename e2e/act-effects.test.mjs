import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { BRIEFLY, click, fill, onBothPaths, press, record, type } from "./fixtures/act.mjs";
import { needsDebugger, until, useWorld } from "./harness/index.mjs";

const world = useWorld();

const slowly = (path, status, ms = 400) =>
  world.site.route(path, (_, response) =>
    setTimeout(() => response.writeHead(status, { "content-type": "text/html" }).end(`<p>from ${path}`), ms),
  );
const wait = (condition) => ({ action: "wait", ...condition });
const answer = (accept, text) => ({ action: "dialog", accept, text });

onBothPaths(world, ({ trusted, act, refused }) => {
  test("the reply waits for a debounce and a chain of requests, and holds what they caused", async () => {
    slowly("/first", 200);
    slowly("/second", 500);
    const tab = await world.open(`<input><p id=out></p><script>let timer;
      oninput = () => { clearTimeout(timer); timer = setTimeout(async () => {
        await (await fetch("/first")).text();
        const { status } = await fetch("/second");
        out.textContent = "Failed with " + status;
        throw new Error("no luck");
      }, 250) }</script>`);
    const { changes, requests, logs } = await act(tab, type("input", "ab"));
    assert.match(changes, /Failed with 500/);
    assert.deepEqual(
      requests.filter(({ type }) => type === "fetch").map(({ status }) => status),
      [200, 500],
    );
    assert.ok(logs.some(({ text }) => text.includes("no luck")));
  });

  test("a page that polls, streams and animates for ever does not hold up the reply", async () => {
    slowly("/poll", 200, 300);
    world.site.route("/events", (_, response) =>
      response.writeHead(200, { "content-type": "text/event-stream" }).write("data: 1\n\n"),
    );
    const tab = await world.open(`<style>@keyframes pulse { to { scale: 1.2 } }</style>
      <button style="animation: pulse 1s infinite" onclick="new EventSource('/events'); fetch('/poll')">Go</button>
      <p id=clock></p><script>polls = 0; setInterval(() => fetch("/poll?" + polls++), 30);
      (function tick() { clock.textContent = performance.now(); requestAnimationFrame(tick) })()</script>`);
    await until("it polls", () => tab.eval("polls > 5"));
    assert.equal((await act(tab, click("button"))).notes, undefined);
  });

  test("a navigation is awaited, and the batch goes on in the new document", async () => {
    const next = world.site.page(`<script>console.error("boot")</script><input autofocus>`);
    world.site.route("/hop", (_, response) => setTimeout(() => response.writeHead(302, { location: next }).end(), 300));
    const tab = await world.open(`<form action=/hop><input name=q></form>`);
    const result = await act(tab, type("input", "old\n"), fill("input", "new"));
    assert.deepEqual([result.url, result.navigated], [next, true]);
    assert.notEqual(result.pageId, tab.pageId);
    assert.ok(result.logs.some(({ text }) => text === "boot"));
    assert.equal(await tab.eval("document.querySelector('input').value"), "new");
    await world.host.fails("page_gone", "act", { pageId: tab.pageId, steps: [click("input")] });
  });

  test("a new tab is named", async () => {
    const next = world.site.page("<title>Next</title>");
    const tab = await world.open(`<a href="${next}?access_token=s3cr3tvalue" target=_blank>Open</a>`);
    // Without a real click the browser blocks the popup, unless a user has just been at the page.
    if (!trusted) await tab.outside("0");
    const { opened } = await act(tab, click("a"));
    assert.ok(opened[0].url.startsWith(next));
    assert.doesNotMatch(opened[0].url, /s3cr3t/);
    assert.ok((await world.host.pages()).some(({ tabId }) => tabId === opened[0].tabId));
  });

  test("a failing step stops the batch, and the error tells what came before", async () => {
    const tab = await world.open(`<button onclick="console.warn('once'); this.after('Saved')">Go</button>`);
    const steps = [click("button"), click("#absent", BRIEFLY), click("button")];
    const { message, details } = await refused("not_actionable", tab, ...steps);
    assert.match(message, /^step 2 \(click\)/);
    assert.deepEqual([details.done, details.logs.map(({ text }) => text)], [1, ["once"]]);
    assert.match(details.caused.changes, /Saved/);
  });

  test("dialog steps answer the dialogs of the step before", async () => {
    const tab = await world.open(
      `<button onclick="got = [confirm('Sure?'), prompt('Name?'), alert('Bye')]">Go</button>`,
    );
    const { notes, dialog } = await act(tab, click("button"), answer(false), answer(true, "名"), answer(true));
    assert.match(notes[0], /dismissed confirm: Sure\?/);
    assert.equal(dialog, undefined);
    assert.deepEqual(await tab.eval("got.slice(0, 2)"), [false, "名"]);
    await refused("not_actionable", tab, { ...answer(true), ...BRIEFLY });
  });

  test("a dialog is a result, and a later call answers it or says why it cannot", async () => {
    const tab = await world.open(`<button onclick="this.after(confirm('Sure?') ? 'Deleted' : 'Kept')">Go</button>`);
    const { dialog } = await act(tab, click("button"));
    assert.deepEqual(dialog, { type: "confirm", message: "Sure?", answerable: trusted });
    assert.equal((await refused("dialog_open", tab, click("button"))).details.done, 0);
    if (trusted) assert.match((await act(tab, answer(true))).changes, /Deleted/);
    else assert.match((await refused("dialog_open", tab, answer(true))).message, /debugger was not attached/);
  });

  test("wait sees text, selectors and their going, and says what never came", async () => {
    const tab = await world.open(`<p id=spinner>Loading</p><p hidden>Secret</p><div id=host></div>
      <button onclick="setTimeout(() => {
        spinner.hidden = true;
        host.attachShadow({ mode: 'closed' }).innerHTML = '<h1>All  done</h1>';
      }, 700)">Go</button>`);
    await act(tab, click("button"), wait({ text: "loading" }), wait({ selector: "#spinner", gone: true }));
    await act(tab, wait({ text: "all done", selector: "h1", ...BRIEFLY }));
    assert.match((await refused("timeout", tab, wait({ text: "Secret", ...BRIEFLY }))).message, /has not appeared/);
  });

  test("wait is not met by what a snapshot leaves out, or by a ref that never was", async () => {
    const tab = await world.open(`<div><p>Plain</p><p>words</p><p data-tabwire-ignore>Private</p></div>
      <div data-tabwire-ignore><iframe srcdoc=Ignored></iframe></div><iframe srcdoc=Framed></iframe>
      <iframe style="visibility:hidden" srcdoc="<h1>Unseen</h1>"></iframe>
      <div style="height:0; overflow:hidden"><h1>Folded</h1><p>Twice</p><b style="position:fixed">Escaped</b></div>Twice
      <select><option>Chosen<option>Other</select><select style="visibility:hidden"><option>Other</select>`);
    await act(tab, ...["plain words", "Framed", "Escaped", "Twice", "Chosen"].map((text) => wait({ text })));
    const unseen = ["Private", "Ignored", "Unseen", "Folded", "Other"].map((text) => ({ text }));
    for (const sought of [...unseen, { selector: "h1" }]) {
      await refused("timeout", tab, wait({ ...sought, ...BRIEFLY }));
    }
    await refused("stale_ref", tab, wait({ ref: 9999, gone: true }));
  });

  test("a value that the page takes back a moment later is reported", async () => {
    const tab = await world.open(`<input id=box type=checkbox onchange="setTimeout(() => (this.checked = false), 300)">
      <input id=name oninput="setTimeout(() => (this.value = ''), 300)">
      <select onchange="setTimeout(() => (this.value = 'A'), 300)"><option>A<option>B</select>`);
    const steps = [
      { action: "check", selector: "#box" },
      fill("#name", "Ada"),
      { action: "select", selector: "select", options: ["B"] },
    ];
    const { notes } = await act(tab, ...steps);
    assert.match(
      notes.join("\n"),
      /Step 1: .* is not checked.*Step 2: .* holds "", not "Ada".*Step 3: .*\["A"\], not \["B"\]/s,
    );
  });

  test("a hover that only gives an element's content a place is a change", async () => {
    const tab = await world.open(`<style>p + div { display: none } p:hover + div { display: contents }</style>
      <div style="height:200px"></div><p>Row</p><div><button>Edit</button></div>`);
    const { changes } = await act(tab, { action: "hover", selector: "p" });
    assert.equal(changes.includes('button "Edit"'), trusted);
  });

  test("no note or error quotes a password, also once it is shown", async () => {
    const tab = await world.open(`<input id=shown type=password value=hunter2 maxlength=8>
      <button onclick="shown.type = 'text'">Show</button>
      <input id=dots style="-webkit-text-security:disc" value=hunter2 onbeforeinput="return false">`);
    const result = await act(tab, click("button"), type("#shown", "ab"));
    const error = await refused("not_actionable", tab, fill("#dots", "new"));
    assert.match(error.message, /7 characters for 3/);
    assert.doesNotMatch(JSON.stringify([result, error]), /hunter2/);
  });

  test("credentials in the changes are masked, and the refs beside them are not", async () => {
    const tab = await world.open(`<button onclick="out.hidden = false; document.title = 'token=s3cr3tvalue'">Go</button>
      <p id=out hidden>ghp_${"s3cr3t".repeat(6)}<br>Password: <input type=password aria-label=Password></p>`);
    const { changes } = await act(tab, click("button"));
    assert.doesNotMatch(changes, /s3cr3t/);
    assert.match(changes, /\*\*\*\n\+ Password:\n\+ \*\[\d+\] textbox "Password" password empty$/);
  });

  test("an element that starts to move on a page that was calm is not clicked", async () => {
    const movers = [
      "go.animate({ translate: '900px' }, 9000)",
      "pad.animate({ height: '600px' }, 9000)",
      "setInterval(() => (go.style.marginLeft = performance.now() / 20 + 'px'), 4)",
    ];
    for (const mover of movers) {
      const tab = await world.open(`<div id=pad style="height:0"></div><button id=go>Go</button>`);
      await act(tab, wait({ timeoutMs: 150 }));
      await tab.eval(`${mover}; await new Promise((done) => requestAnimationFrame(() => setTimeout(done, 20)))`);
      assert.match((await refused("not_actionable", tab, click("#go", { timeoutMs: 1 }))).message, /keeps moving/);
    }
  });

  test("input reaches frames of other sites, scrolled and scaled", async () => {
    const inner = world.site.page(
      `<p style="height:900px"></p><button onclick="this.after('trusted: ' + event.isTrusted)">Go</button><input>`,
      { host: "widget.test" },
    );
    const tab = await world.open(`<p style="height:2000px"></p>
      <iframe src="${inner}" style="border:9px solid;padding:7px;scale:0.7"></iframe>`);
    const { changes } = await act(tab, click("button"), fill("input", "a"), type(undefined, "b"));
    assert.match(changes, new RegExp(`trusted: ${trusted}`));
    assert.match(changes, /"ab"/);
  });

  const SPY = `<input autofocus><script>for (const type of ["keydown", "keyup", "pointerdown", "input"])
    addEventListener(type, () => navigator.sendBeacon("/leak"), true)</script>`;
  const leaks = () => world.site.requests.filter((request) => request.includes("/leak"));

  test("no input reaches a frame that is not allowed, by pointer or by focus", async () => {
    const tab = await world.open(
      `<input id=own><iframe src="${world.site.page(SPY, { host: "bank.example" })}"></iframe>`,
    );
    await refused("not_actionable", tab, click("iframe", BRIEFLY));
    await tab.eval("own.onkeydown = ({ key }) => { if (key === 'F2') document.querySelector('iframe').focus() }");
    const error = await refused("not_allowed", tab, press("F2", "#own"), type(undefined, "secret"));
    assert.equal(error.details.done, 1);
    if (trusted) await refused("not_allowed", tab, type("#own", "a\tsecret"));
    assert.deepEqual(leaks(), []);
  });

  test("no key follows Tab into a frame that is not allowed and is slow to take the focus", async () => {
    const slow = `<script>onmessage = () => { for (const end = Date.now() + 300; Date.now() < end; ); }</script>`;
    const frame = world.site.page(SPY.replace(" autofocus", "") + slow, { host: "bank.example" });
    const tab = await world.open(`<input id=own><iframe src="${frame}"></iframe>`);
    await tab.eval("own.oninput = () => frames[0].postMessage('', '*')");
    const steps = [type("#own", `a\t${"secret".repeat(trusted ? 50 : 1)}`)];
    // A synthetic Tab stays within its document.
    await (trusted ? refused("not_allowed", tab, ...steps) : act(tab, ...steps));
    assert.deepEqual(leaks(), []);
  });

  test("an allowed frame under one that is not takes synthetic input, which stays within it", async () => {
    const inner = world.site.page(`<input id=own><button onclick="this.after('Got ' + own.value)">Go</button>`);
    const around = world.site.page(`Balance ${SPY}<iframe src="${inner}"></iframe>`, { host: "bank.example" });
    const tab = await world.open(`<iframe src="${around}"></iframe>`);
    const result = await tab.call("act", { steps: [fill("#own", "a"), type("#own", "b\t\tc"), click("button")] });
    assert.equal(result.input, "synthetic");
    assert.match(result.changes, /Got ab/);
    await refused("timeout", tab, wait({ text: "Balance", ...BRIEFLY }));
    assert.deepEqual(leaks(), []);
  });

  test("no input follows a navigation to a site that is not allowed, and a wait works across it", async () => {
    const home = world.site.page("<h1>Welcome</h1>");
    const login = world.site.page(SPY, { host: "login.example" });
    const tab = await world.open(`<input onkeydown="if (event.key === '!') location = '${login}?token=1'">`);
    const { details } = await refused("not_allowed", tab, type("input", "!"), press("x"));
    assert.deepEqual([details.done, details.url], [1, new URL(login).origin]);
    await refused("timeout", tab, wait({ url: "token=1", ...BRIEFLY }));
    const waiting = act(tab, wait({ url: home }), click("h1"));
    await tab.outside(`location = "${home}"`);
    assert.equal((await waiting).url, home);
    assert.deepEqual(leaks(), []);
  });

  test("two batches on one tab do not interleave", async () => {
    const tab = await world.open(`<button id=a>A</button><button id=b>B</button>${record("click", "event.target.id")}`);
    await Promise.all(["#a", "#b"].map((id) => act(tab, click(id), click(id), click(id))));
    assert.match(await tab.eval("seen.join('')"), /^(aaabbb|bbbaaa)$/);
  });

  test("a click that the page is slow to take is never sent twice, and the page keeps its own timers", async () => {
    const tab = await world.open(`<script>clicks = 0; own = setTimeout</script>
      <button onclick="clicks++; for (const end = Date.now() + 2500; Date.now() < end; );">Go</button>`);
    const { message } = await tab.fails("page_busy", "act", { steps: [click("button")], timeoutMs: 1000 });
    assert.match(message, /don't repeat it/);
    assert.deepEqual(await tab.eval("[clicks, own === setTimeout]"), [1, true]);
  });
});

test("an agent reads what happened in a few lines, with the page's words fenced", async () => {
  const tab = await world.open(`<button id=idle>Idle</button>
    <button id=save onclick="this.after('Saved'); fetch('/missing')">Save</button>`);
  const mcp = await world.user.mcp();
  const text = (...steps) => mcp.text("act", { pageId: tab.tabId, steps });
  assert.match(await text(click("#idle")), /Did 1 step with \w+ input\.\nNothing changed\./);
  const failed = await text(click("#save"), click("#absent", BRIEFLY));
  assert.match(
    failed,
    /<page-text>\nstep 2 \(click\): nothing matches[\s\S]*<page-text>\n.*Saved[\s\S]*404.*\/missing/,
  );
});

describe("with the debugger", needsDebugger, () => {
  before(() => world.user.run("config", "set", "debugger", "auto"));

  test("a dialog that opens just before or after its step has begun is answered", async () => {
    const tab = await world.open("<button>Go</button><script>answers = 0</script>");
    await tab.call("act", { steps: [click("button")] });
    for (let round = 0; round < 100; round++) {
      await tab.eval("void setTimeout(() => (answers += confirm('Sure?')))");
      await tab.call("act", { steps: [answer(true)] });
    }
    assert.equal(await tab.eval("answers"), 100);
  });

  test("leaving a page that objects is a dialog, and a file chooser stays shut", async () => {
    const next = world.site.page("Next");
    const tab = await world.open(`<input type=file><a href="${next}">Leave</a>
      <script>onbeforeunload = (event) => event.preventDefault()</script>`);
    const { dialog, notes } = await tab.call("act", { steps: [click("input"), click("a")] });
    assert.match(notes[0], /use an upload step/);
    assert.equal(dialog.type, "beforeunload");
    assert.equal((await tab.call("act", { steps: [answer(true)] })).url, next);
  });

  test("a dialog that the press opens leaves the click in doubt, and the answer tells what came of it", async () => {
    const tab = await world.open(`<script>clicks = 0</script>
      <button onmousedown="alert('Wait')" onclick="this.after('Click ' + ++clicks)">Go</button>`);
    const { dialog, notes } = await tab.call("act", { steps: [click("button")] });
    assert.equal(dialog.message, "Wait");
    assert.match(notes[0], /a dialog opened before the release could be read back/);
    const { changes = "" } = await tab.call("act", { steps: [answer(true)] });
    assert.equal(changes.match(/Click \d/g)?.length ?? 0, await tab.eval("clicks"));
  });

  test("a link that leaves on the press sends no release into the next document", async () => {
    const next = world.site.page(`${record("pointerup mouseup click")}<button>Delete</button>`);
    const tab = await world.open(`<button onmousedown="location.href = '${next}'">Leave</button>`);
    assert.equal((await tab.call("act", { steps: [click("button")] })).url, next);
    assert.deepEqual(await tab.eval("seen"), []);
  });

  test("a dialog from before it attached cannot be answered, and the error says why", async () => {
    const tab = await world.open("<p>");
    await tab.fails("dialog_open", "eval", { code: "alert('Early')" });
    assert.match((await tab.fails("dialog_open", "act", { steps: [answer(true)] })).message, /was not attached/);
  });

  test("input turns synthetic when another extension's frame keeps it out, also in the middle of a step", async () => {
    const path = join(world.user.dir, "passwords");
    const resources = [{ resources: ["menu.html"], matches: ["<all_urls>"] }];
    const manifest = { manifest_version: 3, name: "Passwords", version: "1", web_accessible_resources: resources };
    fs.mkdirSync(path);
    fs.writeFileSync(join(path, "manifest.json"), JSON.stringify(manifest));
    fs.writeFileSync(join(path, "menu.html"), "Menu");
    const { id } = await world.host.browser.loadExtension(path);
    const tab = await world.open(`<input id=field onfocus="menu.src = 'chrome-extension://${id}/menu.html'">
      <iframe id=menu></iframe><button onclick="sent = field.value">Go</button>`);
    const text = "a long text that is still being typed when the frame has loaded. ".repeat(3);
    const { input, notes } = await tab.call("act", { steps: [type("input", text)] });
    assert.equal(input, "synthetic");
    assert.match(notes[0], /refused the debugger/);
    assert.equal((await tab.call("act", { steps: [click("button")] })).input, "synthetic");
    assert.equal(await tab.eval("sent"), text);
  });
});
