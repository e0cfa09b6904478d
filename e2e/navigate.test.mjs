import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { clickAt } from "./fixtures/hands.mjs";
import { setPaused } from "./fixtures/panel.mjs";
import { inFirefox, Site, until, useWorld } from "./harness/index.mjs";

const world = useWorld();
const go = (action, input) => world.host.call("navigate", { action, ...input });
const fails = (code, action, input) => world.host.fails(code, "navigate", { action, ...input });
const open = (html, options) => go("open", { url: world.site.page(html, options) });
const run = async (pageId, code) => (await world.host.call("eval", { pageId, code, timeoutMs: 20_000 })).value;
const activeTab = async () => (await world.host.pages()).find(({ active }) => active).tabId;
const listed = async (id) => (await world.host.pages()).find(({ tabId }) => tabId === id);
const texts = ({ logs }) => logs.map(({ text }) => text);
const redirect = (path, location) => world.site.file(path, "text/html", "", { status: 302, headers: { location } });
const numberOf = (tabId) => Number.parseInt(tabId.split("-")[2], 36);

afterEach(async () => {
  const { browser } = world.host;
  const left = async () => (await browser.targets()).filter(({ type, url }) => type === "page" && /^http/.test(url));
  for (const { targetId } of await left()) await browser.close(targetId).catch(() => {});
  await until("the tabs are closed", async () => (await left()).length === 0);
});

test("open loads an address as typed in a background tab, and gives its status and boot errors", async () => {
  const before = await activeTab();
  world.site.route("/late.js", (_, response) => setTimeout(() => response.end("throw new Error('boot')"), 200));
  const url = world.site.page("<title>Shop</title><script async src=/late.js></script>", { status: 500 });
  const page = await go("open", { url: url.replace("http://", "") });
  assert.deepEqual([page.url, page.title, page.status, page.active], [url, "Shop", 500, false]);
  assert.match(texts(page).join(), /Error: boot/);
  assert.equal(await run(page.pageId, "document.readyState"), "complete");

  const again = await go("reload", { pageId: page.pageId });
  assert.notEqual(again.pageId, page.pageId);
  assert.equal(texts(again).filter((text) => text.includes("boot")).length, 1);
  assert.equal((await fails("page_gone", "reload", { pageId: page.pageId })).details.successor, again.pageId);
  assert.equal(await activeTab(), before);

  assert.equal((await go("activate", { pageId: page.tabId })).active, true);
  assert.equal(await activeTab(), page.tabId);
  await go("close", { pageId: page.tabId });
  assert.equal(await listed(page.tabId), undefined);
});

