// The tests share one signed-in dashboard, and follow one another as a user's visit would.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { Dashboard, fillJournal, MARKUP, serveShop } from "./fixtures/dashboard.mjs";
import { inFirefox, Site, User, until } from "./harness/index.mjs";
import { startServe } from "./harness/serve.mjs";

const ENTRIES = ".entries > li > div > pre";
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
  await page.lists(ENTRIES, ["price is missing for product gift-card"]);
  await shop.eval("console.log('stock is missing'); console.error('tax is missing')");
  await page.lists(ENTRIES, ["price is missing for product gift-card", "tax is missing"]);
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
  await page.shows(/Nothing matches/);
  await shop.eval("for (let i = 1; i <= 1200; i++) console.log('line', i)");
  await page.lists(".entries > li:is(:first-child, :last-child) pre", ["line 201", "line 1200"]);
  await page.shows(/Earlier rows not shown: 200/);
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
  assert.equal(await page.eval("document.querySelectorAll('.divider').length"), 1);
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
  const downloaded = (ending) =>
    until(`a ${ending} file is saved`, () =>
      fs.readFileSync(
        join(
          downloadPath,
          fs.readdirSync(downloadPath).find((name) => name.endsWith(ending)),
        ),
        "utf8",
      ),
    );
  await page.go("#/journal/sessions?tag=cart");
  await page.shows(/1–1 of 1/);
  await page.click("Export");
  await page.choose("dialog select", "csv");
  await page.fill("dialog [type=text]", "nowhere");
  await page.click("Download");
  await page.shows(/no file was saved/);
  await page.audit("export");
  await page.fill("dialog [type=text]", "gift");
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
  await page.shows(/1–20 of 22/);
  assert.equal((await user.cli(["journal", "show", "s-cart"])).code, 1);
  await user.run("journal", "import", join(downloadPath, "s-cart.jsonl"));
  const restored = await stored("s-cart");
  assert.deepEqual([restored.transcript, restored.evidence], [whole.transcript, whole.evidence]);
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
