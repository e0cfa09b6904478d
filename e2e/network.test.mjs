import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import validate from "har-validator";
import { WebSocketServer } from "ws";
import { inFirefox, refusedUrl, Site, until, useWorld } from "./harness/index.mjs";

const world = useWorld();

const GIF = Buffer.from("R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=", "base64");
const pathOf = ({ url }) => new URL(url).pathname;
const requests = async (tab, input) => (await tab.call("network", { limit: 300, ...input })).requests;
const rows = async (tab, input) => (await requests(tab, input)).map((each) => [pathOf(each), each.type, each.status]);
const errors = async (tab) => (await tab.entries({ level: "error" })).map(({ kind, text }) => `${kind}: ${text}`);

async function detail(tab, match) {
  const found = await requests(tab, { match });
  assert.equal(found.length, 1, JSON.stringify(found));
  return (await tab.call("network", { id: found[0].id })).request;
}

function echo() {
  return world.site.route("/echo", async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    response.writeHead(200, { "content-type": "text/plain; charset=utf-8", "x-reply": "yes" }).end(`got ${body}`);
  });
}

function redirect(path, location, host) {
  return world.site.route(path, (_, response) => response.writeHead(302, { location }).end(), host);
}

test("lists every kind of request from the first of a load, without a debugger", async () => {
  const { site } = world;
  const sockets = new WebSocketServer({ server: site.server });
  site.file("/a.css", "text/css", "p{}");
  site.file("/a.js", "text/javascript", "");
  site.file("/a.gif", "image/gif", GIF);
  site.file("/frame", "text/html", "<script>parent.inner = fetch('/echo?inner').then((r) => r.text())</script>");
  echo();
  const page =
    site.page(`<link rel=stylesheet href=/a.css><script src=/a.js></script><img src=/a.gif><iframe src=/frame></iframe>
    <script>done = Promise.all([fetch("/echo").then((r) => r.text()),
      new Promise((onloadend) => { const x = Object.assign(new XMLHttpRequest(), { onloadend }); x.open("GET", "/echo?xhr"); x.send() }),
      new Promise((onopen) => Object.assign(new WebSocket("ws://" + location.host + "/ws"), { onopen }))])</script>`);
  const tab = await world.host.open(redirect("/start", page));
  await tab.eval("await done; await inner");
  const listed = await tab.call("network", { pageId: tab.pageId });
  assert.deepEqual(
    listed.requests.map((each) => `${each.type} ${each.status} ${pathOf(each)}`).sort(),
    [
      `document 200 ${new URL(page).pathname}`,
      "document 200 /frame",
      "stylesheet 200 /a.css",
      "script 200 /a.js",
      "image 200 /a.gif",
      "fetch 200 /echo",
      "fetch 200 /echo",
      "xhr 200 /echo",
      "websocket 101 /ws",
    ].sort(),
  );
  assert.equal(listed.requests[0].url, page);
  assert.deepEqual(
    listed.requests[0].redirects.map((hop) => [pathOf(hop), hop.status]),
    [["/start", 302]],
  );
  assert.deepEqual(listed.capture.gaps, []);
  assert.equal((await detail(tab, "inner")).responseBody, "got ");
  assert.deepEqual(await rows(tab, { type: "Script, xhr" }), [
    ["/a.js", "script", 200],
    ["/echo", "xhr", 200],
  ]);
  assert.equal(
    (await world.host.browser.targets()).find(({ targetId }) => targetId === tab.targetId).attached ?? false,
    false,
  );
  sockets.close();
});

