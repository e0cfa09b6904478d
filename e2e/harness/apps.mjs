import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before } from "node:test";
import { root } from "./binary.mjs";
import { killGroup } from "./processes.mjs";
import { until } from "./wait.mjs";

const APPS = join(root, "e2e/apps");
const PATIENCE_MS = 90_000;
const SERVER_ENV = {
  NO_COLOR: "1",
  NEXT_TELEMETRY_DISABLED: "1",
  NODE_OPTIONS: `--require ${JSON.stringify(join(root, "e2e/harness/app-guard.cjs"))}`,
  TABWIRE_TEST_PID: process.pid,
};

const vite = (folder) => ({ folder, args: ["node_modules/vite/bin/vite.js", "--host", "127.0.0.1", "--port", "0"] });
const next = (bundler) => ({
  folder: "next",
  args: ["node_modules/next/dist/bin/next", "dev", bundler, "--hostname", "127.0.0.1", "--port", "0"],
});
const servers = {
  react: vite("react"),
  vue: vite("vue"),
  svelte: vite("svelte"),
  widgets: vite("widgets"),
  "next-turbopack": next("--turbopack"),
  "next-webpack": next("--webpack"),
};

/** Gives the tests of a file, or of a `describe`, one running app. `files` are written over its own before it starts. */
export function useApp(name, files) {
  const app = new App(name);
  before(() => app.start(files));
  after(() => app.stop());
  return app;
}

/** An app of e2e/apps on its own dev server, run from a temporary copy. */
export class App {
  /** All that the server has printed. */
  output = "";
  #server;
  #originals = new Map();

  constructor(name) {
    assert.ok(servers[name], `There is no app "${name}". There are: ${Object.keys(servers).join(", ")}`);
    this.name = name;
  }

  /** With a `user`, the server runs under their `nmhost dev`. */
  start(files = {}, user = undefined) {
    return this.copy(files).serve(user);
  }

  copy(files = {}) {
    const { folder, args } = servers[this.name];
    assert.ok(
      fs.existsSync(join(APPS, args[0])),
      "The apps are not installed. Run: npm ci --prefix e2e/apps --ignore-scripts",
    );
    this.home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "tw-app-")));
    process.once("exit", this.#end);
    this.dir = join(this.home, "shop");
    copyApp(folder, this.dir);
    for (const [file, text] of Object.entries(files)) {
      fs.mkdirSync(dirname(join(this.dir, file)), { recursive: true });
      fs.writeFileSync(join(this.dir, file), text);
    }
    return this;
  }

  /** What another program needs to serve a checkout of the app: two shell commands, and their variables. */
  get recipe() {
    return {
      setup: `cp -al "${APPS}/node_modules" . || { rm -rf node_modules; cp -a "${APPS}/node_modules" .; }`,
      serve: `"${process.execPath}" ${servers[this.name].args.with(-1, "$PORT").join(" ")}`,
      env: SERVER_ENV,
    };
  }

  async serve(user = undefined) {
    const { args } = servers[this.name];
    const env = { PATH: process.env.PATH, HOME: this.home, ...SERVER_ENV };
    const [program, ...rest] = [...(user ? [user.binary, "dev", "--"] : []), process.execPath, ...args];
    if (user) env.TABWIRE_HOME = user.home;
    this.#server = spawn(program, rest, { cwd: this.dir, env, detached: true });
    this.exited = once(this.#server, "exit");
    for (const stream of [this.#server.stdout, this.#server.stderr]) stream.on("data", (text) => (this.output += text));
    const printed = () => this.output.match(/Local: +(http:\/\/127\.0\.0\.1:\d+)\W/)?.[1];
    await until(`${this.name} listens`, () => printed() || this.#server.exitCode !== null, PATIENCE_MS);
    this.origin = printed() ?? assert.fail(`${this.name} did not start:\n${this.output}`);
    return this;
  }

  url(path = "/") {
    return this.origin + path;
  }

  /** Opens a page and waits for `window.app`, unless `ready` is false. `tab.state()` gives the app's own state. */
  async open(host, path = "/", { ready = true } = {}) {
    // Next compiles a page when it is first asked for, which can take longer than a tab is waited for.
    await (await fetch(this.url(path))).arrayBuffer();
    const tab = await host.open(this.url(path), { waitForLoad: false });
    if (ready) await until(`${this.name} runs ${path}`, () => tab.outside("Boolean(window.app?.state)"), PATIENCE_MS);
    await tab.loaded();
    return Object.assign(tab, { state: () => tab.outside("window.app.state()") });
  }

  read(file) {
    return fs.readFileSync(join(this.dir, file), "utf8");
  }

  /** Writes a source file, which the server then sends as a hot update. */
  write(file, text) {
    const path = join(this.dir, file);
    if (!this.#originals.has(file)) this.#originals.set(file, fs.existsSync(path) ? this.read(file) : null);
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, text);
  }

  /** Replaces the first `from` in a source file. */
  edit(file, from, to) {
    this.placeOf(file, from);
    this.write(
      file,
      this.read(file).replace(from, () => to),
    );
  }

  /** Undoes every `write` and `edit`. The server takes a moment to notice. */
  restore() {
    for (const [file, text] of this.#originals) {
      if (text === null) fs.rmSync(join(this.dir, file));
      else fs.writeFileSync(join(this.dir, file), text);
    }
    this.#originals.clear();
  }

  /** Gives `file:line` of the first line that holds the text now. */
  placeOf(file, text) {
    const index = this.read(file).indexOf(text);
    assert.ok(index >= 0, `${file} does not hold ${text}`);
    return `${file}:${this.read(file).slice(0, index).split("\n").length}`;
  }

  async stop() {
    process.off("exit", this.#end);
    this.#end();
    await this.exited;
  }

  #end = () => {
    if (this.#server) killGroup(this.#server);
    if (this.home) fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 10 });
  };
}

function copyApp(folder, to) {
  fs.cpSync(join(APPS, folder), to, { recursive: true });
  fs.copyFileSync(join(APPS, "package.json"), join(to, "package.json"));
  // Behind a symbolic link the packages would have other paths than in a real project, and Turbopack refuses one.
  const [packages, copy] = [join(APPS, "node_modules"), join(to, "node_modules")];
  if (spawnSync("cp", ["-al", packages, copy]).status === 0) return;
  // Hard links cannot cross file systems.
  fs.rmSync(copy, { recursive: true, force: true });
  fs.cpSync(packages, copy, { recursive: true, verbatimSymlinks: true });
}
