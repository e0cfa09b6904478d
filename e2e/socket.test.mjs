import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { test } from "node:test";
import WebSocket from "ws";
import { until, useWorld } from "./harness/index.mjs";

const world = useWorld();

/** Sends a request's head alone, and gives the status and the error. */
async function refusal(method, path, headers) {
  const request = http.request({ socketPath: world.host.socket, method, path, headers, agent: false });
  request.flushHeaders();
  const [response] = await once(request, "response");
  const { error } = JSON.parse(Buffer.concat(await response.toArray()));
  request.destroy();
  return [response.statusCode, error.code];
}

async function openRpc(t) {
  const socket = new WebSocket(`ws+unix:${world.host.socket}:/v1/ws`);
  const messages = [];
  socket.on("message", (data) => messages.push(JSON.parse(data)));
  t.after(() => socket.close());
  await once(socket, "open");
  let lastId = 0;
  const answerTo = (id) => until(`${id} is answered`, () => messages.find((message) => message.id === id));
  return {
    socket,
    messages,
    answerTo,
    call(method, params) {
      socket.send(JSON.stringify({ jsonrpc: "2.0", id: ++lastId, method, params }));
      return answerTo(lastId);
    },
    pushed: (method, subscription) =>
      messages.filter((m) => m.method === method && m.params.subscription === subscription).map((m) => m.params),
  };
}

test("debug_web and its alias reach all four actions", async () => {
  for (const route of ["debug_web", "dsh_debug_web"]) {
    const tab = await world.open("<script>console.log('boot')</script>");
    const { pages } = await tab.call(route, { action: "pages" });
    assert.ok(pages.some(({ pageId }) => pageId === tab.pageId));
    const { value, pageId, url } = await tab.call(route, { action: "eval", code: "location.href" });
    assert.deepEqual([value, pageId], [url, tab.pageId]);
    assert.equal((await tab.call(route, { action: "logs" })).entries[0].text, "boot");
    assert.equal((await tab.call(route, { action: "clear" })).cleared, 1);
  }
});

test("a failure has its status, its code, its cause and a hint", async () => {
  const { tabId: pageId } = await world.open("");
  for (const [route, input, status, code, message] of [
    ["eval", { pageId, code: "1", colour: 1 }, 400, "invalid_input", /"colour"/],
    ["eval", { pageId, code: "1", saveTo: "x" }, 400, "invalid_input", /saveTo/],
    ["eval", "{", 400, "invalid_input", /not valid JSON/],
    ["debug_web", { action: "dance" }, 400, "invalid_input", /"dance"/],
    ["dance", {}, 400, "invalid_input", /"dance"/],
    ["logs", { pageId: "tab-nobody-1" }, 404, "page_not_found", /tab-nobody-1/],
    ["eval", { pageId, code: "nope" }, 422, "eval_error", /nope is not defined/],
  ]) {
    const answer = await world.host.post(route, input);
    assert.deepEqual([answer.status, answer.body.error.code], [status, code]);
    assert.match(answer.body.error.message, message);
    assert.ok(answer.body.error.hint);
  }
  assert.deepEqual(await refusal("GET", "/v1/pages"), [404, "invalid_input"]);
  assert.deepEqual(await refusal("GET", "/v1/ws"), [400, "invalid_input"]);
  assert.deepEqual(await refusal("POST", "/v1/eval", { "content-length": (32 << 20) + 1 }), [413, "too_large"]);
});

test("logs gives the newest, or pages on from since", async () => {
  const tab = await world.open(
    "<script>for (let i = 0; i < 350; i++) console[i % 50 ? 'log' : 'warn']('Row', i)</script>",
  );
  const newest = await tab.call("logs");
  assert.deepEqual([newest.entries.length, newest.entries[0].text, newest.more], [100, "Row 250", false]);
  const first = await tab.call("logs", { since: 0, limit: 1000 });
  const rest = await tab.call("logs", { since: first.next });
  assert.deepEqual([first.entries.length, first.more, rest.entries[0].text, rest.more], [300, true, "Row 300", false]);
  assert.deepEqual(await tab.texts({ level: "warn,error", match: "rOW 1" }), ["Row 100", "Row 150"]);
  assert.deepEqual(await tab.texts({ since: rest.next }), []);
});