test("gives headers and both bodies, however they were sent and read", async () => {
  echo();
  const tab = await world.open("");
  await tab.eval(`
    const post = (name, body) => fetch("/echo?" + name, { method: "post", body, headers: { "X-Sent": "1" } });
    const form = new FormData(); form.set("a", "b c"); form.set("f", new File(["x"], "x.txt"));
    const xhr = (name, responseType) => new Promise((onloadend) => {
      const x = Object.assign(new XMLHttpRequest(), { onloadend, responseType }); x.open("PUT", "/echo?" + name); x.send("é") });
    await (await post("string", "é")).text();
    await post("unread", "é");
    await (await post("params", new URLSearchParams({ a: "b" }))).arrayBuffer();
    await (await post("blob", new Blob(["é"]))).text();
    await (await post("bytes", new TextEncoder().encode("é"))).text();
    await (await post("form", form)).text();
    await (await post("long", "é".repeat(100000))).text();
    await (await fetch(new Request("/echo?request", { method: "POST", body: "é" }))).text();
    await xhr("x1", ""); await xhr("x2", "arraybuffer");
    await Promise.all([...Array(20).keys()].map((n) => post("same", "n" + n).then((r) => r.text())))`);
  for (const name of ["string", "unread", "blob", "bytes", "request", "x1", "x2"]) {
    const { requestBody, responseBody, responseHeaders, error } = await detail(tab, `?${name}`);
    assert.deepEqual(
      [requestBody, responseBody, responseHeaders["x-reply"], error],
      ["é", "got é", "yes", undefined],
      name,
    );
  }
  const params = await detail(tab, "?params");
  assert.deepEqual([params.method, params.requestBody, params.requestHeaders["x-sent"]], ["POST", "a=b", "1"]);
  assert.equal((await detail(tab, "?form")).requestBody, "a=b%20c&f=(file x.txt)");
  const long = await detail(tab, "?long");
  assert.ok(long.truncated);
  for (const body of [long.requestBody, long.responseBody]) {
    assert.match(body, /^(got )?é{32000,}…$/);
    assert.ok(Buffer.byteLength(body) <= 65536);
  }
  const same = await requests(tab, { match: "?same" });
  assert.equal(same.length, 20);
  for (const [n, { id }] of same.entries()) {
    const { request } = await tab.call("network", { id });
    const length = request.requestHeaders["content-length"] ?? String(`n${n}`.length);
    assert.deepEqual(
      [request.requestBody, request.responseBody, length],
      [`n${n}`, `got n${n}`, String(`n${n}`.length)],
    );
  }
  await tab.fails("invalid_input", "network", { id: 99999 });
  await tab.fails("invalid_input", "network", { id: same[0].id, failed: true });
  await tab.fails("invalid_input", "network", { type: "picture" });
});

test("a read of the logs has every request that failed just before it", async (t) => {
  const other = world.site.file("/other", "text/plain", "x", { host: "127.0.0.1" });
  const tab = await world.open(`<script>miss = async () => (await fetch("/missing")).status</script>`);
  // In Firefox the hook's reports wait for a request of the background's, and on a busy machine they pile up behind it.
  const inItsWindow = (code) =>
    world.host.inBackground(`((view) => { ${code} })(chrome.extension?.getBackgroundPage?.() ?? self)`);
  await inItsWindow(`view.quickFetch = view.fetch.bind(view);
    view.fetch = (...args) => new Promise((go) => view.setTimeout(go, 300)).then(() => view.quickFetch(...args))`);
  t.after(() => inItsWindow("view.fetch = view.quickFetch"));
  await tab.eval(`for (let n = 0; n < 10; n++) await fetch("${other}?" + n).catch(() => {})`);
  assert.equal((await errors(tab)).length, 10);
  await tab.eval("await miss()");
  assert.equal((await tab.entries({ match: "/missing" }))[0].source?.line, 1);
});

