// One driver per tool and interface. Each has its own browser, and gives the text that its user would read.
import { execFile, execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { BareMcp } from "../lib/mcp.mjs";

const here = fileURLToPath(new URL(".", import.meta.url));
const installed = (...path) => join(here, "node_modules", ...path);
const readJson = (path) => JSON.parse(fs.readFileSync(path, "utf8"));
const run = async (...call) => (await promisify(execFile)(...call)).stdout;
const MAX_OUTPUT = 1 << 28;

/** Installs the versions of the lock file, unless they are there. */
export function installPeers() {
  const isCurrent = ([name, version]) =>
    fs.existsSync(installed(name)) && readJson(installed(name, "package.json")).version === version;
  if (Object.entries(readJson(join(here, "package.json")).dependencies).every(isCurrent)) return;
  const args = ["ci", "--ignore-scripts", "--no-audit", "--no-fund"];
  execFileSync("npm", args, { cwd: here, stdio: ["ignore", 2, 2] });
}

/** The program and the flags of Tabwire's browser, for a peer's. They let it reach loopback only. */
export function browserLike({ process: { spawnfile, spawnargs } }) {
  const shared = /^--(host-resolver-rules|disable-|no-sandbox|password-store)/;
  return { path: spawnfile, flags: spawnargs.filter((flag) => shared.test(flag)) };
}

export async function serve(command, args, options) {
  const server = new BareMcp(command, args, options);
  await server.initialize();
  return server;
}

function homeFor(user, name, env) {
  const home = join(user.dir, name);
  fs.mkdirSync(home);
  return { cwd: home, env: { PATH: process.env.PATH, HOME: home, ...env } };
}

export async function tabwire(user, host) {
  // run_task is listed only once a model is set. Nothing calls this one.
  const env = { ...user.env, TABWIRE_LLM_BASE_URL: "http://127.0.0.1:9/v1", TABWIRE_LLM_MODEL: "none" };
  const startServer = () => serve(user.binary, ["mcp"], { env, cwd: user.project });
  const server = await startServer();
  return {
    startServer,
    open: (url) => server.text("navigate", { action: "goto", url }),
    evaluate: (code) => server.text("debug_web", { action: "eval", code }),
    logs: () => server.text("debug_web", { action: "logs" }),
    snapshot: () => server.text("snapshot", {}),
    // An MCP reply is cut to a budget, so the whole of a long page comes fastest from the CLI.
    longSnapshot: () => run(user.binary, ["snapshot"], { env: user.env, maxBuffer: MAX_OUTPUT }),
    saveRef: (text) => Number(/\[(\d+)\] button "Save"/.exec(text)[1]),
    click: (ref) => server.text("act", { steps: [{ action: "click", ref }] }),
    pids: async () => [server.pid, (await host.call("status")).pid],
    stop: () => server.close(),
  };
}

export function devtoolsStarter(user, browser, ...flags) {
  const options = homeFor(user, `devtools${flags.join("")}`, { CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1" });
  const args = [
    installed("chrome-devtools-mcp", "build", "src", "bin", "chrome-devtools-mcp.js"),
    ...["--headless", "--isolated", "--no-usage-statistics", "--no-performance-crux", ...flags],
    `--executablePath=${browser.path}`,
    ...browser.flags.map((flag) => `--chromeArg=${flag}`),
  ];
  return () => serve(process.execPath, args, { ...options, stderr: "ignore" });
}

export async function chromeDevtoolsSlim(user, browser) {
  const server = await devtoolsStarter(user, browser, "--slim")();
  return {
    open: (url) => server.text("navigate", { url }),
    evaluate: (script) => server.text("evaluate", { script }),
    stop: () => server.close(),
  };
}

export async function chromeDevtools(user, browser) {
  const startServer = devtoolsStarter(user, browser);
  const server = await startServer();
  const call = (name, input) => server.text(name, { pageId: 1, ...input });
  const logs = () => call("list_console_messages");
  return {
    startServer,
    open: (url) => call("navigate_page", { type: "url", url }),
    evaluate: (code) => call("evaluate_script", { function: `() => ${code}`, waitForStableDom: false }),
    logs,
    snapshot: () => call("take_snapshot"),
    saveRef: (text) => /uid=(\S+) button "Save"/.exec(text)[1],
    click: async (uid) => (await call("click", { uid, includeSnapshot: true })) + (await logs()),
    pids: () => [server.pid],
    stop: () => server.close(),
  };
}

export async function playwright(user, browser) {
  const options = homeFor(user, "playwright");
  const config = join(options.cwd, "config.json");
  fs.writeFileSync(config, JSON.stringify({ browser: { launchOptions: { args: browser.flags } } }));
  const args = [
    installed("@playwright", "mcp", "cli.js"),
    ...["--headless", "--isolated", "--executable-path", browser.path, "--config", config],
    ...["--timeout-settle", "0", "--snapshot-mode", "none", "--codegen", "none"],
    ...browser.flags.filter((flag) => flag === "--no-sandbox"),
  ];
  const startServer = () => serve(process.execPath, args, options);
  const server = await startServer();
  const logs = () => server.text("browser_console_messages", { level: "info" });
  const snapshot = () => server.text("browser_snapshot", {});
  return {
    server,
    startServer,
    open: (url) => server.text("browser_navigate", { url }),
    evaluate: (code) => server.text("browser_evaluate", { function: `() => ${code}` }),
    logs,
    snapshot,
    saveRef: (text) => /button "Save".*\[ref=(\w+)\]/.exec(text)[1],
    click: async (target) => (await server.text("browser_click", { target })) + (await snapshot()) + (await logs()),
    pids: () => [server.pid],
    stop: () => server.close(),
  };
}

/** Gives two drivers, which share a daemon and its browser. Both run the native program, not its Node wrapper. */
export async function agentBrowser(user, browser) {
  const program = installed("agent-browser", "bin", `agent-browser-${process.platform}-${process.arch}`);
  fs.chmodSync(program, 0o755);
  const sockets = join(user.dir, "ab");
  const options = homeFor(user, "agent-browser", {
    AGENT_BROWSER_EXECUTABLE_PATH: browser.path,
    AGENT_BROWSER_ARGS: browser.flags.join("\n"),
    AGENT_BROWSER_SOCKET_DIR: sockets,
    AGENT_BROWSER_NO_VERSION_CHECK: "1",
    // The daemon is nobody's child, and would outlive a run that is cut short by an hour.
    AGENT_BROWSER_IDLE_TIMEOUT_MS: "120000",
  });
  const command = (...args) => run(program, args, { ...options, maxBuffer: MAX_OUTPUT });
  const startServer = () => serve(program, ["mcp", "--tools", "core,debug,network"], options);
  const server = await startServer();
  const call = (name, input = {}) => server.text(`agent_browser_${name}`, input);
  const daemon = () => Number(fs.readFileSync(join(sockets, "default.pid"), "utf8"));
  const saveRef = (text) => `@${/button "Save".*\[ref=(\w+)\]/.exec(text)[1]}`;
  const clickAndLook = (ref) => [["click", ref], ["snapshot"], ["console"]];
  const cli = {
    command,
    shell: (line) => run("sh", ["-c", `exec 2>&1; ab() { "$0" "$@"; }; ${line}`, program], options),
    // Its console is not emptied by a navigation.
    open: (url) => command("batch", "console --clear", `open ${url}`),
    evaluate: (code) => command("eval", code),
    logs: () => command("console"),
    snapshot: () => command("snapshot"),
    saveRef,
    click: (ref) => command("batch", ...clickAndLook(ref).map((words) => words.join(" "))),
    pids: () => [daemon()],
    stop: () => command("close"),
  };
  const mcp = {
    startServer,
    evaluate: (script) => call("eval", { script }),
    logs: () => call("console"),
    snapshot: () => call("snapshot", { interactive: false }),
    saveRef,
    click: (ref) => call("batch", { commands: clickAndLook(ref) }),
    pids: () => [daemon(), server.pid],
    stop: () => server.close(),
  };
  return { cli, mcp };
}

/** The floor: a browser without the extension, and no process in between. Its click reports nothing. */
export async function rawCdp(user) {
  const { browser } = await user.startBrowser({ loadExtension: false });
  const cdp = await browser.attach(await browser.open("about:blank"));
  await cdp.send("Page.enable");
  return {
    async open(url) {
      const loaded = new Promise((resolve) => cdp.on("Page.loadEventFired", resolve));
      await Promise.all([cdp.send("Page.navigate", { url }), loaded]);
    },
    async evaluate(expression) {
      return String((await cdp.send("Runtime.evaluate", { expression, returnByValue: true })).result.value);
    },
    async clicker(id) {
      const { x, y } = await cdp.eval(`${id}.getBoundingClientRect().toJSON()`);
      const press = { x: x + 9, y: y + 9, button: "left", clickCount: 1 };
      const mouse = (type) => cdp.send("Input.dispatchMouseEvent", { type, ...press });
      return () => Promise.all([mouse("mousePressed"), mouse("mouseReleased")]);
    },
  };
}
