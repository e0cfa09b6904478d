import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { binary } from "./binary.mjs";
import { Browser } from "./browser.mjs";
import { Connection } from "./connection.mjs";
import { family as usualFamily } from "./family.mjs";
import { Firefox } from "./firefox.mjs";

/** A user with a temporary home, who runs the installed binary from a project folder. */
export class User {
  dir = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "tw-")));
  home = join(this.dir, ".tabwire");
  project = join(this.dir, "project");
  env = { PATH: process.env.PATH, HOME: this.dir, GORACE: `atexit_sleep_ms=0 log_path=${join(this.dir, "race")}` };
  #stops = [];
  #profiles = 0;

  constructor({ race } = {}) {
    fs.mkdirSync(this.project);
    this.binary = binary({ race });
  }

  /** A user who is stopped when the test `t` ends. */
  static during(t) {
    const user = new this();
    t.after(() => user.stop());
    return user;
  }

  /** Runs nmhost, and gives `{code, stdout, stderr}` however it exits. */
  cli(args, { input = "", env = {}, cwd = this.project } = {}) {
    return new Promise((resolve) => {
      const options = { cwd, env: { ...this.env, ...env }, maxBuffer: 1 << 28 };
      const child = execFile(this.binary, args, options, (error, stdout, stderr) =>
        resolve({ code: error ? error.code : 0, stdout, stderr }),
      );
      child.stdin.on("error", () => {}).end(input);
    });
  }

  /** Runs nmhost, which must succeed, and gives its output. */
  async run(...args) {
    const { code, stdout, stderr } = await this.cli(args);
    assert.equal(code, 0, `nmhost ${args.join(" ")}: ${stdout}${stderr}`);
    return stdout;
  }

  async json(...args) {
    return JSON.parse(await this.run(...args, "--json"));
  }

  /** Changes a setting until the test `t` ends. */
  async setDuring(t, key, value) {
    const before = (await this.run("config", "get", key)).trim();
    await this.run("config", "set", key, value);
    t.after(() => this.run("config", "set", key, before));
  }

  /** The program and the arguments that run nmhost on a terminal. */
  onTerminal(...args) {
    const command = [this.binary, ...args];
    const onMac = process.platform === "darwin";
    return ["script", onMac ? ["-q", "/dev/null", ...command] : ["-qec", command.join(" "), "/dev/null"]];
  }

  /** Installs Tabwire for a new browser profile, starts that browser and waits for its host. */
  async startBrowser({ family = usualFamily, loadExtension = true, ...options } = {}) {
    const profile = options.profile ?? join(this.dir, `profile-${++this.#profiles}`);
    fs.mkdirSync(profile, { recursive: true });
    // Firefox has one registration for all profiles, which install makes once it sees a sign of Firefox.
    const firefox = family === "firefox";
    if (firefox) fs.mkdirSync(join(this.dir, ".mozilla"), { recursive: true });
    const installed = await this.json("install", ...(firefox ? [] : ["--user-data-dir", profile]));
    const extensionDir = firefox ? installed.firefoxDir : installed.extensionDir;
    this.binary = join(this.home, "bin", "nmhost");
    const known = this.sockets();
    const browser = await (firefox ? Firefox : Browser).launch({
      ...options,
      profile,
      env: this.env,
      extension: loadExtension && extensionDir,
    });
    this.#stops.push(() => browser.stop());
    const connection = new Connection(browser, async () => this.sockets().find((path) => !known.includes(path)));
    Object.assign(connection, { profile, extensionDir });
    if (loadExtension) await connection.connected();
    return connection;
  }

  sockets() {
    const run = join(this.home, "run");
    const names = fs.existsSync(run) ? fs.readdirSync(run) : [];
    return names.filter((name) => name.endsWith(".sock")).map((name) => join(run, name));
  }

  /** Connects the official TypeScript client. `client.text(tool, args)` gives a reply's text. */
  async mcp(...flags) {
    const client = new Client({ name: "e2e", version: "1" });
    await client.connect(
      new StdioClientTransport({ command: this.binary, args: ["mcp", ...flags], env: this.env, cwd: this.project }),
    );
    this.#stops.push(() => client.close());
    client.text = async (name, args) =>
      (await client.callTool({ name, arguments: args })).content.map(({ text }) => text ?? "").join("");
    return client;
  }

  atStop(stop) {
    this.#stops.push(stop);
  }

  /** Ends what this user started, and fails if the race detector saw anything. */
  async stop() {
    for (const stop of this.#stops.reverse()) await stop();
    const races = fs.readdirSync(this.dir).filter((name) => name.startsWith("race."));
    const reports = races.map((name) => fs.readFileSync(join(this.dir, name), "utf8"));
    fs.rmSync(this.dir, { recursive: true, maxRetries: 10 });
    assert.deepEqual(reports, []);
  }
}