test("logs each failed load once, with its cause and call site", async () => {
  const { site } = world;
  const refused = await refusedUrl();
  site.file("/500", "application/json", '{"why":"boom"}', { status: 500 });
  site.file("/broken.gif", "image/gif", "not a picture");
  site.file("/module.js", "text/javascript", "import '/import.js'");
  site.route("/hang", () => {});
  site.route("/favicon.ico", (_, response) => response.writeHead(404).end());
  const other = site.file("/other", "text/plain", "x", { host: "127.0.0.1" });
  const anyone = site.file("/anyone", "text/plain", "x", {
    host: "127.0.0.1",
    headers: { "access-control-allow-origin": "*" },
  });
  const tab = await world.open(`<img src=/no.gif><img src=/broken.gif><script src=/no.js></script>
    <script type=module src=/module.js></script><script>
    async function run() {
      await fetch("/500");
      await fetch("${refused}").catch(() => {});
      await fetch("${other}").catch(() => {});
      await fetch("${other}?put", { method: "PUT" }).catch(() => {});
      await new Promise((onloadend) => { const x = Object.assign(new XMLHttpRequest(), { onloadend }); x.open("GET", "/404"); x.send() });
      await fetch("${anyone}", { credentials: "include" }).catch(() => {});
      await fetch("/hang", { signal: AbortSignal.timeout(50) }).catch(() => {});
    }</script>`);
  await tab.eval("await run()");
  const here = site.url("");
  // Firefox asks once more for what it had preloaded in vain.
  const once = (list) => (inFirefox ? [...new Set(list)] : list);
  assert.deepEqual(
    once(await errors(tab)).sort(),
    [
      `network: GET ${here}/no.gif failed: 404 Not Found`,
      `network: GET ${here}/no.js failed: 404 Not Found`,
      `network: GET ${here}/import.js failed: 404 Not Found`,
      `resource: Failed to load <img> ${here}/broken.gif`,
      `network: GET ${here}/500 failed: 500 Internal Server Error`,
      `network: GET ${refused} failed: net::ERR_CONNECTION_REFUSED`,
      `network: GET ${other} failed: net::ERR_FAILED, blocked by CORS: the response has no Access-Control-Allow-Origin`,
      `network: PUT ${other}?put failed: net::ERR_FAILED, blocked by CORS: its preflight, answered with 200, did not allow it`,
      `network: GET ${anyone} failed: net::ERR_FAILED, blocked by CORS: the response does not allow credentials`,
      `network: GET ${here}/404 failed: 404 Not Found`,
    ].sort(),
  );
  for (const [match, line] of [
    ["/500", 4],
    ["/404", 8],
  ])
    assert.equal((await tab.entries({ match }))[0].source.line, line);
  // It also fails a preflight that did not allow its request.
  const failed = (await requests(tab, { failed: true })).filter(({ type }) => !inFirefox || type !== "preflight");
  assert.equal(once(failed.map(({ url }) => url)).length, 9);
  assert.equal((await detail(tab, "/500")).responseBody, '{"why":"boom"}');
  await until("the abort is listed", async () => (await detail(tab, "/hang")).error === "net::ERR_ABORTED");
});

test("a list and a click give the server's reason, masked", async () => {
  world.site.file("/pay", "application/json", '{"error":"the card has expired","token":"t0ps3cr3t-v4lu3"}', {
    status: 402,
  });
  const tab = await world.open(`<button onclick="fetch('/pay').then((response) => response.json())">Pay</button>`);
  const agent = await world.user.mcp();
  const listed = /^#\d+ 402 GET \/pay .*\n {2}\{"error":"the card has expired","token":"\*\*\*"\}$/m;
  assert.match(await agent.text("act", { pageId: tab.tabId, steps: [{ action: "click", name: "Pay" }] }), listed);
  assert.match(await agent.text("network", { failed: true }), listed);
});

test("a WebSocket that the server turns away is a failed request", async (t) => {
  const gate = await Site.start();
  t.after(() => gate.stop());
  gate.server.on("upgrade", ({ url }, socket) =>
    socket.end(`HTTP/1.1 ${url.slice(1)} No\r\ncontent-length: 0\r\n\r\n`),
  );
  const tab = await world.open("");
  for (const url of [gate.url("/200"), gate.url("/401"), gate.url("/502"), await refusedUrl()]) {
    await tab.eval(`await new Promise((onclose) => Object.assign(new WebSocket("ws${url.slice(4)}"), { onclose })); 0`);
  }
  const failed = await requests(tab, { failed: true });
  // Chromium gives extensions the status only where it might ask for a password.
  assert.deepEqual(
    failed.map(({ status }) => status),
    inFirefox ? [200, 401, 502, 0] : [0, 401, 0, 0],
  );
  for (const { error } of failed) assert.match(error, /did not open(:|$)|ERR_CONNECTION_REFUSED/);
  assert.equal((await errors(tab)).length, 4);
});

