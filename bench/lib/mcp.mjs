import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** The least that an MCP client can be: one JSON line out and one in, so that a benchmark times the server. */
export class BareMcp {
  #child;
  #exited;
  #lastId = 0;
  #waiting = new Map();

  static async start(user, ...flags) {
    const client = new BareMcp(user.binary, ["mcp", ...flags], { env: user.env, cwd: user.project });
    await client.initialize();
    return client;
  }

  constructor(command, args, { stderr = "inherit", ...options }) {
    this.#child = spawn(command, args, { ...options, stdio: ["pipe", "pipe", stderr] });
    this.pid = this.#child.pid;
    createInterface({ input: this.#child.stdout }).on("line", (line) => {
      const message = JSON.parse(line);
      this.#waiting.get(message.id)?.(message);
      this.#waiting.delete(message.id);
    });
    this.#exited = once(this.#child, "close").then(() => {
      for (const answer of this.#waiting.values()) answer({ error: { message: "the server has exited" } });
    });
  }

  async initialize() {
    const clientInfo = { name: "bench", version: "1" };
    const hello = await this.request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
    this.instructions = hello.instructions;
    this.#send({ method: "notifications/initialized" });
  }

  async request(method, params) {
    const id = ++this.#lastId;
    const answer = new Promise((resolve) => this.#waiting.set(id, resolve));
    this.#send({ id, method, params });
    const { result, error } = await answer;
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  /** Gives the text of a tool call that must succeed. */
  async text(name, args) {
    const { content, isError } = await this.request("tools/call", { name, arguments: args });
    const text = content.map((part) => part.text ?? "").join("");
    assert.ok(!isError, text);
    return text;
  }

  close() {
    this.#child.stdin.end();
    return this.#exited;
  }

  #send(message) {
    this.#child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }
}
