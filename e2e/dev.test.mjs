// `nmhost dev`: a server's output among the entries of its tabs.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import WebSocket from "ws";
import { Dashboard } from "./fixtures/dashboard.mjs";
import { App } from "./harness/apps.mjs";
import { root, until, useWorld } from "./harness/index.mjs";
import { startServe } from "./harness/serve.mjs";

const world = useWorld();

const fromServer = (entries) => entries.filter(({ kind }) => kind === "server");
const click = (tab, name) => tab.call("act", { steps: [{ action: "click", role: "button", name }] });
const awaited = async (tab, match) => (await tab.entries({ match, waitMs: 20_000 }))[0] ?? assert.fail(`no ${match}`);

async function startServer(t) {
  const { binary, env } = world.user;
  const child = spawn(binary, ["dev", "--", process.execPath, join(root, "e2e/fixtures/dev-server.cjs")], { env });
  const exited = once(child, "exit");
  const stop = () => child.stdin.end() && exited;
  t.after(stop);
  const port = String((await once(child.stdout, "data"))[0]).match(/localhost:(\d+)/)[1];
  const url = (path = "/", name = "localhost") => `http://${name}:${port}${path}`;
  const say = (text) => fetch(url(`/say?text=${encodeURIComponent(text)}`, "127.0.0.1"));
  const open = async (host = world.host) => {
    const tab = await host.open(url());
    await say("is anyone there");
    await awaited(tab, "is anyone there");
    return tab;
  };
  return { url, say, open, stop };
}

async function startApp(t, name) {
  const app = new App(name);
  t.after(() => app.stop());
  return app.start({}, world.user);
}

test("a click's reply holds the failed request and the server's stack, and no routine line", async (t) => {
  const server = await startServer(t);
  const tab = await server.open();
  const { logs, requests } = await click(tab, "Fail");
  assert.equal(requests[0].status, 500);
  assert.match(
    fromServer(logs).find(({ level }) => level === "error").text,
    /^Error: the shelf fell\n +at .*dev-server/,
  );

  const { next } = await tab.call("logs");
  const sold = await click(tab, "Sell");
  assert.deepEqual(
    sold.logs.filter(({ text }) => text.startsWith("GET")),
    [],
  );
  await awaited(tab, "sold");
  await awaited(tab, "/item/19");
  const later = await tab.entries({ since: next });
  assert.deepEqual(
    later.map(({ seq }) => seq),
    later.map((_, index) => next + 1 + index),
  );

  assert.deepEqual(await server.stop(), [3, null]);
  assert.equal((await awaited(tab, "exited with status 3")).level, "error");
});

test("what is printed while a document is made belongs to that document", async (t) => {
  const server = await startServer(t);
  const tab = await server.open();
  const stacks = (entries) => entries.filter(({ text }) => text.includes("the shelf fell")).length;
  for (const input of [
    { action: "goto", url: server.url("/fail?delay=400") },
    { action: "reload" },
    { action: "goto", url: server.url("/fail?delay=2500") },
    { action: "goto", url: server.url("/fail") },
    { action: "open", url: server.url("/fail?delay=400") },
  ]) {
    const { logs, pageId } = await tab.call("navigate", input);
    assert.equal(stacks(logs), 1, JSON.stringify(input));
    assert.equal(stacks(await tab.entries({ pageId })), 1);
    if (input.action === "open") await tab.call("navigate", { action: "close", pageId });
  }
});

test("a load that cuts another short gets its own output, and no earlier document does", async (t) => {
  const server = await startServer(t);
  const slow = "/?delay=20000";
  const ways = {
    "before its answer": `location.href = "${slow}"`,
    // A busy page holds up the commit of the next.
    "while it commits": `location.href = "/"; setTimeout(() => { for (const end = Date.now() + 700; Date.now() < end; ); })`,
  };
  for (const [way, script] of Object.entries(ways)) {
    const [tab, witness] = [await server.open(), await server.open()];
    const { next } = await witness.call("logs");
    await tab.outside(`setTimeout(() => { ${script} }); 0`);
    await until("the first is asked for", async () => (await witness.entries({ since: next, match: "GET / " }))[0]);
    await tab.call("navigate", { action: "goto", url: server.url("/fail?delay=1000") }).catch(() => {});
    await until("the second has loaded", async () => (await tab.outside("location.pathname")) === "/fail");
    const { pageId } = await tab.call("logs", { pageId: tab.tabId });
    const stacks = await tab.entries({ pageId: tab.tabId, match: "the shelf fell" });
    assert.deepEqual(
      stacks.map((entry) => entry.pageId),
      [pageId],
      way,
    );
    await server.say(way);
    assert.equal((await awaited(tab, way)).pageId, pageId);
    for (const each of [tab, witness]) await each.call("navigate", { action: "close" });
  }
});