test("an element that the policy blocks is logged once, and a blocked call at the page's own line", async () => {
  const tab = await world.open(
    `<img src="/a.png#x"><script src=/a.js></script><link rel=stylesheet href=/a.css><script>fetch("/a.json").catch(() => {})</script>`,
    { headers: { "content-security-policy": "default-src 'none'; script-src 'unsafe-inline'" } },
  );
  await until(
    "all is logged",
    async () => (await tab.entries({ match: "/a." })).filter(({ kind }) => kind === "csp").length === 4,
  );
  await tab.entries({ match: "a.json failed", waitMs: 5000 });
  // Firefox holds the favicon to the policy too.
  const entries = (await tab.entries()).filter(({ text }) => !text.includes("favicon"));
  const summary = ({ kind, text }) => `${kind} ${text.match(/a\.\w+/)}`;
  assert.deepEqual(entries.map(summary).sort(), ["csp a.css", "csp a.js", "csp a.json", "csp a.png", "network a.json"]);
  for (const { source } of entries) assert.match(source?.url ?? "http", /^http/);
});

test("a wait on a document ends when the document does", async () => {
  const tab = await world.open("");
  const waiting = tab.call("network", { pageId: tab.pageId, match: "never", waitMs: 60_000 });
  const since = Date.now();
  await tab.leave("location.reload()");
  assert.equal((await waiting).gone, true);
  assert.ok(Date.now() - since < 60_000, "the wait did not run out");
});

test("past the limit the oldest requests are dropped and counted, but not a fetch or a failure", async () => {
  world.site.file("/dot.gif", "image/gif", GIF);
  const tab = await world.open(`<img src=/lost.gif><script>fetch("${echo()}")</script>`);
  await until("the fetch has ended", async () => (await rows(tab, { match: "/echo" }))[0]?.[2] === 200);
  await tab.eval(
    `await Promise.all(Array.from({length: 1020}, (_, i) =>
      new Promise((onload) => Object.assign(new Image(), {onload, src: "/dot.gif?" + i}))))`,
    { timeoutMs: 60_000 },
  );
  await until("all have ended", async () => !(await tab.call("network")).pending);
  const { requests: oldest, dropped } = await tab.call("network", { since: 0, limit: 3 });
  assert.deepEqual([oldest.map(pathOf).sort(), dropped], [["/dot.gif", "/echo", "/lost.gif"], 21]);
});

test("across a restart of the host, ids go on, a running request ends and the loss is named", async () => {
  const held = new Promise((resolve) => world.site.route("/held", (_, response) => resolve(response)));
  const tab = await world.open(`<script>fetch("/held").then((response) => response.text())</script>`);
  const response = await held;
  const before = await tab.call("network");
  const { pid } = await world.host.call("status");
  process.kill(pid, "SIGKILL");
  await world.host.connected(pid);
  response.writeHead(200, { "content-type": "text/plain" }).end("late");
  const after = await tab.call("network", { since: before.next, waitMs: 10_000 });
  assert.deepEqual(
    after.requests.map(({ id, status }) => [id, status]),
    [[before.requests.at(-1).id, 200]],
  );
  assert.match(after.capture.gaps.join(), /lost when the host restarted/);
  assert.equal((await detail(tab, "/held")).responseBody, "late");
});

test("a navigation that fails belongs to its error page", async () => {
  const refused = await refusedUrl();
  const tab = await world.open("");
  await tab.leave(`location = "${refused}"`);
  const { pageId } = await tab.info();
  const [request] = await requests(tab, { pageId, waitMs: 10_000 });
  assert.deepEqual([request.url, request.type, request.error], [refused, "document", "net::ERR_CONNECTION_REFUSED"]);
  // The browser retries by itself, and each retry is a failed load too.
  const texts = await tab.texts({ pageId });
  assert.deepEqual([...new Set(texts)], [`GET ${refused} failed: net::ERR_CONNECTION_REFUSED`]);
  assert.ok(texts.length <= (await requests(tab, { pageId })).length);
});

