import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import CDP from "chrome-remote-interface";
import { findProgram, killGroup } from "./processes.mjs";
import { until } from "./wait.mjs";

export function findChromium() {
  const onMac = "/Applications/Chromium.app/Contents/MacOS/Chromium";
  return findProgram("Chromium", "TABWIRE_BROWSER_PATH", ["chromium", "chromium-browser"], onMac);
}

/** Starts an X server, for what only shows in real windows. */
async function startDisplay() {
  const server = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp"]);
  await once(server, "spawn");
  const [number] = await once(server.stdout, "data");
  return { server, name: `:${String(number).trim()}` };
}

/**
 * A real Chromium. The DevTools connection plays the user and the outside observer. It attaches to a page
 * only when asked to, since an attached client changes how pages behave.
 */
export class Browser {
  static async launch({ profile, extension, env, headed = Boolean(process.env.TABWIRE_TEST_HEADED), args = [] }) {
    const browser = new Browser();
    const portFile = join(profile, "DevToolsActivePort");
    const preferences = join(profile, "Default", "Preferences");
    fs.rmSync(portFile, { force: true });
    if (!fs.existsSync(preferences)) {
      fs.mkdirSync(join(profile, "Default"), { recursive: true });
      // Outside developer mode, an unpacked extension does not come back from a reload.
      fs.writeFileSync(preferences, JSON.stringify({ extensions: { ui: { developer_mode: true } } }));
    }
    browser.display = headed && process.platform === "linux" ? await startDisplay() : undefined;
    const flags = [
      `--user-data-dir=${profile}`,
      "--remote-debugging-port=0",
      "--enable-unsafe-extension-debugging",
      "--host-resolver-rules=MAP *.example 127.0.0.1, MAP *.test 127.0.0.1, MAP *.localhost 127.0.0.1," +
        " MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.*, EXCLUDE ::1",
      "--window-size=1280,860",
      ...["gpu", "quic", "background-networking", "component-update", "sync"].map((name) => `--disable-${name}`),
      // The browser's own interface would take a third of the suite's time.
      "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,SpareRendererForSitePerProcess",
      "--animation-duration-scale=0",
      "--no-first-run",
      "--no-default-browser-check",
      "--password-store=basic",
      ...(headed ? [] : ["--headless"]),
      ...(extension ? [`--load-extension=${extension}`] : []),
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      ...args,
    ];
    browser.process = spawn(findChromium(), [...flags, "about:blank"], {
      env: { ...env, DISPLAY: browser.display?.name },
      stdio: "ignore",
      detached: true,
    });
    browser.exited = once(browser.process, "exit");
    // The browser has a process group of its own, which nothing else would end if the test is cut short.
    process.once("exit", () => browser.#kill());
    const [port, path] = await until("Chromium listens", () => {
      const lines = fs.readFileSync(portFile, "utf8").split("\n");
      return lines[1] && lines;
    });
    browser.port = Number(port);
    browser.cdp = await CDP({ target: `ws://127.0.0.1:${port}${path}`, local: true });
    return browser;
  }

  loadExtension(path) {
    return this.cdp.send("Extensions.loadUnpacked", { path });
  }

  async cookies() {
    return (await this.cdp.send("Storage.getCookies")).cookies;
  }

  allowClipboard() {
    return this.cdp.send("Browser.grantPermissions", {
      permissions: ["clipboardReadWrite", "clipboardSanitizedWrite"],
    });
  }

  saveDownloadsIn(downloadPath) {
    return this.cdp.send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath });
  }

  async targets() {
    return (await this.cdp.send("Target.getTargets")).targetInfos;
  }

  /** Opens a tab as the user would, and returns its target id. */
  async open(url, options = {}) {
    return (await this.cdp.send("Target.createTarget", { url, ...options })).targetId;
  }

  activate(targetId) {
    return this.cdp.send("Target.activateTarget", { targetId });
  }

  close(targetId) {
    return this.cdp.send("Target.closeTarget", { targetId });
  }

  /** Attaches to a target, until `detach`. */
  async attach(targetId) {
    const { sessionId } = await this.cdp.send("Target.attachToTarget", { targetId, flatten: true });
    const send = (method, params = {}) => this.cdp.send(method, params, sessionId);
    return {
      send,
      on: (event, listener) => this.cdp.on(`${event}.${sessionId}`, listener),
      async eval(expression) {
        const options = { awaitPromise: true, returnByValue: true, userGesture: true };
        const { result, exceptionDetails } = await send("Runtime.evaluate", { expression, ...options });
        if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
        return result.value;
      },
      /** Evaluates with an element's shadow root as `this`, also a closed one. */
      async inShadowRoot(selector, code) {
        const { result } = await send("Runtime.evaluate", { expression: `document.querySelector("${selector}")` });
        const { node } = await send("DOM.describeNode", { objectId: result.objectId, pierce: true });
        const { object } = await send("DOM.resolveNode", { backendNodeId: node.shadowRoots[0].backendNodeId });
        const call = { objectId: object.objectId, functionDeclaration: `function () { return ${code} }` };
        return (await send("Runtime.callFunctionOn", { ...call, returnByValue: true })).result.value;
      },
      detach: () => this.cdp.send("Target.detachFromTarget", { sessionId }).catch(() => {}),
    };
  }

  /** Evaluates in a target without Tabwire's help. */
  async eval(targetId, expression) {
    const session = await this.attach(targetId);
    return session.eval(expression).finally(session.detach);
  }

  /** The target id of the extension's background. */
  async background() {
    const isOurs = ({ type, url }) => type === "service_worker" && url.endsWith("/background.js");
    return (await until("the background runs", async () => (await this.targets()).find(isOurs))).targetId;
  }

  /** Stops the background, as the browser does when it is idle. The command needs some page to go through. */
  async stopBackground(targetId) {
    const session = await this.attach(targetId);
    await session.send("ServiceWorker.enable");
    await session.send("ServiceWorker.stopAllWorkers");
    await session.detach();
  }

  async crash(targetId) {
    const session = await this.attach(targetId);
    await session.send("Inspector.enable");
    const crashed = new Promise((resolve) => session.on("Inspector.targetCrashed", resolve));
    session.send("Page.crash").catch(() => {});
    await crashed;
  }

  async stop() {
    await this.cdp?.close();
    this.#kill();
    await this.exited;
  }

  #kill() {
    this.display?.server.kill();
    killGroup(this.process);
  }
}
