import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pressKey, SHIFT } from "./fixtures/hands.mjs";
import { openPanel, openPopup } from "./fixtures/panel.mjs";
import { CART_TASK, PASSWORD, serveShop, shopper } from "./fixtures/shop.mjs";
import { browserPage, root, User, until, useWorld } from "./harness/index.mjs";
import { done, gate, inTurn, Model } from "./harness/model.mjs";

const world = useWorld({ headed: true });
let model;
let panel;
after(() => model?.stop());

const config = () => fs.readFileSync(join(world.user.home, "config.toml"), "utf8");
const stored = () => panel.eval("chrome.storage.local.get('tasks').then(({ tasks = [] }) => tasks)");
const typed = () => panel.eval("document.querySelector('#input').value");
const asked = (count) => until("the model is asked", () => model.prompts.length === count);

/** Opens the shop, and a fresh panel beside it. */
async function begin(script, path = "") {
  model ??= await Model.startFor(world.user);
  model.play(script);
  const shop = serveShop(world.site);
  const tab = await world.host.open(shop.url + path);
  if (panel) await panel.eval("window.old = true; location.reload()");
  else panel = await openPanel(world.host);
  await until("the panel is fresh", () => panel.eval("!window.old"));
  await panel.shows(/localhost:\d+/);
  return { shop, tab };
}

async function send(text) {
  await panel.press("#input");
  await panel.type(text);
  await panel.key("Enter");
}

test("a first user opens the panel from the popup, and sets up and tests a model", async () => {
  await world.open("");
  model = await Model.start();
  panel = await openPanel(world.host);
  await panel.shows(/Choose a model first/);
  await panel.audit("no-model");
  await send("Do it");
  await panel.shows(/no model is set/);
  assert.equal(await typed(), "Do it");

  await panel.press("#set-up");
  for (const text of [model.baseUrl, "scripted", "stored-key"]) {
    await panel.type(text);
    await panel.key("Tab");
  }
  for (const [reply, report] of [
    [{ status: 401, error: "Incorrect API key" }, /401: Incorrect API key/],
    [{ content: "Hello!" }, /not with an action/],
    [done(), /It works/],
  ]) {
    model.play(() => reply);
    await panel.press("#test");
    await panel.shows(report);
  }
  assert.equal(model.prompts[0].key, "Bearer stored-key");
  assert.doesNotMatch(await world.user.run("config", "list"), /scripted/);
  await panel.press("#save");
  await panel.shows(/A key is stored[\s\S]*Saved/);
  await panel.audit("model");
  assert.doesNotMatch(await panel.eval("document.body.textContent"), /no model is set/);
  assert.match(config(), /stored-key/);
  assert.equal(await panel.eval("document.querySelector('#api-key').value"), "");
  assert.doesNotMatch(JSON.stringify(await panel.eval("chrome.storage.local.get()")), /stored-key/);

  await panel.eval("document.querySelector('#base-url').select()");
  await panel.type("nonsense");
  await panel.key("Enter");
  await panel.shows(/must start with http/);
  await panel.eval("document.querySelector('#base-url').select()");
  await panel.type(`${model.baseUrl}/../v1`);
  await panel.shows(/goes only to the stored URL/);
  await panel.press("#test");
  await asked(2);
  assert.equal(model.prompts[1].key, undefined);

  await begin(done);
  await panel.press("nav [value=model]");
  await panel.press("#remove-key");
  await panel.shows(/may need none/);
  assert.doesNotMatch(config(), /stored-key/);
});

