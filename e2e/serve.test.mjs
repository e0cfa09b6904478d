import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import WebSocket from "ws";
import { root, until, useWorld } from "./harness/index.mjs";
import { Model } from "./harness/model.mjs";
import { startServe } from "./harness/serve.mjs";

describe("nmhost serve", () => {
  let server;
  after(() => server?.stop());
  const world = useWorld();
  before(async () => {
    server = await startServe(world.user);
  });
  const headers = () => ({ authorization: `Bearer ${server.token}` });

  async function post(operation, input) {
    const init = { method: "POST", headers: headers(), body: JSON.stringify(input) };
    return (await fetch(`${server.url}/v1/${operation}`, init)).json();
  }

  /** Connects as a browser would. `socket.ask` gives the whole answer; `socket.pushed` collects the rest. */
  async function connect() {
    const socket = new WebSocket(`${server.url}/v1/ws`, ["tabwire", `bearer.${server.token}`], { origin: server.url });
    let lastId = 0;
    socket.pushed = [];
    socket.on("message", (data) => {
      const message = JSON.parse(data);
      if (!socket.emit(`answer ${message.id}`, message)) socket.pushed.push(message);
    });
    socket.ask = async (method, params) => {
      socket.send(JSON.stringify({ jsonrpc: "2.0", id: ++lastId, method, params }));
      return (await once(socket, `answer ${lastId}`))[0];
    };
    await once(socket, "open");
    return socket;
  }

  async function mcp(t) {
    const client = new Client({ name: "e2e", version: "1" });
    const url = new URL("/mcp", server.url);
    await client.connect(new StreamableHTTPClientTransport(url, { requestInit: { headers: headers() } }));
    t.after(() => client.close());
    client.text = async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text;
    return client;
  }

  test("the WebSocket pushes entries, and long-polls requests beside other calls", async () => {
    const tab = await world.open("<title>live</title>");
    const socket = await connect();
    assert.equal(socket.protocol, "tabwire");
    const pageId = tab.tabId;
    await socket.ask("subscribe", { pageId });
    const { next } = (await socket.ask("network", { pageId })).result;
    const polled = socket.ask("network", { pageId, since: next, match: "/data", waitMs: 20_000 });
    const url = world.site.file("/data", "text/plain", "1");
    await socket.ask("eval", { pageId, code: `console.log("pushed"); await fetch("${url}")` });
    assert.equal((await polled).result.requests[0].url, url);
    await until("the entry is pushed", () => socket.pushed.some(({ params }) => params.text === "pushed"));
    socket.close();
  });

  test("a page of another origin gets nothing, even with the token", async () => {
    const tab = await world.open("<title>stranger</title>");
    const outcome = await tab.eval(`
      const sent = fetch("${server.url}/v1/pages", { method: "POST", headers: ${JSON.stringify(headers())} });
      const socket = new WebSocket("ws://127.0.0.1:${server.port}/v1/ws", ["tabwire", "bearer.${server.token}"]);
      const opened = new Promise((resolve) => { socket.onopen = socket.onerror = ({ type }) => resolve(type) });
      [await sent.then(() => "read", () => "error"), await opened]`);
    assert.deepEqual(outcome, ["error", "error"]);
  });

  test("each MCP session keeps its own tab and unseen errors, and takes no paths", async (t) => {
    const [first, second] = [await mcp(t), await mcp(t)];
    const title = { action: "eval", code: "document.title" };
    const faulty = await world.open("<title>faulty</title><input type=file><script>console.error('boom')</script>");
    assert.match(await first.text("debug_web", title), /faulty.*1 unseen error/s);
    await first.text("debug_web", { action: "logs" });
    await world.open("<title>other</title>");
    const stayed = await first.text("debug_web", title);
    assert.match(stayed, /faulty.*looking at another tab/s);
    assert.doesNotMatch(stayed, /unseen/);
    assert.match(await second.text("debug_web", title), /other/);
    assert.match(await second.text("debug_web", { ...title, pageId: faulty.tabId }), /1 unseen error/);

    fs.writeFileSync(join(world.user.project, "near.txt"), "the server's");
    const upload = (fields) => first.text("act", { steps: [{ action: "upload", selector: "input", ...fields }] });
    assert.match(await upload({ paths: ["near.txt"] }), /takes no file paths/);
    assert.match(await first.text("debug_web", { ...title, saveTo: "out.txt" }), /takes no file paths/);
    assert.equal((await post("eval", { code: "1", saveTo: "out.txt" })).error.code, "invalid_input");
    assert.deepEqual(fs.readdirSync(world.user.project), ["near.txt"]);
    await upload({ files: [{ name: "a.txt", data: btoa("carried") }] });
    assert.equal(await faulty.eval("document.querySelector('input').files[0].text()"), "carried");
  });

  test("over HTTP, the journal records for the project that the agent names, not the server's folder", async (t) => {
    const { user } = world;
    execFileSync("git", ["init", "-q"], { cwd: user.project });
    await user.run("journal", "init");
    const client = await mcp(t);
    await world.open("<title>journal</title>");
    await client.text("debug_web", { action: "eval", code: "'unnamed'" });
    const turn = { role: "user", content: "Fix it" };
    assert.match(await client.text("log_turn", turn), /workspace_path must be/);
    const { session_id } = JSON.parse(await client.text("log_turn", { ...turn, workspace_path: user.project }));
    await client.text("debug_web", { action: "eval", code: "'in the project'" });
    const shown = await until("the evidence is there", async () => {
      const text = await user.run("journal", "show", session_id);
      return text.includes("in the project") && text;
    });
    assert.doesNotMatch(shown, /unnamed/);
  });

  test("the stored key goes to the stored URL only, and an MCP client cannot choose a server", async (t) => {
    const [stored, other] = [await Model.startFor(world.user), await Model.start()];
    t.after(() => [stored, other].map((model) => model.stop()));
    await world.open("<title>task</title>");
    const task = { task: "Finish", llm: { baseUrl: other.baseUrl } };
    assert.equal((await post("run_task", task)).success, true);
    assert.match(await (await mcp(t)).text("run_task", task), /reports success/);
    const keys = ({ prompts }) => prompts.map(({ key }) => key);
    assert.deepEqual([keys(stored), keys(other)], [["Bearer stored-key"], [undefined]]);
  });

  test("/mcp passes the official conformance scenarios for what it offers", async (t) => {
    // The suite can send no token. All else reaches the server as it was sent, Host and Origin too.
    const signer = http.createServer((request, response) => {
      const options = { method: request.method, headers: { ...request.headers, ...headers() } };
      const onward = http.request(`${server.url}/mcp`, options, (answer) => {
        response.writeHead(answer.statusCode, answer.headers).flushHeaders();
        answer.on("error", () => {}).pipe(response);
      });
      response.on("close", () => onward.destroy());
      request.pipe(onward.on("error", () => response.destroy()));
    });
    await once(signer.listen(0, "127.0.0.1"), "listening");
    t.after(() => signer.close().closeAllConnections());
    const suite = join(root, "node_modules", ".bin", "conformance");
    const url = `http://127.0.0.1:${signer.address().port}/mcp`;
    // The others call the suite's own sample tools, or need resources, prompts, logging or completion.
    const scenarios = "server-initialize ping tools-list server-sse-multiple-streams dns-rebinding-protection";
    const run = async (scenario) => {
      const args = ["server", "--url", url, "--scenario", scenario];
      const { stdout } = await promisify(execFile)(suite, args, { cwd: world.user.dir });
      assert.match(stdout, /Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
    };
    await Promise.all(scenarios.split(" ").map(run));
  });

  test("a second server is told of the first, and stopping tells every client", async (t) => {
    const again = await world.user.cli(["serve", "--port", server.port]);
    assert.equal(again.code, 1);
    assert.ok(again.stderr.includes(`already runs at ${server.url}`), again.stderr);

    const tab = await world.open("<script>calls = 0</script>");
    const endless = { code: "calls++; await new Promise(() => {})", timeoutMs: 120_000 };
    const closed = once(await connect(), "close");
    const cut = [post("eval", endless), (await mcp(t)).text("debug_web", { action: "eval", ...endless })];
    await until("the calls run", async () => (await tab.eval("calls")) === 2);
    assert.equal(await server.stop("SIGINT"), 0);
    const { error } = await cut[0];
    assert.deepEqual([error.code, error.message], ["outcome_unknown", "nmhost serve was stopped"]);
    assert.match(await cut[1], /^outcome_unknown: nmhost serve was stopped/);
    assert.equal((await closed)[0], 1001);
    assert.deepEqual(world.user.sockets(), [world.host.socket]);
  });
});
