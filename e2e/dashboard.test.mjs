// The tests share one signed-in dashboard, and follow one another as a user's visit would.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { Dashboard, fillJournal, git, importSessions, MARKUP, serveShop } from "./fixtures/dashboard.mjs";
import { inFirefox, Site, User, until } from "./harness/index.mjs";
import { startServe } from "./harness/serve.mjs";

const ENTRIES = ".entries > li > div > pre";
const LOGGED = ".entries > [data-page-id] > div > pre";
const KEY_CODES = { ArrowUp: 38, Escape: 27 };
let user, site, host, server, page, shop, commit;

before(async () => {
  user = new User({ race: false });
  site = await Site.start();
  host = await user.startBrowser();
  server = await startServe(user);
});
after(async () => {
  site?.stop();
  await server?.stop();
  await user?.stop();
});

const newLink = async () => (await user.json("dashboard", "--no-open")).link;
const stored = (id) => user.json("journal", "show", id);
const press = (key) => page.key(key, KEY_CODES[key] && { text: undefined, windowsVirtualKeyCode: KEY_CODES[key] });

function downloaded(part) {
  const folder = join(user.dir, "downloads");
  const isIt = (name) => name.includes(part) && /\.(csv|md|jsonl?)$/.test(name);
  return until(`${part} is saved`, () => fs.readFileSync(join(folder, fs.readdirSync(folder).find(isIt)), "utf8"));
}

async function run(code) {
  await page.fill(".prompt textarea", code);
  await press("Enter");
}

test("the command's link signs in once, and leaves the token nowhere but in the tab", async () => {
  const opener = join(user.dir, "opener");
  fs.writeFileSync(opener, `#!/bin/sh\nprintf %s "$1" > "$0.link"\n`, { mode: 0o700 });
  const { code, stdout } = await user.cli(["dashboard"], { env: { BROWSER: opener } });
  const link = fs.readFileSync(`${opener}.link`, "utf8");
  assert.equal(code, 0);
  assert.ok(link.startsWith(server.url) && !(link + stdout).includes(server.token));

  page = await Dashboard.open(host.browser, server.url);
  await page.shows(/You are signed out\s+Run nmhost dashboard/);
  await page.audit("signed-out");
  await page.session.send("Page.navigate", { url: link });
  await page.shows(/No page is open/);
  await page.eval("window.stale = true; location.reload()");
  await until("the page has reloaded", () => page.eval("!window.stale"));
  await page.shows(/Connected[\s\S]*No page is open/);

  const history = await page.eval("navigation.entries().map(({ url }) => url)");
  assert.deepEqual(
    history.filter((url) => /code=/.test(url) || url.includes(server.token)),
    [],
  );
  assert.ok(history.length > 0);
  assert.deepEqual(await host.browser.cookies(), []);
  assert.equal(await page.eval("localStorage.length"), 0);

  const second = await Dashboard.open(host.browser, link);
  await second.shows(/This link is used up or has expired\s+Run nmhost dashboard/);
  await host.browser.close(second.targetId);
  await page.click("Journal");
  await page.shows(/No sessions yet\s+Connect an agent/);
  await page.audit("empty");
});