test("output reaches only the allowed tabs on its own port of this machine", async (t) => {
  const [one, two] = [await startServer(t), await startServer(t)];
  const [first, second] = [await one.open(), await two.open()];
  const [byNumber, remote] = [
    await world.host.open(one.url("/", "127.0.0.1")),
    await world.host.open(one.url("/", "shop.test")),
  ];
  await one.say("\x1b[32mfor one\x1b[0m password=hunter2hunter2");
  await two.say("for two");
  for (const tab of [first, byNumber]) assert.equal((await awaited(tab, "for one")).text, "for one password=***");
  await awaited(second, "for two");
  assert.deepEqual(await first.texts({ match: "for two" }), []);
  assert.deepEqual(await second.texts({ match: "for one" }), []);
  assert.deepEqual(fromServer(await remote.entries()), []);

  const { origin } = new URL(one.url("/", "127.0.0.1"));
  await world.user.run("deny", origin);
  await one.say("while denied");
  await awaited(first, "while denied");
  await world.user.run("allow", origin);
  assert.deepEqual(await byNumber.texts({ match: "while denied" }), []);
});

test("a subscriber and the dashboard see it", async (t) => {
  const server = await startServer(t);
  const tab = await server.open();
  const socket = new WebSocket(`ws+unix:${world.host.socket}:/v1/ws`);
  t.after(() => socket.close());
  await once(socket, "open");
  socket.send(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "subscribe", params: { pageId: tab.tabId } }));
  await once(socket, "message");
  const pushed = [];
  socket.on("message", (data) => pushed.push(JSON.parse(data).params));
  await server.say("stock is low");
  await until("it is pushed", () => pushed.some(({ kind, text }) => kind === "server" && text === "stock is low"));

  const serve = await startServe(world.user);
  t.after(() => serve.stop());
  const page = await Dashboard.open(world.host.browser, (await world.user.json("dashboard", "--no-open")).link);
  t.after(() => world.host.browser.close(page.targetId));
  await page.click("Stockroom");
  await page.shows(/server\s+stock is low/i);
  await server.say("Error: no\n    at pay (/shop/pay.js:2:9)\n    at run (/shop/node_modules/a.js:1:1)");
  await page.lists("[data-kind=server] pre .muted", ["    at run (/shop/node_modules/a.js:1:1)"]);
  await page.audit("a server's entries");
  assert.deepEqual(page.faults, []);
});

test("Vite: a build error shows without a reload", async (t) => {
  const app = await startApp(t, "react");
  const tab = await app.open(world.host);
  app.write("src/Shop.jsx", "const = 1;\n");
  const isBuildError = ({ level, text }) => level === "error" && /Unexpected token[\s\S]*const = 1/.test(text);
  const entry = await until("the error is logged", async () => fromServer(await tab.entries()).find(isBuildError));
  assert.equal(entry.pageId, tab.pageId);
});

test("Next: a route that throws, a page that throws, and a build error", async (t) => {
  const app = await startApp(t, "next-turbopack");
  const errors = (entries) => fromServer(entries).filter(({ level }) => level === "error");
  const tab = await app.open(world.host);
  const { logs, requests } = await click(tab, "Check out");
  assert.ok(requests.some(({ status }) => status === 500));
  const place = app.placeOf("app/actions.js", "the till is closed");
  assert.match(errors(logs)[0].text, new RegExp(`the till is closed\\n.*${place}`));

  const loaded = await tab.call("navigate", { action: "goto", url: app.url("/orders"), timeoutMs: 60_000 });
  assert.match(errors(loaded.logs)[0].text, /the orders are gone\n.*app\/orders\/page\.js:3/);

  const edited = await app.open(world.host);
  app.edit("app/page.js", "export default", "const = 1;\nexport default");
  const isBuildError = ({ text }) => /app\/page\.js[\s\S]*const = 1/.test(text);
  // Turbopack tells the page at once, and prints the error only when the page is next asked for.
  await until("the page has it", async () => (await edited.entries({ level: "error" })).some(isBuildError), 30_000);
  await (await fetch(app.url())).arrayBuffer();
  await until("the error is logged", async () => errors(await edited.entries()).some(isBuildError), 30_000);
});

test("a browser that starts after the server gets its output too", async (t) => {
  const server = await startServer(t);
  const early = await server.open();
  const late = await server.open(await world.user.startBrowser());
  await server.say("to both");
  for (const tab of [early, late]) await awaited(tab, "to both");
});