test("waitMs returns on a match across a reload, when its page is gone, and else empty", async () => {
  const tab = await world.open("<script>console.log(sessionStorage.again ? 'ready' : 'first')</script>");
  assert.deepEqual(await tab.texts({ match: "ready", waitMs: 50 }), []);
  const waiting = tab.call("logs", { match: "ready", waitMs: 120_000 });
  const onDocument = tab.call("logs", { pageId: tab.pageId, match: "ready", waitMs: 120_000 });
  await tab.eval("console.log('noise'); sessionStorage.again = 1");
  await tab.leave("location.reload()");
  const { entries, pageId } = await waiting;
  assert.deepEqual([entries.map(({ text }) => text), pageId], [["ready"], tab.pageId]);

  const replaced = await onDocument;
  assert.deepEqual([replaced.entries, replaced.gone], [[], true]);

  const inVain = tab.call("logs", { match: "never", waitMs: 120_000 });
  await tab.eval("0");
  await world.host.closeTabs();
  assert.equal((await inVain).gone, true);
});

test("the WebSocket runs calls side by side, and survives bad messages", async (t) => {
  const { tabId: pageId } = await world.open("<script>const gate = Promise.withResolvers()</script>");
  const rpc = await openRpc(t);
  const held = rpc.call("eval", { pageId, code: "await gate.promise", timeoutMs: 20_000 });
  await rpc.call("debug_web", { action: "eval", pageId, code: "gate.resolve('opened')" });
  assert.equal((await held).result.value, "opened");

  rpc.socket.send("{");
  assert.equal((await rpc.answerTo(null)).error.code, -32700);
  assert.equal((await rpc.call(undefined)).error.code, -32600);
  assert.equal((await rpc.call("dance")).error.code, -32601);
  assert.equal((await rpc.call("subscribe", { level: "loud" })).error.code, -32602);
  const { error } = await rpc.call("eval", { pageId, code: "throw 1" });
  assert.deepEqual([error.code, error.data.code], [-32000, "eval_error"]);
});

test("a subscriber is told what a flood cost", async (t) => {
  const tab = await world.open("");
  const rpc = await openRpc(t);
  const { subscription } = (await rpc.call("subscribe", { pageId: tab.tabId, level: "error" })).result;
  await tab.eval("for (let i = 0; i < 6000; i++) console.log(i); console.error('last')");
  await until("the error is pushed", () => rpc.pushed("entry", subscription).length === 1);
  const { captured, buffered } = await tab.info();
  assert.deepEqual([captured, rpc.pushed("dropped", subscription).at(-1).dropped], [6001, 6001 - buffered]);
});

test("subscribe pushes each match once and in order, across a reload, until the tab closes", async (t) => {
  const tab = await world.open("<script>console.warn('boot')</script>");
  const rpc = await openRpc(t);
  const subscribe = async (params) =>
    (await rpc.call("subscribe", { pageId: tab.tabId, ...params })).result.subscription;
  const [fresh, warnings, dropped] = [
    await subscribe(),
    await subscribe({ since: 0, level: "warn" }),
    await subscribe(),
  ];
  assert.deepEqual((await rpc.call("unsubscribe", { subscription: dropped })).result, {});
  await tab.eval("for (let i = 0; i < 700; i++) console.log(i)");
  await tab.leave("location.reload()");
  await world.host.closeTabs();

  const texts = (subscription) => rpc.pushed("entry", subscription).map(({ text }) => text);
  for (const subscription of [fresh, warnings]) {
    const { error } = await until("the subscription ends", () => rpc.pushed("ended", subscription)[0]);
    assert.equal(error.code, "page_gone");
  }
  assert.deepEqual(texts(fresh), [...Array.from({ length: 700 }, (_, i) => String(i)), "boot"]);
  assert.deepEqual([texts(warnings), texts(dropped)], [["boot", "boot"], []]);
});