test("a task runs across pages with live cards, and can be viewed, exported, run again and deleted", async () => {
  const seen = gate();
  const { shop } = await begin(async (prompt) => {
    if (prompt.step === 4) await seen.promise;
    return shopper(prompt);
  });
  await panel.shows(/What should this tab do/);
  await panel.audit("empty");
  await send(CART_TASK);
  await panel.shows(
    /Evaluation\s+It worked\s+Memory\s+White Kettle\s+Action\s+Click link "Products"\s+Result[\s\S]*Thinking/,
  );
  await panel.audit("running");
  seen.resolve();
  await panel.shows(/Done\s+Added.*Stock service is down.*\s+Steps: \d+ · Tokens: \d+00 in/);
  assert.deepEqual([shop.cart, await typed()], [["White Kettle", "Blue Teapot"], ""]);
  const bottomOf = (id) => panel.eval(`document.getElementById("${id}").getBoundingClientRect().bottom`);
  assert.ok((await bottomOf("outcome")) <= (await bottomOf("scroller")), "the answer is in view");
  await panel.audit("done");

  await begin(() => done("Once more"));
  await panel.press("nav [value=history]");
  await panel.press("#earlier [value=open]");
  await panel.shows(/Stock service is down/);
  await world.host.browser.saveDownloadsIn(world.user.project);
  await panel.press("#export");
  const file = await until("it is saved", () =>
    fs
      .readdirSync(world.user.project)
      .find((name) => name.endsWith(".json") && fs.statSync(join(world.user.project, name)).size > 0),
  );
  assert.deepEqual([JSON.parse(fs.readFileSync(join(world.user.project, file)))], await stored());
  await panel.press("#again");
  await panel.shows(/Done\s+Once more/);
  assert.ok(model.prompts[0].text.includes(CART_TASK));

  await panel.press("nav [value=history]");
  await until("both are kept", async () => (await stored()).length === 2);
  await panel.audit("history");
  const rows = () => panel.eval("document.querySelectorAll('#earlier li').length");
  await panel.pressTwice("#earlier [value=delete]", () =>
    until("the newer has gone", async () => (await rows()) === 1),
  );
  await panel.press("#earlier [value=open]");
  await panel.press("nav [value=history]");
  assert.match((await stored())[0].text, /^Added/);
  await panel.press("#earlier [value=delete]");
  await panel.shows(/are kept in this browser/);
  assert.deepEqual([await stored(), await panel.focused()], [[], "history"]);
});

test("by keyboard alone: an input method's Enter sends nothing, then a question is answered and the task stopped", async () => {
  await begin(inTurn(() => ({ ask_user: { question: "Which colour should the teapot be?" } })));
  assert.equal(await panel.focused(), "input");
  await panel.session.send("Input.imeSetComposition", { text: "mai", selectionStart: 3, selectionEnd: 3 });
  await panel.key("Enter", { text: undefined });
  await panel.session.send("Input.insertText", { text: "买" });
  await panel.key("Enter", { text: undefined, windowsVirtualKeyCode: 229 });
  await panel.key("Enter", { modifiers: SHIFT });
  await panel.type("a teapot");
  await panel.key("Enter");
  await panel.shows(/Waiting for an answer\s+Which colour/);
  assert.match(model.prompts[0].text, /买\na teapot/);
  await panel.audit("asking");
  await panel.type("Blue");
  await panel.key("Enter");
  await asked(2);
  assert.match(model.prompts[1].section("The user's answers"), /step 1: Blue$/m);
  await panel.shows(/Thinking/);
  await panel.key("Tab");
  assert.equal(await panel.focused(), "stop");
  await panel.key("Enter");
  await panel.shows(/Stopped/);
  await until("the request is given up", () => model.abandoned === 1);
  assert.deepEqual([await panel.focused(), await typed()], ["input", ""]);
});

test("a double click on Run or Answer does not leave the task", async () => {
  const thought = gate();
  await begin(inTurn(() => thought.promise));
  for (const [text, asks] of [
    ["Buy a teapot", 1],
    ["Blue", 2],
  ]) {
    await panel.press("#input");
    await panel.type(text);
    await panel.pressTwice("#send", () => asked(asks).then(() => panel.shows(/Thinking/)));
    assert.match(await panel.text(), /Buy a teapot[\s\S]*Thinking/);
    thought.resolve({ ask_user: { question: "Which colour?" } });
    if (asks === 1) await panel.shows(/Waiting for an answer/);
  }
  await panel.press("#stop");
  await panel.shows(/Stopped/);
});

