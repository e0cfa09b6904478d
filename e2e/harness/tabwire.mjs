import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { binary } from "./binary.mjs";
import { Browser } from "./browser.mjs";
import { family as usualFamily } from "./family.mjs";
import { Firefox } from "./firefox.mjs";
import { until } from "./wait.mjs";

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

/** One browser, and the socket of its host. */
export class Connection {
  #agent = new http.Agent({ keepAlive: true });
  #findSocket;
  #opened = [];

  constructor(browser, findSocket) {
    this.browser = browser;
    this.#findSocket = findSocket;
  }

  /** Waits for a host other than the one with pid `replacing`, and gives its status. */
  connected(replacing) {
    return until("a host answers", async () => {
      this.socket ??= await this.#findSocket();
      const status = this.socket && (await this.call("status"));
      return status?.pid !== replacing && status;
    });
  }

  /** Gives `{status, body}` of a POST on the socket. */
  post(operation, input = {}) {
    return new Promise((resolve, reject) => {
      const options = { socketPath: this.socket, path: `/v1/${operation}`, method: "POST", agent: this.#agent };
      const request = http.request(options, (response) =>
        response
          .toArray()
          .then((chunks) => ({ status: response.statusCode, body: JSON.parse(Buffer.concat(chunks)) }))
          .then(resolve, reject),
      );
      request.on("error", reject).end(typeof input === "string" ? input : JSON.stringify(input));
    });
  }

  /** Gives the result of an operation that must succeed. */
  async call(operation, input) {
    const { status, body } = await this.post(operation, input);
    assert.equal(status, 200, `${operation}: ${JSON.stringify(body.error)}`);
    return body;
  }

  /** Gives the error of an operation that must fail with `code`. */
  async fails(code, operation, input) {
    const { body } = await this.post(operation, input);
    assert.equal(body.error?.code, code, `${operation}: ${JSON.stringify(body).slice(0, 600)}`);
    assert.ok(body.error.hint, "every error has a hint");
    return body.error;
  }

  async pages() {
    return (await this.call("pages")).pages;
  }

  /** Opens a tab as the user would, and waits until it has loaded. */
  async open(url, { waitForLoad = true, ...options } = {}) {
    const known = (await this.pages()).map(({ tabId }) => tabId);
    const targetId = await this.browser.open(url, options);
    this.#opened.push(targetId);
    const page = await until(`${url} is listed`, async () =>
      (await this.pages()).find(
        ({ tabId, pageId, url, access }) =>
          !known.includes(tabId) && (access === "unsupported" || !pageId.endsWith("-0")) && url !== "about:blank",
      ),
    );
    const tab = new Tab(this, targetId, page);
    if (waitForLoad) await tab.loaded();
    return tab;
  }

  /** Closes the tabs that `open` made. */
  async closeTabs() {
    const opened = this.#opened.splice(0);
    await Promise.all(opened.map((targetId) => this.browser.close(targetId).catch(() => {})));
    await until(
      "the tabs are closed",
      async () => !(await this.browser.targets()).some(({ targetId }) => opened.includes(targetId)),
    );
  }
}

/** A tab. Its calls go by tabId; `pageId` is the document it had when it last `loaded`. */
export class Tab {
  constructor(connection, targetId, { tabId, pageId }) {
    Object.assign(this, { connection, targetId, tabId, pageId });
  }

  call(operation, input) {
    return this.connection.call(operation, { pageId: this.tabId, ...input });
  }

  fails(code, operation, input) {
    return this.connection.fails(code, operation, { pageId: this.tabId, ...input });
  }

  async eval(code, input) {
    return (await this.call("eval", { code, timeoutMs: 20_000, ...input })).value;
  }

  async entries(input) {
    return (await this.call("logs", { limit: 300, ...input })).entries;
  }

  async texts(input) {
    return (await this.entries(input)).map(({ text }) => text);
  }

  /** Its row in `pages`. */
  async info() {
    return (await this.connection.pages()).find(({ tabId }) => tabId === this.tabId);
  }

  /** Evaluates through DevTools, which Tabwire knows nothing of. */
  outside(expression) {
    return this.connection.browser.eval(this.targetId, expression);
  }

  /** Waits for the load of a document other than `replacing`. */
  async loaded(replacing) {
    this.pageId = await until("the page has loaded", async () => {
      const { pageId } = await this.info();
      // Firefox's error page never completes.
      const isLoaded = `document.readyState === "complete" || document.documentURI.startsWith("about:neterror")`;
      return pageId !== replacing && (await this.outside(isLoaded)) && pageId;
    });
  }

  /** Runs code that leaves the document, such as `location.reload()`, and waits for the next one. */
  async leave(expression) {
    const { pageId } = await this.info();
    await this.outside(`setTimeout(() => { ${expression} }), 0`);
    await this.loaded(pageId);
  }
}