test("a request that hangs is pending, and a reader that pages on gets its outcome", async () => {
  const { site } = world;
  const held = new Promise((resolve) => site.route("/slow", (_, response) => resolve(response)));
  echo();
  const tab = await world.open("");
  await tab.eval(
    `fetch("/slow", { method: "POST", body: "sent" }); for (let n = 0; n < 5; n++) await (await fetch("/echo?" + n)).text()`,
  );
  const seen = [];
  let page = { next: 0, more: true };
  while (page.more) {
    page = await tab.call("network", { since: page.next, limit: 2, type: "fetch" });
    assert.ok(page.requests.length <= 2);
    seen.push(...page.requests);
  }
  assert.deepEqual(
    seen.map((each) => [pathOf(each), each.pending]),
    [["/slow", true], ...Array(5).fill(["/echo", undefined])],
  );
  assert.equal((await detail(tab, "/slow")).requestBody, "sent");
  assert.deepEqual(await requests(tab, { since: page.next }), []);

  const waiting = requests(tab, { since: page.next, waitMs: 60_000 });
  (await held).writeHead(201).end();
  assert.deepEqual(
    (await waiting).map(({ id, status, pending }) => [id, status, pending]),
    [[seen[0].id, 201, undefined]],
  );
});

test("waitMs follows a tab across a reload, and clear covers one document or the tab", async () => {
  echo();
  const tab = await world.open(
    `<script>if (sessionStorage.again) fetch("/echo?again"); sessionStorage.again = 1</script>`,
  );
  const first = tab.pageId;
  const waiting = requests(tab, { match: "AGAIN", waitMs: 60_000 });
  await tab.leave("location.reload()");
  assert.equal((await waiting)[0].pageId, tab.pageId);
  assert.equal((await tab.call("clear", { pageId: first })).clearedRequests, 1);
  assert.equal((await tab.call("clear")).clearedRequests, 2);
  assert.deepEqual(await requests(tab), []);
});

test("sees what a service worker or the memory cache answers", async () => {
  const { site } = world;
  echo();
  site.file(
    "/sw/worker.js",
    "text/javascript",
    `onactivate = (event) => event.waitUntil(clients.claim());
    onfetch = (event) => {
      const name = event.request.url.split("/").pop();
      const answer = (body, type, status) => event.respondWith(new Response(body, { status, headers: { "content-type": type } }));
      if (name === "api") answer("made up", "text/plain", 200);
      if (name === "bad") answer("no", "text/plain", 503);
      if (name === "bad.gif") answer("no", "text/plain", 404);
      if (name === "made.js") answer("", "text/javascript", 200);
      if (name === "made") answer("<script src=made.js></script><img src=bad.gif>", "text/html", 200);
      if (name === "relayed") event.respondWith(fetch("/echo"));
    }`,
  );
  const tab = await world.host.open(site.file("/sw/", "text/html", ""));
  await tab.eval(`await navigator.serviceWorker.register("worker.js"); await navigator.serviceWorker.ready; 0`);
  await tab.leave(`location = "made"`);
  await tab.eval(`for (const url of ["api", "bad", "relayed", "/echo"])
    await (await fetch(url, { method: "POST", body: "hi", headers: { "x-sent": "1" } })).text()`);
  const listed = await requests(tab, { pageId: tab.pageId });
  assert.deepEqual(listed.map((each) => `${pathOf(each)} ${each.type} ${each.status} ${each.via}`).sort(), [
    "/echo fetch 200 undefined",
    "/sw/api fetch 200 service worker",
    "/sw/bad fetch 503 service worker",
    "/sw/bad.gif image 404 service worker",
    "/sw/made document 200 service worker",
    "/sw/made.js script 200 service worker",
    "/sw/relayed fetch 200 service worker",
  ]);
  const api = await detail(tab, "/api");
  assert.deepEqual(
    [api.requestBody, api.responseBody, api.requestHeaders["x-sent"], api.responseHeaders["content-type"]],
    ["hi", "made up", "1", "text/plain"],
  );
  assert.deepEqual(await errors(tab), [
    `network: GET ${site.url("/sw/bad.gif")} failed: 404`,
    `network: POST ${site.url("/sw/bad")} failed: 503`,
  ]);

  site.file("/kept.js", "text/javascript", "", { headers: { "cache-control": "max-age=600" } });
  const cached = await world.open("<script src=/kept.js></script>");
  await cached.leave(`location = "${site.page("<script src=/kept.js></script>")}"`);
  assert.deepEqual(
    (await requests(cached, { type: "script" })).map(({ via }) => via),
    [undefined, "cache"],
  );
});