test("a draft outlasts Run again and an example, and a half-typed answer stays with its question", async () => {
  await begin(() => done("First"));
  await panel.press("#input");
  await panel.type("My draft");
  await panel.press("#examples button");
  await panel.key("Enter");
  await panel.shows(/Done\s+First/);
  await until("the draft is back", async () => (await typed()) === "My draft");

  model.play(inTurn(() => ({ ask_user: "Which colour?" })));
  await panel.press("#again");
  await panel.shows(/Waiting for an answer/);
  assert.match(model.prompts[0].text, /Try the main actions/);
  await panel.press("#input");
  await panel.type("Blu");
  for (const [row, text] of [
    [2, "My draft"],
    [1, "Blu"],
  ]) {
    await panel.press("nav [value=history]");
    await panel.press(`#earlier li:nth-child(${row}) [value=open]`);
    assert.equal(await typed(), text);
  }
  await panel.press("#stop");
  await panel.shows(/Stopped/);
  assert.equal(await typed(), "My draft");
});

test("a password that is known only once it is typed is in no write to the storage", async () => {
  await begin(
    inTurn(
      () => ({ memory: "I will use marmalade", scroll: { down: true } }),
      (p) => ({ input_text: { index: p.index(/Secret word/), text: "marmalade" } }),
    ),
    "/login",
  );
  await panel.eval(
    "window.writes = [], chrome.storage.onChanged.addListener((change) => window.writes.push(JSON.stringify(change)))",
  );
  await send("Get in with marmalade");
  const written = () => panel.eval("window.writes.join()");
  await until("the running task is kept", async () => (await written()).includes("Get in with [password]"));
  await panel.press("#stop");
  await panel.shows(/Stopped/);
  assert.doesNotMatch(await written(), /marmalade/);
});

test("a typed password is not kept, and running again asks for it", async () => {
  const signIn = inTurn(
    (p) => ({ input_text: { index: p.index(/Secret word/), text: /Sign in with (.*)/.exec(p.text)[1] } }),
    () => done(),
  );
  const { tab } = await begin(signIn, "/login");
  await send(`Sign in with ${PASSWORD}`);
  await until("it is kept", async () => (await stored())[0]?.task === "Sign in with [password]");
  assert.ok(!JSON.stringify([await stored(), await panel.text()]).includes(PASSWORD));

  model.play(signIn);
  await panel.press("#again");
  await panel.shows(/Replace \[password\] to run it/);
  await panel.key("Enter");
  await panel.type("another secret");
  await panel.key("Enter");
  await panel.shows(/Done/);
  assert.deepEqual(
    [model.prompts.length, await tab.eval("document.querySelector('input').value")],
    [2, "another secret"],
  );
});

test("a password in the wording or in an answer is not shown, kept or exported, though it was never typed", async () => {
  await begin(
    inTurn(
      () => ({ memory: "The old one is swordfish", ask_user: { question: "Wie lautet es?" } }),
      () => ({ memory: "Got sonnenblume", wait: { seconds: 1 } }),
    ),
    "/login",
  );
  await send("Change it, my password is swordfish");
  await panel.shows(/Wie lautet es/);
  await send("sonnenblume");
  await asked(3);
  await panel.press("#stop");
  await panel.shows(/Stopped/);
  assert.match(model.prompts[2].text, /my password is swordfish[\s\S]*sonnenblume/);
  const [kept] = await until("it is kept", async () => {
    const tasks = await stored();
    return tasks[0]?.ending === "stopped" && tasks[0].task.startsWith("Change") && tasks;
  });
  assert.deepEqual(
    [kept.task, ...kept.steps.map(({ memory }) => memory)],
    ["Change it, my password is [password]", "The old one is [password]", "Got [password]"],
  );
  assert.doesNotMatch(JSON.stringify(kept) + (await panel.eval("document.body.textContent")), /swordfish|sonnenblume/);
});

test("a task from a terminal shows and can be stopped, is not kept, and its text stays text", async () => {
  const markup = `<img src=x><b>${"wide".repeat(60)}</b>`;
  const { tab } = await begin(inTurn(() => ({ memory: markup, click_element_by_index: { index: 999_999 } })));
  const before = await stored();
  const cli = world.user.cli(["run", markup, "--page", tab.tabId, "--json"]);
  await panel.shows(/Started outside the panel[\s\S]*Memory\s+<img src=x><b>wide[\s\S]*Failed\s+stale_ref/);
  assert.equal(await panel.eval("document.querySelectorAll('#task img, #wording b, .memory b, #earlier b').length"), 0);
  await panel.audit("failed");
  await panel.press("#leave");
  await panel.shows(/What should this tab do/);
  await panel.press("nav [value=history]");
  await panel.press("#earlier [value=open]");
  await panel.press("#stop");
  assert.equal(JSON.parse((await cli).stdout).ending, "stopped");
  await panel.shows(/Stopped/);
  assert.deepEqual(await stored(), before);
});