test("the server sees a first-party visit, with its strict cookies", async () => {
  const first = await open("", { headers: { "set-cookie": "strict=1; SameSite=Strict" } });
  const url = world.site.route("/echo", ({ headers }, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end(`<title>${headers.cookie}</title>`),
  );
  assert.equal((await go("open", { url })).title, "strict=1");
  assert.equal((await go("goto", { pageId: first.tabId, url })).title, "strict=1");
});

test("chatter doesn't crowd out a boot error", async () => {
  const page = await open("<script>for (let i = 0; i < 400; i++) console.log(i); console.error('last')</script>");
  assert.deepEqual(texts(page), ["last"]);
  assert.match(page.note, /logs/);
  assert.deepEqual((await open("<script>for (let i = 0; i < 40; i++) console.log(i)</script>")).logs, []);
});

test("bad input is refused before anything happens", async () => {
  const count = (await world.host.pages()).length;
  for (const url of [
    "javascript:alert(1)",
    " JavaScript:1",
    "data:text/html,x",
    "chrome://settings",
    "a b",
    "/x",
    "",
  ]) {
    await fails("invalid_input", "open", { url });
  }
  await fails("invalid_input", "close");
  await fails("invalid_input", "close", { pageId: "active" });
  await fails("invalid_input", "reload", { url: "localhost:1" });
  await fails("not_allowed", "open", { url: world.site.url("/never", "shop.example") });
  assert.equal((await world.host.pages()).length, count);
  assert.ok(!world.site.requests.includes("GET /never"));
});

test("the user's other sites are left alone, and a blank tab may be used", async () => {
  const url = world.site.page("<title>Ours</title>");
  const theirs = await world.open("<title>Mail</title>", { host: "mail.example" });
  for (const action of ["reload", "back", "forward", "activate", "close"]) {
    await fails("not_allowed", action, { pageId: theirs.tabId });
  }
  await fails("not_allowed", "goto", { pageId: theirs.tabId, url });
  assert.equal((await go("open", { url })).title, "Ours");

  const blank = await go("open", { url: "about:blank" });
  assert.equal((await go("goto", { pageId: blank.tabId, url })).title, "Ours");
  const { id } = await world.host.inBackground("chrome.tabs.create({})");
  const isNew = ({ tabId, url }) => numberOf(tabId) === id && /^(chrome|about):/.test(url);
  const { tabId } = await until("the new tab shows", async () => (await world.host.pages()).find(isNew));
  assert.equal((await go("goto", { pageId: tabId, url })).title, "Ours");
});

test("a redirect to a site that isn't allowed shows only its origin, and can be left", async () => {
  const login = world.site.page("<title>Private</title>", { host: "login.example" });
  const { tabId: pageId, url } = await open("");
  for (const start of [
    redirect("/out", `${login}?user=ada`),
    world.site.page(`<script>location = "${login}"</script>`),
  ]) {
    const failure = await fails("not_allowed", "goto", { pageId, url: start });
    assert.equal(failure.details.url, new URL(login).origin);
    assert.doesNotMatch(JSON.stringify(failure), /Private|ada/);
    await fails("not_allowed", "reload", { pageId });
    await fails("not_allowed", "back", { pageId });
    assert.equal((await go("goto", { pageId, url })).url, url);
  }
});

test("redirects by the server, a script or a meta tag are followed, also through another site", async () => {
  const end = world.site.page("<title>End</title>");
  const script = `<script>location.replace("${end}")</script>`;
  const { tabId: pageId } = await open("");
  for (const url of [
    redirect("/on", end),
    world.site.page(script),
    world.site.page(`<script>onload = () => location.assign("${end}")</script>`),
    world.site.page(`<meta http-equiv=refresh content="0; url=${end}">`),
    redirect("/sso", world.site.page(script, { host: "login.example" })),
  ]) {
    const page = await go("goto", { pageId, url });
    assert.deepEqual([page.url, page.title, page.status], [end, "End", 200], url);
  }
});

test("back and forward move one entry, within a document and through the cache", async () => {
  const first = await open("<title>One</title><script>console.log('boot')</script>");
  const pageId = first.tabId;
  assert.match((await fails("invalid_input", "back", { pageId })).message, /no page to go back to/);
  const hashed = await go("goto", { pageId, url: "#part" });
  assert.deepEqual([hashed.pageId, hashed.url, hashed.status], [first.pageId, `${first.url}#part`, 200]);
  const second = await go("goto", { pageId, url: new URL(world.site.page("<title>Two</title>")).pathname });
  await fails("invalid_input", "forward", { pageId });

  const cached = await go("back", { pageId });
  assert.deepEqual([cached.pageId, cached.url, cached.title], [first.pageId, hashed.url, "One"]);
  assert.match(cached.note, /cache/);
  assert.ok(!texts(cached).includes("boot"));
  assert.equal((await go("back", { pageId })).url, first.url);
  await go("forward", { pageId });
  assert.equal((await go("forward", { pageId })).url, second.url);
});

test("a refused connection is named, and the tab can go back or try again", async () => {
  const stopped = await Site.start();
  stopped.stop();
  const { tabId: pageId, url } = await open("");
  const failure = await fails("unsupported", "goto", { pageId, url: stopped.url("/") });
  assert.match(failure.message, /refused.*ERR_CONNECTION_REFUSED/);
  await fails("unsupported", "reload", { pageId });
  assert.equal((await go("back", { pageId })).url, url);
  assert.equal((await go("goto", { pageId, url: "/missing" })).status, 404);
});

test("a 204 and a download are no success, and leave no tab behind", async () => {
  await world.host.browser.saveDownloadsIn(world.user.project);
  const page = await open("");
  const count = (await world.host.pages()).length;
  const download = world.site.file("/a.zip", "application/zip", "PK");
  for (const [url, cause] of [
    [world.site.file("/empty", "text/html", "", { status: 204 }), /204/],
    [download, /download/],
  ]) {
    assert.match((await fails("unsupported", "goto", { pageId: page.pageId, url })).message, cause);
    assert.match((await fails("unsupported", "open", { url })).message, cause);
  }
  await until("the new tabs are gone", async () => (await world.host.pages()).length === count);
  assert.equal((await open(`<title>Thanks</title><script>location = "${download}"</script>`)).title, "Thanks");
});

test("a load that never ends times out with what is known, and the next navigation works", async () => {
  const never = world.site.route("/never.png", () => {});
  const { tabId: pageId, url } = await open("");
  const slow = world.site.page(`<script>console.error("early")</script><img src="${never}">`);
  const loading = await fails("timeout", "goto", { pageId, url: slow, timeoutMs: 2000 });
  assert.deepEqual([loading.details.url, texts(loading.details)], [slow, ["early"]]);
  assert.match((await fails("timeout", "goto", { pageId, url: never, timeoutMs: 500 })).message, /had not come/);
  assert.equal((await go("goto", { pageId, url })).url, url);
});

test("an alert during the load is reported, and goto or reload gets past one", async () => {
  const url = world.site.page("<script>if (!sessionStorage.seen) { sessionStorage.seen = 1; alert('Hello') }</script>");
  const { tabId: pageId } = await world.open("");
  assert.match((await fails("dialog_open", "goto", { pageId, url })).message, /Hello/);
  await fails("dialog_open", "back", { pageId });
  assert.equal((await go("reload", { pageId })).status, 200);
});

test("a page that asks before it is left is no success", async () => {
  const url = world.site.page("");
  const guarded = async () => {
    const tab = await world.open("<script>onbeforeunload = (event) => event.preventDefault()</script>");
    // The browser asks only after a gesture.
    const user = await world.host.browser.attach(tab.targetId);
    await clickAt(user, { x: 5, y: 5 }).finally(user.detach);
    return tab;
  };
  for (const [action, input] of [["goto", { url }], ["reload"], ["close"]]) {
    const tab = await guarded();
    const { error } = (await world.host.post("navigate", { action, pageId: tab.tabId, ...input })).body;
    // In Firefox the question can block the page just as a hang does.
    assert.match(
      `${error?.code} ${error?.message}`,
      inFirefox ? /^(dialog_open|page_busy) .*beforeunload/ : /^dialog_open .*beforeunload/,
    );
    assert.equal((await tab.info()).pageId, tab.pageId);
    if (inFirefox) await world.host.browser.close(tab.targetId);
    else await world.host.inBackground(`chrome.tabs.discard(${numberOf(tab.tabId)})`);
  }
});

test("reload ends a page that hangs", async () => {
  const html = "<title>Alive</title><script>addEventListener('message', () => { for (;;); })</script>";
  for (const { tabId } of [await open(html, { host: "a.test" }), await world.open(html, { host: "b.test" })]) {
    await world.host.post("eval", { pageId: tabId, code: "postMessage(0, '*')", timeoutMs: 500 });
    await world.host.fails("page_busy", "eval", { pageId: tabId, code: "1", timeoutMs: 300 });
    if (inFirefox) {
      // Nothing but closing the tab ends a hang there.
      assert.match((await fails("page_busy", "reload", { pageId: tabId })).hint, /close the tab/);
      continue;
    }
    const page = await go("reload", { pageId: tabId });
    assert.equal(await run(page.tabId, "document.title"), "Alive");
  }
});

test("a discarded tab loads again", async () => {
  let { tabId, url } = await open("<title>Kept</title>");
  for (const action of ["reload", "goto", "activate"]) {
    // Chromium gives the tab a new number, and Firefox does not.
    const renumbered = await world.host.inBackground(`chrome.tabs.discard(${numberOf(tabId)})`);
    if (renumbered) tabId = tabId.replace(/\w+$/, renumbered.id.toString(36));
    const page = await go(action, { pageId: tabId, url: action === "goto" ? url : undefined });
    assert.equal(await run(page.pageId, "document.title"), "Kept", action);
  }
});

test("an MCP connection stays on the tab that it opened, and the CLI takes ACTION URL", async () => {
  const agent = await world.user.mcp();
  const opened = await agent.text("navigate", { action: "open", url: world.site.page("<title>Mine</title>") });
  assert.match(opened, /status 200\n<page-text>\nTitle: Mine/);
  assert.match(await agent.text("debug_web", { action: "eval", code: "document.title" }), /Mine/);
  assert.match(await agent.text("navigate", { action: "close" }), /invalid_input/);
  assert.match(await world.user.run("navigate", "open", world.site.page("").replace("http://", "")), /status 200/);
});

test("a file loads once its folder is allowed, and none beside that folder does", async () => {
  const folder = `${pathToFileURL(world.user.project)}/`;
  fs.writeFileSync(join(world.user.project, "a b.html"), "<title>Local</title>");
  await fails("not_allowed", "open", { url: `${folder}a b.html` });
  await world.user.run("allow", folder);
  if (inFirefox) {
    assert.match(
      (await fails("unsupported", "open", { url: `${folder}a b.html` })).message,
      /no extension load a file/,
    );
    return;
  }
  const { title, tabId: pageId } = await go("open", { url: `${folder}a b.html` });
  assert.equal(title, "Local");
  await fails("not_allowed", "goto", { pageId, url: `${folder}../other.html` });
  assert.match((await fails("unsupported", "goto", { pageId, url: `${folder}absent.html` })).message, /no such file/);
  await go("close", { pageId });
});

test("nothing is opened, loaded or closed while Tabwire is paused", async () => {
  const [page, blank] = [await open("<p>"), await go("open", { url: "about:blank" })];
  await setPaused(world.host, true);
  try {
    for (const url of [page.url, "about:blank"])
      assert.match((await fails("not_allowed", "open", { url })).message, /paused/);
    for (const { tabId: pageId } of [page, blank]) {
      for (const action of ["reload", "back", "activate", "close"]) await fails("not_allowed", action, { pageId });
    }
  } finally {
    await setPaused(world.host, false);
  }
  await go("close", { pageId: blank.tabId });
});

test("the last tab stays, also when two calls close the last two at once", async () => {
  const mine = [await open("<p>"), await open("<p>")];
  const { browser } = world.host;
  for (const { targetId, type, url } of await browser.targets()) {
    if (type === "page" && !mine.some((page) => page.url === url)) await browser.close(targetId);
  }
  await until("two tabs are left", async () => (await world.host.pages()).length === 2);
  const close = ({ tabId }) => world.host.post("navigate", { action: "close", pageId: tabId });
  const codes = (await Promise.all(mine.map(close))).map(({ body }) => body.error?.code ?? "closed");
  assert.deepEqual(codes.sort(), ["closed", "unsupported"]);
  await go("goto", { pageId: (await world.host.pages())[0].tabId, url: "about:blank" });
});
