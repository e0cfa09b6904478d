// Nothing starts once its caller has been answered, or has gone.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import WebSocket from "ws";
import { click, onBothPaths } from "./fixtures/act.mjs";
import {
  begin,
  block,
  COUNTER,
  drained,
  leaveBetweenClicks,
  leaveQueuedEval,
  leaveWhileTyping,
} from "./fixtures/callers.mjs";
import { setPaused } from "./fixtures/panel.mjs";
import { chromiumOnly, needsDebugger, until, useWorld } from "./harness/index.mjs";
import { startServe } from "./harness/serve.mjs";

const world = useWorld();

const WAYS = {
  "the host is killed": async (input) => {
    const { pid } = await world.host.call("status");
    world.host.post("act", input).catch(() => {});
    return () => process.kill(pid, "SIGKILL") && world.host.connected(pid);
  },
  "the socket is closed": (input, tab) => begin(tab, "act", input),
  "Ctrl-C is pressed": ({ pageId, steps }) => {
    const { binary, env } = world.user;
    const cli = spawn(binary, ["act", JSON.stringify(steps), "--page", pageId], { env, stdio: "ignore" });
    return () => cli.kill("SIGINT") && once(cli, "exit");
  },
  "an MCP client cancels": async (input) => {
    const [client, caller] = [await world.user.mcp(), new AbortController()];
    client.callTool({ name: "act", arguments: input }, undefined, { signal: caller.signal }).catch(() => {});
    return () => caller.abort();
  },
  "an MCP client hangs up on HTTP": async (input, _, t) => {
    const serve = await startServe(world.user);
    t.after(() => serve.stop());
    const caller = new AbortController();
    const headers = {
      authorization: `Bearer ${serve.token}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    };
    const post = (message) => {
      const body = JSON.stringify({ jsonrpc: "2.0", ...message });
      return fetch(`${serve.url}/mcp`, { method: "POST", headers, body, signal: caller.signal });
    };
    const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "e2e", version: "1" } };
    headers["mcp-session-id"] = (await post({ id: 1, method: "initialize", params })).headers.get("mcp-session-id");
    await post({ method: "notifications/initialized" });
    post({ id: 2, method: "tools/call", params: { name: "act", arguments: input } }).catch(() => {});
    return () => caller.abort();
  },
  "a WebSocket with more calls than may run is closed": async (input, tab) => {
    const socket = new WebSocket(`ws+unix://${world.host.socket}:/v1/ws`);
    await once(socket, "open");
    const send = (method, params) => socket.send(JSON.stringify({ id: 1, method, params }));
    send("act", input);
    for (let i = 0; i < 70; i++) send("logs", { pageId: tab.tabId, match: "never", waitMs: 10_000 });
    return () => socket.terminate();
  },
};

for (const [way, start] of Object.entries(WAYS)) {
  test(`no step starts after ${way}`, async (t) => {
    const tab = await world.open(COUNTER);
    await leaveBetweenClicks(world.site, tab, (input) => start(input, tab, t));
  });
}

test("a wait that nobody wants, and a batch in line behind it, free the tab at once", async () => {
  const tab = await world.open(COUNTER);
  const first = begin(tab, "act", { steps: [click("button"), { action: "wait", text: "never", timeoutMs: 60_000 }] });
  await until("the first batch runs", () => tab.outside("clicks === 1"));
  const second = begin(tab, "act", { steps: [click("button")] });
  await tab.eval("1");
  second();
  await tab.eval("1");
  first();
  await drained(tab);
  assert.equal(await tab.outside("clicks"), 1);
});

test("a pause that the call's time limit cuts short is not done", async () => {
  const tab = await world.open(
    "<button onclick='for (const end = Date.now() + 700; Date.now() < end; );'>Slow</button>",
  );
  const steps = [click("button"), { action: "wait", timeoutMs: 1000 }];
  assert.equal((await tab.fails("timeout", "act", { steps, timeoutMs: 300 })).details.done, 1);
});

test("a dialog is not answered for a caller that has gone", needsDebugger, async () => {
  const tab = await world.open(`<button onclick="fetch('/armed')">Delete</button>`);
  const armed = world.site.hold("/armed");
  const leave = begin(tab, "act", { steps: [click("button"), { action: "dialog", accept: true, timeoutMs: 20_000 }] });
  (await armed).end();
  leave();
  await drained(tab);
  await tab.eval("setTimeout(() => (window.answer = confirm('Sure?')))");
  await tab.call("act", { steps: [{ action: "dialog", accept: false }] });
  assert.equal(await tab.eval("answer"), false);
});

test("an eval that waits for a busy page runs only for a caller that still waits", async () => {
  await leaveQueuedEval(world.site, await world.open(""));
});

test("an eval that waits for a busy page does not run after its site was denied", async () => {
  const tab = await world.open("", { host: "fickle.test" });
  await block(world.site, tab, 2000);
  const answer = world.host.post("eval", { pageId: tab.tabId, code: "window.unwanted = true" });
  await world.user.run("deny", "fickle.test");
  assert.notEqual((await answer).status, 200);
  assert.equal(await tab.outside("new Promise((done) => setTimeout(() => done(window.unwanted ?? false)))"), false);
});

test("no step starts after a pause", async (t) => {
  const tab = await world.open(COUNTER);
  const steps = [click("button"), { action: "wait", text: "never", timeoutMs: 20_000 }, click("button")];
  const answer = tab.fails("not_allowed", "act", { steps });
  await until("the first click has landed", () => tab.outside("clicks === 1"));
  await setPaused(world.host, true);
  t.after(() => setPaused(world.host, false));
  assert.deepEqual([(await answer).details.done, await tab.outside("clicks")], [1, 1]);
});

test("a busy page does not go back after its caller was told of the timeout", async () => {
  const tab = await world.open("<script>history.pushState(null, '', '#second')</script>");
  await block(world.site, tab, 1500);
  await tab.fails("page_busy", "navigate", { action: "back", timeoutMs: 200 });
  await tab.eval("1");
  await tab.call("navigate", { action: "goto", url: "#third" });
  assert.equal(await tab.eval("navigation.entries().map(({ url }) => new URL(url).hash).join()"), ",#second,#third");
});

test(
  "a hung page is not discarded for a reload that was cancelled",
  chromiumOnly("Firefox discards none"),
  async () => {
    const tab = await world.open("", { host: "hung.test" });
    await block(world.site, tab, 4500);
    const leave = begin(tab, "navigate", { action: "reload" });
    await world.host.post("eval", { pageId: tab.tabId, code: "1", timeoutMs: 100 });
    leave();
    // A discard would have ended this target.
    assert.equal(await until("the page answers", () => tab.outside("!document.wasDiscarded")), true);
  },
);

onBothPaths(world, () => {
  test("the rest of a long text is not typed", () => leaveWhileTyping(world.site, world.open));

  for (const [kind, attributes, moving] of [
    ["a pointer drag", "", "onpointermove"],
    ["an HTML drag", "draggable=true", "ondragover"],
  ]) {
    test(`${kind} that is called off drops nothing on the way`, async () => {
      const tab = await world.open(`<div id=card ${attributes} style="width:60px;height:60px">Card</div><script>
        ends = []; ondrop = () => ends.push("drop"); ondragend = () => ends.push("end");
        onpointerdown = ({ x }) => (from = x); onpointerup = ({ x }) => ends.push(x - from);
        ${moving} = (event) => {
          event.preventDefault();
          if (event.x < 150 || window.told) return;
          told = navigator.sendBeacon("/moving");
          for (const end = Date.now() + 600; Date.now() < end; );
        }</script>`);
      const moved = world.site.hold("/moving");
      const leave = begin(tab, "act", { steps: [{ action: "drag", selector: "#card", to: { dx: 600 } }] });
      (await moved).end();
      leave();
      await drained(tab);
      const ends = await tab.outside("ends");
      assert.deepEqual(attributes ? ends.filter((each) => each !== 0) : ends, [attributes ? "end" : 0]);
    });
  }
});