test("an empty question does not hang a task, and errors say what to do", async () => {
  await begin(
    inTurn(
      () => ({ ask_user: "" }),
      () => ({ status: 401, error: "Incorrect API key" }),
    ),
  );
  await send("Look");
  await panel.shows(/the question is empty[\s\S]*Incorrect API key\s+Check llm\.api_key/);
  await world.host.open(browserPage, { waitForLoad: false });
  await panel.shows(/No extension can reach/);
  await send("Look");
  await panel.shows(/Open a website in this tab first/);
  await world.open("");
  await until("that is no longer said", async () => !/Open a website/.test(await panel.text()));
});

test("a closed site takes no task until the user allows it", async () => {
  await begin(() => done());
  await world.open("", { host: "shop.example" });
  await panel.shows(/shop\.example:\d+\s+Closed to agents/);
  await send("Look");
  await panel.shows(/This site is closed/);
  await panel.audit("closed");
  await panel.press("#allow");
  await until("it is allowed", async () => !/Closed to agents/.test(await panel.text()));
  await panel.key("Enter");
  await panel.shows(/Done/);
});

test("a page's content script cannot pass for the panel", async () => {
  await begin(() => done());
  const inContentScript = (code) =>
    panel.eval(`chrome.tabs.query({ active: true, currentWindow: true })
    .then(([{ id }]) => chrome.scripting.executeScript({ target: { tabId: id }, func: () => { ${code} } }))`);
  await inContentScript(`globalThis.heard = [];
    const port = chrome.runtime.connect({ name: "panel" });
    port.onMessage.addListener(({ type }) => type === "dismiss" || heard.push(type));
    port.postMessage({ id: 1, method: "getModel", params: {} });`);
  await send("Look");
  await panel.shows(/Done/);
  assert.deepEqual((await inContentScript("return heard"))[0].result, []);
});

test("earlier tasks are bounded in number and in bytes", async () => {
  await begin(() => done());
  const [sample] = await stored();
  for (const [count, length, kept] of [
    [50, 1, 50],
    [30, 30_000, 23],
  ]) {
    await panel.eval(`chrome.storage.local.set({ tasks: Array.from({ length: ${count} }, (_, i) =>
      ({ ...${JSON.stringify({ ...sample, steps: [] })}, id: "old" + i, text: "字".repeat(${length}) })) })`);
    await send(`After ${count}`);
    await until("it is kept", async () => (await stored())[0].task === `After ${count}`);
    const tasks = await stored();
    assert.deepEqual([tasks.length, tasks.at(-1).id], [kept, `old${kept - 2}`]);
  }
  await panel.eval("chrome.storage.local.remove('tasks')");
});

test("a task outlasts the panel, but not its host", async () => {
  await begin(inTurn());
  await send("Take your time");
  await asked(1);
  await panel.close();
  panel = await openPanel(world.host);
  await panel.shows(/Take your time[\s\S]*Thinking/);
  const { pid } = await world.host.call("status");
  const { binary } = world.user;
  fs.renameSync(binary, `${binary}.away`);
  process.kill(pid, "SIGKILL");
  await panel.shows(/Not connected[\s\S]*Error\s+The host ended/);
  await panel.audit("offline");
  await send("Try anyway");
  await panel.shows(/Not connected[\s\S]*Not connected/);
  await panel.press("nav [value=model]");
  await panel.press("#save");
  await panel.shows(/Save[\s\S]*Not connected/);
  await panel.press("nav [value=task]");
  fs.renameSync(`${binary}.away`, binary);
  await world.host.connected(pid);
  await until(
    "the panel has noticed",
    async () => !/not connected/i.test(await panel.eval("document.body.textContent")),
  );
  model.play(() => done());
  await panel.press("#again");
  await panel.shows(/Done/);
});