test("captures the requests of allowed documents wherever they go, and no others", async () => {
  const { site } = world;
  const cors = { host: "api.example", headers: { "access-control-allow-origin": "*" } };
  const api = site.file("/open-api", "text/plain", "far", cors);
  const inner = site.file("/inner-api", "text/plain", "", { ...cors, host: "localhost" });
  const frame = site.page(`<script>fetch("${inner}").then(() => parent.postMessage("", "*"))</script>`, {
    host: "ads.example",
  });
  const page = site.page(`<iframe src="${frame}"></iframe>
    <script>done = Promise.all([fetch("${api}").then((r) => r.text()), new Promise((resolve) => onmessage = resolve)])</script>`);
  const tab = await world.host.open(redirect("/login", redirect("/hidden", page, "login.example")));
  await tab.eval("await done; 0");
  const listed = await tab.call("network");
  assert.deepEqual(
    listed.requests.map(({ url }) => url),
    [page, api],
  );
  assert.doesNotMatch(JSON.stringify(listed), /hidden/);
  assert.match(listed.capture.gaps.join(), /ads\.example/);
  await tab.leave(`location = "${frame}"`);
  await tab.fails("not_allowed", "network");
});

test("masks URLs, headers and bodies", async () => {
  world.site.file("/login", "application/json", '{"access_token":"secret-1"}', {
    status: 401,
    headers: { "set-cookie": "sid=secret-2; HttpOnly" },
  });
  const tab = await world.open("");
  await tab.eval(`const body = new FormData(); body.set("password", "secret-3"); body.set("name", "plain");
    for (const n of [1, 2]) await fetch("/login?n=" + n + "&api_key=secret-4", { method: "POST", body, headers: { authorization: "Bearer secret-5" } })`);
  const request = await detail(tab, "n=2");
  assert.doesNotMatch(JSON.stringify([request, await tab.entries()]), /secret-\d/);
  assert.match(request.requestHeaders.cookie, /^sid=/);
  assert.match(request.responseHeaders["set-cookie"], /HttpOnly/);
  assert.match(request.requestBody, /name=plain/);
  assert.match(request.responseBody, /access_token/);
});

test("saveTo writes a HAR that an outside validator accepts", async () => {
  echo();
  redirect("/moved", "/echo?x[]={1}|%&token=hunter2hunter2");
  world.site.route("/hang", () => {});
  const tab = await world.open("");
  await tab.eval(`fetch("/hang"); await fetch("${await refusedUrl()}").catch(() => {});
    await (await fetch("/moved", { method: "POST", body: "sent" })).text();
    for (let n = 0; n < 120; n++) await (await fetch("/echo")).text()`);
  assert.match(await world.user.run("network", "--page", tab.tabId, "--save-to", "all.har"), /Saved 124 requests/);
  const archive = JSON.parse(fs.readFileSync(join(world.user.project, "all.har"), "utf8"));
  await validate.har(archive);
  assert.equal(archive.log.entries.length, 125);
  assert.deepEqual(archive.log.pages, []); // Firefox reads it without asking whether it is there.
  const hop = archive.log.entries.findIndex(({ response }) => response.status === 302);
  const [from, to] = archive.log.entries.slice(hop);
  assert.deepEqual(
    [from.request.postData.text, from.response.redirectURL, to.response.content.text],
    ["sent", to.request.url, "got "],
  );
});

test("an MCP reply that is cut skips no request", async () => {
  echo();
  const tab = await world.open("");
  await tab.eval(
    `await Promise.all([...Array(150).keys()].map((n) => fetch("/echo?n=" + n + "&" + "x".repeat(200)).then((r) => r.text())))`,
  );
  const client = await world.user.mcp();
  const seen = [];
  let replies = 0;
  for (let since = 0, more = true; more; replies++) {
    const text = await client.text("network", { pageId: tab.tabId, since, limit: 300 });
    assert.ok(text.length < 20_000);
    seen.push(...[...text.matchAll(/\?n=(\d+)/g)].map(([, n]) => Number(n)));
    [since, more] = [Number(text.match(/since=(\d+)/)[1]), text.includes("There is more")];
  }
  assert.ok(replies > 1);
  assert.deepEqual(
    seen.sort((a, b) => a - b),
    [...Array(150).keys()],
  );
});