test("an agent gets nothing of the dashboard, under any name", async (t) => {
  t.after(() => page.session.send("Page.navigate", { url: server.url }));
  const own = async () => (await host.pages()).filter(({ url }) => url.includes(`:${server.port}`));
  const others = [];
  t.after(() => Promise.all(others.map((targetId) => host.browser.close(targetId))));
  for (const name of ["localhost", "127.0.0.1"]) others.push(await host.browser.open(`http://${name}:${server.port}/`));
  const tabs = await until("three dashboards are listed", async () => {
    const closed = (await own()).filter(({ access }) => access === "unsupported");
    return closed.length === 3 && closed;
  });
  const calls = {
    eval: { code: "sessionStorage.token" },
    snapshot: {},
    screenshot: {},
    inspect: {},
    logs: { history: true },
    network: {},
    act: { steps: [{ action: "click", selector: "a" }] },
    navigate: { action: "goto", url: `${server.url}/health` },
  };
  for (const { tabId, title, url } of tabs) {
    assert.deepEqual([title, url], ["", new URL(url).origin]);
    for (const [operation, input] of Object.entries(calls)) {
      const { message } = await host.fails("unsupported", operation, { pageId: tabId, ...input });
      assert.match(message, /dashboard is closed to agents/);
    }
  }
  await host.fails("unsupported", "navigate", { action: "open", url: `${server.url}/_tabwire/` });
  assert.match(await page.eval("Function.prototype.toString.call(fetch)"), /function fetch\(\) \{\s+\[native code/);

  // The user takes the signed-in tab to a page that agents may use, and which shares the dashboard's address.
  await page.session.send("Page.navigate", { url: `${server.url}/health` });
  const { tabId } = await until("it is open", async () => (await own()).find(({ access }) => access === "allowed"));
  const { message } = await host.fails("unsupported", "eval", { pageId: tabId, code: "sessionStorage.token" });
  assert.match(message, inFirefox ? /does not let Tabwire into/ : /sandboxed/);
  assert.notEqual(await page.eval("origin"), new URL(server.url).origin);
  const { requests } = await host.call("network", { pageId: tabId });
  assert.deepEqual(
    requests.map(({ url }) => url).filter((url) => !url.endsWith("/health")),
    [],
  );
});

test("Live follows a tab's console, filters it and evaluates in it", async () => {
  await page.shows(/No page is open/);
  await host.open(site.page("<title>Private</title>", { host: "bank.example" }), { background: true });
  await page.shows(/not open to agents[\s\S]*nmhost allow http:\/\/bank\.example/);
  shop = await host.open(serveShop(site), { background: true });
  await page.click("Cart · Shop");
  await page.shows(/cart restored[\s\S]*price is missing[\s\S]*TypeError.*amount/);
  await page.lists(".tabs strong", [`bank.example:${site.port}`, "Cart · Shop"]);

  await shop.eval(`for (let i = 0; i < 3; i++) console.log(${JSON.stringify(MARKUP)})`);
  await page.lists(".entries > li:last-child :is(pre, .chip)", [MARKUP, "×3"]);
  await run("({ sum: 1 + 2, title: document.title })");
  await page.lists(".answered pre", ['{"sum":3,"title":"Cart · Shop"}']);
  await run("missing()");
  await page.shows(/missing is not defined/);
  await press("ArrowUp");
  assert.equal(await page.eval("document.activeElement.value"), "missing()");
  await page.audit("console");

  await page.choose(".console select", "warn,error");
  await page.fill(".console [type=search]", "IS MISSING");
  await page.lists(LOGGED, ["price is missing for product gift-card"]);
  await shop.eval("console.log('stock is missing'); console.error('tax is missing')");
  await page.lists(LOGGED, ["price is missing for product gift-card", "tax is missing"]);
});

test("Live follows requests from their start to their end, and shows one whole", async () => {
  await page.click("Network");
  const answer = {};
  site.route("/slow", (_, response) => Object.assign(answer, { response }));
  await page.choose(".network select", "fetch,xhr");
  await shop.eval("void fetch('/slow').then((response) => response.text())");
  await page.lists("td.status", ["200", "500", "pending"]);
  answer.response.writeHead(201).end("late");
  await page.lists("td.status", ["200", "500", "201"]);
  await shop.eval("window.quit = new AbortController(); void fetch('/slow', { signal: quit.signal }).catch(() => {})");
  await page.lists("td.status", ["200", "500", "201", "pending"]);
  await shop.eval("quit.abort()");
  await page.lists("td.status", ["200", "500", "201", "aborted"]);

  await page.click("/api/checkout");
  await page.shows(/total is not a number[\s\S]*\{"items":3\}[\s\S]*content-type/);
  await page.audit("network");
  await press("Escape");
  assert.match(await page.eval("document.activeElement.textContent"), /checkout$/);
  await page.press(".network [type=checkbox]");
  await page.lists("td.status", ["500"]);

  const logs = join(user.home, "logs");
  const log = fs.readFileSync(join(logs, fs.readdirSync(logs)[0]), "utf8");
  assert.equal(log.match(/"eval".*"dashboard"/g).length, 2);
});

test("a flood is bounded, and a restart of the server loses nothing and repeats nothing", async () => {
  await page.click("Console");
  await page.choose(".console select", "");
  await page.fill(".console [type=search]", "line ");
  await page.lists(LOGGED, []);
  await shop.eval("for (let i = 1; i <= 1200; i++) console.log('line', i)");
  await page.lists(".entries > li:is(:first-child, :last-child) pre", ["line 201", "line 1200"]);
  await page.shows(/Earlier rows not shown: 204/); // With the four of the prompt.
  await page.click("Clear view");
  await shop.eval("console.log('line before')");
  await page.lists(ENTRIES, ["line before"]);

  await server.stop();
  await page.shows(/The server has stopped/);
  await shop.eval("console.log('line meanwhile')");
  server = await startServe(user, "--port", server.port);
  await page.lists(ENTRIES, ["line before", "line meanwhile"]);
  await shop.leave("location.reload()");
  await page.shows(/line meanwhile[\s\S]*The tab loaded a page/);
  await shop.eval("console.log('line after')");
  await page.lists(ENTRIES, ["line before", "line meanwhile", "line after"]);
  assert.equal(await page.eval("document.querySelectorAll('.entries .divider').length"), 1);
  assert.doesNotMatch(await page.text(), /has stopped/);
  await page.audit("reloaded");
});

test("the counts of failures start again with each load", async () => {
  await page.fill(".console [type=search]", "");
  await shop.eval("console.error('line wrong'); await fetch('/api/checkout')");
  // The load has a failed request and an exception, and the console has a row for each failed request.
  await page.lists(".badge", ["4", "2"]);
  await shop.leave("location.reload()");
  await page.shows(/line wrong[\s\S]*The tab loaded a page[\s\S]*TypeError.*amount/);
  await page.lists(".badge", ["2", "1"]);
});

test("Network marks each load, brings back what ends after Clear view, and reads any script", async () => {
  const ROWS = ".requests tbody tr:not(.divider) td:is(.status, .address)";
  const address = (path) => site.url(path).replace("http://", "");
  await page.click("Network");
  await page.press(".network [type=checkbox]");
  const held = site.hold("/late");
  await shop.eval("void fetch('/late').catch(() => {})");
  await page.shows(/pending/);
  await page.click("Clear view");
  await page.shows(/Nothing matches/);
  (await held).writeHead(503).end();
  await page.lists(ROWS, ["503", address("/late")]);
  await page.lists(".badge", ["3", "1"]);
  assert.doesNotMatch(await page.text(), /The tab loaded a page/);

  await shop.leave("location.reload()");
  await page.shows(/late[\s\S]*The tab loaded a page[\s\S]*api\/checkout/);
  assert.equal((await page.text()).match(/The tab loaded a page/g).length, 1);
  await page.choose(".network select", "");
  await page.shows(/late[\s\S]*The tab loaded a page[^/]*\/cart\s/);
  await page.choose(".network select", "fetch,xhr");
  await shop.eval("await fetch('/api/搜索?q=Été 100%25%26%E2%80%AE%FF')");
  await page.shows(/api\/搜索/);
  await page.audit("network-reloaded");
  await page.resize(380, 760);
  await page.audit("network-narrow");
  await page.resize(1280, 760);
  for (const match of ["API/搜索?q=été", "%e6%90%9c"]) {
    await page.fill(".network [type=search]", "nothing");
    await page.lists(ROWS, []);
    await page.fill(".network [type=search]", match);
    await page.lists(ROWS, ["404", address("/api/搜索?q=Été 100%25%26%E2%80%AE%FF")]);
  }
  await page.click("搜索");
  await page.shows(/GET\s+\S+搜索[\s\S]*As sent\s+\S+%E6%90%9C/);
  await page.click("Console");
  await shop.eval("history.replaceState(null, '', '/cart?用户')");
  await page.shows(/cart\?用户[\s\S]*api\/搜索/);
  await shop.eval("history.replaceState(null, '', '/cart')");
});

test("filters, Clear view and the prompt's results outlast a change of filter, tab or view", async () => {
  await page.click("Clear view");
  await run("console.log('kept one'); 6 * 7");
  await page.lists(".answered pre", ["42"]);
  await shop.eval("console.log('kept two'); console.log('other')");
  await page.shows(/other/);
  await page.fill(".console [type=search]", "kept t");
  const expected = ["console.log('kept one'); 6 * 7", "42", "kept two"];
  await page.lists(ENTRIES, expected);
  await page.fill(".prompt textarea", "half typed");
  for (const [away, sign, back] of [
    ["bank.example", /nmhost allow/, "Cart · Shop"],
    ["Journal", /No sessions yet/, "Live"],
  ]) {
    await page.click(away);
    await page.shows(sign);
    await page.click(back);
    await page.lists(ENTRIES, expected);
    const values = "[...document.querySelectorAll('[type=search], textarea')].map(({ value }) => value)";
    assert.deepEqual(await page.eval(values), ["kept t", "half typed", "%e6%90%9c"]);
  }
  await page.fill(".console [type=search]", "");
  await page.shows(/kept one[\s\S]*42[\s\S]*kept two[\s\S]*other/);
  assert.doesNotMatch(await page.text(), /cart restored/);
});

test("requests that arrive between press and release do not take the click", async () => {
  await page.click("Network");
  await page.fill(".network [type=search]", "/row/");
  const fetchRows = (from) => shop.eval(`for (let i = ${from}; i < ${from + 40}; i++) await fetch("/row/" + i)`);
  await fetchRows(0);
  await page.shows(/row\/39/);
  await page.pressDuring(".requests tr:last-child button", async () => {
    await page.countMessages(/row\/\d\d/);
    await fetchRows(40);
    await until("the page has heard of them", () => page.eval("heard > 0"));
  });
  await page.shows(/row\/79[\s\S]*Request[\s\S]*GET\s+\S+row\/39/);
});

test("a server that hangs is not called connected, and is again once it answers", async (t) => {
  t.after(() => process.kill(server.pid, "SIGCONT"));
  await page.click("Console");
  process.kill(server.pid, "SIGSTOP");
  await page.shows(/Not answering[\s\S]*may be suspended/);
  await page.audit("silent");
  await shop.eval("console.log('while it hung')");
  process.kill(server.pid, "SIGCONT");
  await page.shows(/Connected to nmhost[\s\S]*while it hung/);
  assert.doesNotMatch(await page.text(), /suspended/);
});

test("the journal is searched and paged, with markup as text", async () => {
  commit = await fillJournal(user);
  await page.click("Journal");
  await page.shows(/1–20 of 23/);
  await page.lists(".records li:nth-child(2) a", [MARKUP, "<b>tag</b>"]);
  await page.shows(/23 in all/);
  await page.audit("sessions");
  await page.click("Next");
  await page.shows(/21–23 of 23/);
  await page.fill("[type=search]", "gift card");
  await page.lists(".records .title", ["The cart crashes when it holds a gift card"]);
  assert.equal(await page.eval("location.hash"), "#/journal/sessions?q=gift+card");

  await page.go("#/journal/sessions/s-markup");
  await page.lists("h1", [MARKUP]);
  assert.doesNotMatch(await page.text(), /THE END/);
  await page.click("Show all");
  await page.shows(/THE END/);
  assert.equal(await page.eval("document.querySelectorAll('main :is(script, img, b)').length"), 0);
  // All but the first are the names of other routes.
  for (const place of ["sessions/s-none", "sessions/stats", "sessions/unbound", "commits/bind", "commits/unbind"]) {
    await page.go(`#/journal/${place}`);
    await page.shows(new RegExp(`could not be loaded\\s+The journal has no ${place.replace("s/", " ")}\\.`));
  }
});

test("a session is one timeline, and takes tags, a note and a commit", async () => {
  await page.go("#/journal/sessions/s-cart");
  await page.fill("[name=note]", "Ask about vouchers");
  await page.fill("[name=tag]", "cart, 购物车");
  await press("Enter");
  await page.press('[aria-label="Remove the tag bug"]');
  await page.lists("aside .chips a", ["cart", "购物车"]);
  await page.click("Bind a commit");
  await page.fill("dialog input", "no-such-branch");
  await press("Enter");
  await until("the dialog says why", () =>
    page.eval("/no-such-branch/.test(document.querySelector('dialog [role=alert]').innerText)"),
  );
  await page.fill("dialog input", commit.slice(0, 8));
  await press("Enter");
  await page.lists(".timeline strong", [
    "You",
    "Browser · error seen",
    "Tool · Edit",
    "Browser · error gone",
    "Agent",
    "Commit",
  ]);
  await page.click("Save");
  await page.shows(/Saved\./);
  const { tags, note, commitHash } = await stored("s-cart");
  assert.deepEqual([tags, note, commitHash], [["cart", "购物车"], "Ask about vouchers", commit]);
  await page.audit("session");

  await host.browser.allowClipboard();
  await page.click("Copy context");
  await page.shows(/Copied/);
  assert.match(await page.eval("navigator.clipboard.readText()"), /Earlier work[\s\S]*gift card/);
});

test("a note and tags that were changed elsewhere are not overwritten", async () => {
  const note = () => page.eval("document.querySelector('[name=note]').value");
  const open = async (id, title) => {
    await page.go(`#/journal/sessions/${id}`);
    await page.lists("h1", [title]);
  };
  await open("s-chore1", "Chore number 1");
  await page.fill("[name=note]", "Typed here");
  await user.run("journal", "note", "s-chore1", "Written in a shell");
  // The draft outlasts a visit to another view, which loads the changed note.
  await open("s-chore2", "Chore number 2");
  await open("s-chore1", "Chore number 1");
  await page.click("Save");
  await page.shows(/Not saved: this note was changed elsewhere/);
  assert.equal(await note(), "Written in a shell\n\nTyped here");
  assert.equal((await stored("s-chore1")).note, "Written in a shell");
  await page.audit("note-conflict");
  await page.click("Save");
  await page.lists("aside .notice:not([hidden])", []);
  assert.equal((await stored("s-chore1")).note, "Written in a shell\n\nTyped here");

  await user.run("journal", "note", "s-chore1", "Two\r\nlines");
  await page.click("Save");
  await page.shows(/Here it is as it is now/);
  assert.deepEqual([await note(), (await stored("s-chore1")).note], ["Two\nlines", "Two\r\nlines"]);
  await page.fill("[name=note]", "Mine alone");
  await page.click("Save");
  await page.lists("aside .notice:not([hidden])", []);
  assert.equal((await stored("s-chore1")).note, "Mine alone");

  await user.run("journal", "tag", "s-chore1", "shell,stale");
  await page.fill("[name=tag]", '["here"]');
  await press("Enter");
  await page.lists("aside .chips a", ["shell", "stale", '["here"]']);
  await user.run("journal", "tag", "s-chore1", "--remove", "stale");
  await page.press('[aria-label="Remove the tag stale"]');
  await page.lists("aside .chips a", ["shell", '["here"]']);
  await page.press("aside .chips li:last-child button");
  await page.lists("aside .chips a", ["shell"]);
});

test("every view is in Chinese too, fits a narrow window, and keeps the chosen theme", async () => {
  await shop.call("clear");
  await shop.eval("console.warn('line after')");
  await page.choose("[name=language]", "zh");
  await page.resize(380, 760);
  for (const [name, hash, pattern] of [
    ["session", "#/journal/sessions/s-cart", /复制上下文[\s\S]*浏览器 · 错误消失/],
    ["commit", `#/journal/commits/${commit}`, /Gift cards get[\s\S]*会话[\s\S]*The cart crashes/],
    ["commits", "#/journal/commits?q=price", /Count an item[\s\S]*1 个会话[\s\S]*活动/],
    ["console", `#/live/${shop.tabId}/console`, /控制台[\s\S]*line after/],
  ]) {
    await page.go(hash);
    await page.shows(pattern);
    await page.audit(`zh-${name}`);
  }
  assert.equal(await page.eval("document.documentElement.lang"), "zh-CN");
  await page.choose("[name=theme]", "dark");
  await page.eval("window.stale = true; location.reload()");
  await until("the page has reloaded", () => page.eval("!window.stale"));
  await page.shows(/控制台/);
  assert.equal(await page.eval("getComputedStyle(document.body).backgroundColor"), "rgb(28, 31, 36)");
  await page.choose("[name=theme]", "");
  await page.choose("[name=language]", "en");
  await page.resize(1280, 760);
});

test("sessions are exported, unbound, and deleted only once confirmed", async () => {
  const downloadPath = join(user.dir, "downloads");
  fs.mkdirSync(downloadPath);
  await host.browser.saveDownloadsIn(downloadPath);
  await page.go("#/journal/sessions?tag=cart");
  await page.shows(/1–1 of 1/);
  await page.click("Export");
  await page.choose("dialog select", "csv");
  await page.fill("[name=keyword]", "nowhere");
  await page.click("Download");
  await page.shows(/no file was saved/);
  await page.audit("export");
  await page.fill("[name=keyword]", "gift");
  await page.click("Download");
  assert.deepEqual((await downloaded(".csv")).match(/^s-\w+/gm), ["s-cart"]);

  await page.click("The cart crashes");
  await page.click("Unbind");
  await page.shows(/Not bound to a commit/);
  assert.equal((await stored("s-cart")).commitHash, undefined);
  await page.click("Export");
  await downloaded("s-cart.jsonl");

  await page.click("Delete");
  await page.shows(/Delete this session\?/);
  await press("Enter"); // The focus is on Cancel.
  await page.lists("dialog", []);
  const whole = await stored("s-cart");
  await page.click("Delete");
  await page.click("Delete");
  await page.shows(/Nothing matches/); // The list still has its filter.
  assert.equal((await user.cli(["journal", "show", "s-cart"])).code, 1);
  await user.run("journal", "import", join(downloadPath, "s-cart.jsonl"));
  const restored = await stored("s-cart");
  assert.deepEqual([restored.transcript, restored.evidence], [whole.transcript, whole.evidence]);
});

test("a tab's trail is shown, and saved as `repro save` would", async () => {
  const buttons = `<input type=password aria-label=PIN><button onclick="pay()">${MARKUP.replaceAll("<", "&lt;")}</button>`;
  const till = await host.open(site.page(`<title>Till</title>${buttons}`), { background: true });
  await page.go(`#/live/${till.tabId}/console`);
  await page.shows(/Nothing logged/);
  await page.click("Trail");
  await page.shows(/Loaded http[\s\S]*No error has followed/);
  const steps = [
    { action: "fill", selector: "input", text: "hunter2" },
    { action: "click", selector: "button" },
  ];
  await till.call("act", { steps });
  await page.shows(/1\.\s+fill[\s\S]*2\.\s+click button "<script>[\s\S]*pay is not defined[\s\S]*from REPRO_SECRET_1/);
  await page.audit("trail");
  await page.fill("[name=expect]", "Paid");
  await page.click("Save as a repro");
  await user.run("repro", "save", "till.json", "--page", till.tabId, "--expect", "Paid");
  assert.equal(await downloaded("repro.json"), fs.readFileSync(join(user.project, "till.json"), "utf8"));

  await page.choose("[name=language]", "zh");
  await page.resize(380, 760);
  await page.shows(/操作轨迹[\s\S]*保存为复现用例[\s\S]*pay is not defined/);
  await page.audit("zh-trail");
  await page.choose("[name=language]", "en");
  await page.resize(1280, 760);
  await host.browser.close(till.targetId);
});

test("the first click after coming back to the window opens what was pressed", async () => {
  await page.go("#/journal/sessions");
  await page.shows(/1–20 of 23/);
  const loads = "performance.getEntriesByType('resource').filter(({ name }) => name.includes('/api/sessions?')).length";
  await page.pressDuring(".records .title", async () => {
    await importSessions(user, [{ id: "s-new", prompt: "Written meanwhile", createdAt: new Date().toISOString() }]);
    await page.eval("performance.clearResourceTimings(); dispatchEvent(new Event('focus'))");
    await until("the list has been fetched again", () => page.eval(loads));
  });
  await page.lists("h1", ["The cart crashes when it holds a gift card"]);
  await page.click("‹ Sessions");
  await page.shows(/Written meanwhile/);

  // What has not changed is not drawn again, so a selection stays.
  await page.eval("getSelection().selectAllChildren(document.querySelector('.records .title'))");
  await page.eval("dispatchEvent(new Event('focus'))");
  await page.lists("[aria-busy]", []);
  assert.equal(await page.eval("String(getSelection())"), "Written meanwhile");
});

test("a search leads to its hit in a long session, and Back to the list as it was", async () => {
  const ago = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
  const transcript = Array.from({ length: 700 }, (_, i) => ({
    role: i % 2 ? "assistant" : "user",
    content: `Turn ${i + 1}`,
    timestamp: ago(i < 600 ? 40 : 2),
  }));
  transcript[9].content = "A voucher, and no devouchering";
  transcript[429].content = `${"filler ".repeat(200)}applyVoucher gives a Réduction on 购物车`;
  const long = { id: "s-long", prompt: "Turn 1", createdAt: ago(40), lastActivityAt: ago(2), transcript };
  await importSessions(user, [{ ...long, workspacePath: user.project }]);
  await page.fill("[type=search]", "voucher reduction 物车");
  await page.lists(".records .title", ["Turn 1"]);
  const times = "[...document.querySelectorAll('.records time')].map((each) => each.dateTime)";
  assert.deepEqual(await page.eval(times), [long.createdAt, long.lastActivityAt]);
  await page.audit("search");
  await page.click("Turn 1");
  await page.lists("[aria-current=true] mark", ["Voucher", "Réduction", "物车"]);
  assert.ok(await page.inView("[aria-current=true] mark"));
  await page.shows(/Match 2 of 2/);
  await page.audit("hit");
  await page.click("Next");
  await page.lists("[aria-current=true] mark", ["voucher"]);
  assert.ok(await page.inView("[aria-current=true] mark"));
  await page.click("‹ Sessions");
  await page.lists(".records .title", ["Turn 1"]);
  assert.equal(await page.eval("document.querySelector('[type=search]').value"), "voucher reduction 物车");

  await page.go("#/journal/sessions");
  await page.choose("[name=period]", "90");
  await page.shows(/1–20 of 25/);
  await page.press(".records li:last-child .title");
  await page.click("‹ Sessions");
  await until("the list is where it was left", () => page.inView(".records li:last-child .title"));
  assert.equal(await page.eval("document.querySelector('[name=period]').value"), "90");
});

test("a commit finds its session, is marked once amended, and comes first in a narrow window", async () => {
  await user.run("journal", "init");
  fs.writeFileSync(join(user.project, "coupons.js"), "applyCoupons();\n");
  git(user, "add", "coupons.js");
  git(user, "branch", "-M", "main");
  git(user, "checkout", "-qb", "feature");
  git(user, "commit", "-qm", "Apply coupons");
  const first = git(user, "rev-parse", "--short=7", "HEAD");
  await user.run("journal", "bind", "s-long", first);
  git(user, "commit", "-q", "--amend", "-m", "Apply coupons once");
  const second = git(user, "rev-parse", "--short=7", "HEAD");
  for (const words of [second, "coupons once"]) {
    await page.go(`#/journal/sessions?${new URLSearchParams({ q: `${words} turn` })}`);
    await page.lists(".records a", ["Turn 1", second]);
  }
  await page.go("#/journal/sessions/s-long?q=once");
  await page.lists("[aria-current=true] mark", ["once"]);
  await page.lists("s", ["Apply coupons", "Apply coupons"]);
  await page.lists(".replaced", [`Replaced by ${second}`, `Replaced by ${second}`]);
  await page.audit("amended");

  await page.resize(380, 760);
  await page.go("#/journal/sessions/s-long");
  await page.lists("mark", []);
  await until(
    "tags and commits are in view",
    async () => (await page.inView(".bindings")) && page.inView("[name=tag]"),
  );
  await page.audit("narrow-session");
  await page.resize(1280, 760);
  await page.click("Show more");
  await page.press(`[aria-label="Unbind ${first}"]`);
  await page.lists("aside s", []);
  assert.equal(await page.eval("document.querySelectorAll('.timeline > li').length"), 400);
});

test("a weekly report is of the last week, and a pull request description of a range", async () => {
  const download = async (format) => {
    await page.click("Download");
    return downloaded(format);
  };
  const day = (ago) => new Date(Date.now() - ago * 86_400_000).toLocaleDateString("sv");
  await page.go("#/journal/sessions");
  await page.shows(/Written meanwhile/);
  await page.click("Export");
  const weekly = await download("weekly-report");
  assert.match(weekly, new RegExp(`From ${day(6)} to ${day(0)}\n[^]*Turn 601 .*begun ${day(40)}`));
  assert.doesNotMatch(weekly, /Chore number 20/);

  await page.click("Export");
  await page.choose("dialog select", "pr-description");
  await until("the repository is filled in", () => page.eval("document.querySelector('[name=workspace]').value"));
  await page.fill("[name=range]", "nowhere..HEAD");
  await page.click("Download");
  await page.shows(/nowhere/);
  await page.audit("export-range");
  await page.fill("[name=range]", "main..HEAD");
  const description = await download("pr-description");
  assert.match(description, /Apply coupons once/);
  assert.doesNotMatch(description, /gift card|Chore/);
});

test("a new token signs the page out; all along it had no fault, and asked no other server", async () => {
  await user.run("token", "--rotate");
  await page.shows(/You are signed out/);
  await page.session.send("Page.navigate", { url: await newLink() });
  await page.shows(/Cart · Shop/);
  // The tab was on /health for a while, whose sandbox is meant to block scripts.
  assert.deepEqual(
    page.faults.filter((fault) => !fault.startsWith(`Blocked script execution in '${server.url}/health'`)),
    [],
  );
  assert.deepEqual(
    page.requested.filter((url) => /^https?:/.test(url) && !url.startsWith(server.url)),
    [],
  );
});

test("with no server and no browser to open, the command serves and prints the link", async (t) => {
  await server.stop();
  const env = { ...user.env, BROWSER: "false" };
  const child = spawn(user.binary, ["dashboard", "--port", "0"], { env, stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => child.kill());
  let printed = "";
  createInterface({ input: child.stdout }).on("line", (line) => (printed += `${line}\n`));
  await until("it serves", () => /Ctrl-C/.test(printed));
  assert.match(printed, /^No browser could be opened/);
  await page.session.send("Page.navigate", { url: printed.match(/http\S+#code=\w+/)[0] });
  await page.shows(/Connected[\s\S]*Cart · Shop/);
  await page.lists(".tabs strong", [`bank.example:${site.port}`, "Cart · Shop"]);
  child.kill("SIGINT");
  assert.equal((await once(child, "exit"))[0], 0);
});

test("with no browser connected, Live says what to do and the journal still answers", async (t) => {
  const lone = new User({ race: false });
  const serving = await startServe(lone);
  t.after(() => serving.stop().then(() => lone.stop()));
  await page.session.send("Page.navigate", { url: (await lone.json("dashboard", "--no-open")).link });
  await page.shows(/No browser is connected\s+Run nmhost install/);
  page.faults = [];
  await page.audit("no-browser");
  await page.go("#/journal/commits");
  await page.shows(/No commits yet/);
  assert.deepEqual(page.faults, []);
});