test("a task that runs when the browser quits is kept, beside those that the first release stored", async (t) => {
  const user = User.during(t);
  const scripted = await Model.startFor(user);
  t.after(() => scripted.stop());
  scripted.play(inTurn(() => ({ memory: "Half way", scroll: { down: true } })));
  let host = await user.startBrowser({ headed: true });
  const usage = { inputTokens: 1, outputTokens: 1 };
  const old = {
    id: "OLD",
    task: "An old task",
    startedAt: "2026-01-02T03:04:05.000Z",
    fromPanel: true,
    state: "ended",
  };
  const tasks = [{ ...old, tabId: "tab-a-1", url: "", steps: [], usage, ending: "done", success: true, text: "Found" }];
  await host.inBackground(`chrome.storage.local.set(${JSON.stringify({ tasks })})`);
  await host.open(world.site.page(""));
  let side = await openPanel(host);
  await side.press("#input");
  await side.type("Take your time");
  await side.key("Enter");
  await until("its step is stored", async () =>
    /Half way/.test(JSON.stringify(await side.eval("chrome.storage.local.get()"))),
  );
  await host.browser.stop();
  await until("the host has ended", () => user.cli(["status"]).then(() => user.sockets().length === 0));

  host = await user.startBrowser({ headed: true, profile: host.profile });
  await host.open(world.site.page(""));
  side = await openPanel(host);
  await side.press("nav [value=history]");
  await side.shows(/Take your time\s+Error[\s\S]*An old task\s+Done/);
  await side.press("#earlier [value=open]");
  await side.shows(/Half way[\s\S]*while the task was running/);
  await side.audit("interrupted");
  assert.deepEqual((await side.eval("chrome.storage.local.get('tasks')")).tasks.slice(1), tasks);
});

test("both languages have every phrase, with the same values in it", () => {
  const read = (path) => fs.readFileSync(join(root, "extension", path), "utf8");
  const [english, chinese] = ["en", "zh_CN"].map((locale) =>
    Object.entries(JSON.parse(read(`_locales/${locale}/messages.json`))).map(([name, { message }]) => [
      name,
      message.match(/\$\d/g),
    ]),
  );
  assert.deepEqual(chinese, english);
  const used = [...(read("ui/panel.html") + read("ui/popup.html")).matchAll(/__MSG_(\w+?)__/g)];
  assert.deepEqual(
    used.filter(([, name]) => !new Map(english).has(name)),
    [],
  );
});

test("the popup, the panel and the picker speak Chinese", async () => {
  // Chromium takes no language whose own pack is missing, as Debian's are. So Chinese stands in for English.
  const { browser, extensionDir } = world.host;
  const messages = (locale) => join(extensionDir, "_locales", locale, "messages.json");
  const { pid } = await world.host.call("status");
  fs.copyFileSync(messages("zh_CN"), messages("en"));
  await world.host.inBackground("setTimeout(() => chrome.runtime.reload(), 50)");
  await world.host.connected(pid);
  model ??= await Model.startFor(world.user);
  model.play(
    inTurn(
      () => ({ memory: "购物车是空的", scroll: { down: true } }),
      () => ({ ask_user: "要哪种颜色？" }),
    ),
  );
  const tab = await world.open("");
  await (await openPopup(world.host)).pressToClose("#pick");
  const user = await browser.attach(tab.targetId);
  await until("the picker speaks", async () =>
    /按 Esc 取消/.test(await user.inShadowRoot("tabwire-overlay", "this.textContent")),
  );
  await pressKey(user, "Escape", { text: undefined });
  const popup = await openPopup(world.host);
  await popup.shows(/已连接[\s\S]*打开侧边栏/);
  await popup.audit("popup-chinese");
  panel = await openPanel(world.host, popup);
  await panel.shows(/想让这个标签页做什么/);
  await send("把茶壶加入购物车");
  await panel.shows(/记忆\s+购物车是空的[\s\S]*等待回答[\s\S]*步数：2/);
  assert.equal(await panel.eval("document.documentElement.lang"), "zh-CN");
  await panel.audit("chinese");
});
