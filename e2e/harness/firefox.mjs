import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { Bidi } from "./bidi.mjs";
import { ExtensionSession, TabSession } from "./firefox-sessions.mjs";
import { findProgram, killGroup } from "./processes.mjs";
import { until } from "./wait.mjs";

/** Firefox takes no wildcard here. Every other name but localhost and *.localhost fails to resolve. */
const LOOPBACK_NAMES = [
  ...Array.from({ length: 12 }, (_, i) => `n${i}.ads.example`),
  ..."a b c d e ads any api bank cdn edited login mail portal shop widget".split(" ").map((name) => `${name}.example`),
  ..."a b asleep big crash fickle frozen hang other secret shop widget".split(" ").map((name) => `${name}.test`),
];

const OFFLINE = {
  "network.dns.disabled": true,
  "network.dns.localDomains": LOOPBACK_NAMES.join(),
  "network.proxy.type": 0,
  "network.trr.mode": 5,
};

/** The text of a user.js that keeps Firefox from reaching any outside host. */
export function offlinePreferences(more) {
  const lines = Object.entries({ ...OFFLINE, ...more });
  return lines.map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`).join("");
}

const PREFERENCES = {
  "browser.download.folderList": 2,
  "browser.download.alwaysOpenPanel": false,
  // These save processes and time.
  "dom.ipc.processPrelaunch.enabled": false,
  "dom.ipc.processCount": 1,
  "dom.ipc.processCount.webIsolated": 1,
  "dom.ipc.keepProcessesAlive.web": 1,
  // The next test's page takes over the process of the last one's.
  "dom.ipc.processReuse.unusedGraceMs": 3000,
  "browser.sessionstore.max_tabs_undo": 0,
  "places.history.enabled": false,
  "browser.newtabpage.enabled": false,
  "browser.newtab.preload": false,
  "browser.ml.enable": false,
  "browser.translations.enable": false,
  "media.gmp-manager.updateEnabled": false,
  "network.process.enabled": false,
  // Remote control would switch these off, and users have them on.
  "dom.require_user_interaction_for_beforeunload": true,
  "dom.disable_beforeunload": false,
};

export function findFirefox() {
  const onMac = "/Applications/Firefox.app/Contents/MacOS/firefox";
  return findProgram("Firefox", "TABWIRE_FIREFOX_PATH", ["firefox-esr", "firefox"], onMac);
}

/** Without a GPU, keeping these parts of the window drawn takes much of a processor. */
const COSTLY_PARTS = "#TabsToolbar, #urlbar-container, #stop-reload-button, #statuspanel";

const NAVIGABLES = `ChromeUtils.importESModule("chrome://remote/content/shared/NavigableManager.sys.mjs").NavigableManager`;

/** A tab's id is a UUID, and that of an extension's view a number. */
const isView = (targetId) => /^\d+$/.test(targetId);

/** A real Firefox, with the methods of the harness's Browser. WebDriver BiDi plays the user and the outside observer. */
export class Firefox {
  /** The browser's own window, where scripts have its privileges. */
  #window;
  #addon;

  static async launch({ profile, extension, env, preferences }) {
    const browser = new Firefox();
    const addressFile = join(profile, "WebDriverBiDiServer.json");
    fs.rmSync(addressFile, { force: true });
    fs.writeFileSync(join(profile, "user.js"), offlinePreferences({ ...PREFERENCES, ...preferences }));
    const flags = ["--headless", "--new-instance", "--profile", profile, "--remote-debugging-port", "0"];
    browser.process = spawn(findFirefox(), [...flags, "--remote-allow-system-access", "about:blank"], {
      env: { ...env, MOZ_HEADLESS_WIDTH: "1280", MOZ_HEADLESS_HEIGHT: "860", MOZ_CRASHREPORTER_DISABLE: "1" },
      stdio: "ignore",
      detached: true,
    });
    browser.exited = once(browser.process, "exit");
    process.once("exit", () => killGroup(browser.process));
    const address = await until("Firefox listens", () => JSON.parse(fs.readFileSync(addressFile)), 60_000);
    browser.bidi = await Bidi.connect(`ws://${address.ws_host}:${address.ws_port}`);
    browser.#window = (
      await browser.bidi.send("browsingContext.getTree", { "moz:scope": "chrome" })
    ).contexts[0].context;
    await browser.privileged(`(window.gReduceMotionOverride = true,
      document.querySelectorAll("${COSTLY_PARTS}").forEach((part) => (part.style.display = "none")))`);
    if (extension) await browser.loadExtension(extension);
    return browser;
  }

  async loadExtension(path) {
    this.#addon = (await this.bidi.send("webExtension.install", { extensionData: { type: "path", path } })).extension;
    // The user's switch "Access local files", which an unpacked extension has on in Chromium.
    await this.privileged(`ChromeUtils.importESModule("resource://gre/modules/ExtensionPermissions.sys.mjs")
      .ExtensionPermissions.add(addon.id, { permissions: ["internal:fileSchemeAllowed"], origins: [] }, addon)`);
  }

  async cookies() {
    return (await this.bidi.send("storage.getCookies")).cookies;
  }

  allowClipboard() {
    return this.privileged(`Services.prefs.setBoolPref("dom.events.testing.asyncClipboard", true)`);
  }

  saveDownloadsIn(dir) {
    return this.privileged(`Services.prefs.setStringPref("browser.download.dir", ${JSON.stringify(dir)})`);
  }

  /** Evaluates with the browser's privileges. `addon` is the extension as Firefox holds it. */
  privileged(expression) {
    const addon = `WebExtensionPolicy.getByID(${JSON.stringify(this.#addon ?? "")})?.extension`;
    return this.bidi.eval(this.#window, `(async (addon) => (${expression}))(${addon})`);
  }

  /** The tabs, and the extension's background, popup and sidebar, which BiDi does not list. */
  async targets() {
    const { contexts } = await this.bidi.send("browsingContext.getTree", { maxDepth: 0 });
    const views =
      await this.privileged(`[...addon?.views ?? []].filter((view) => view.viewType !== "tab" && view.xulBrowser)
      .map((view) => ({ targetId: view.xulBrowser.browserId + "", type: view.viewType, url: view.uri.spec }))`);
    return [...contexts.map(({ context, url }) => ({ targetId: context, type: "page", url })), ...views];
  }

  async open(url, { background = false, newWindow = false } = {}) {
    // BiDi would load a blank page first, in a process of its own.
    if (!newWindow) {
      return this.privileged(`${NAVIGABLES}.getIdForBrowser(Services.wm.getMostRecentBrowserWindow().gBrowser
        .addTrustedTab(${JSON.stringify(url)}, { inBackground: ${background}, skipAnimation: true }).linkedBrowser)`);
    }
    const { context } = await this.bidi.send("browsingContext.create", { type: "window", background });
    // A page that fails to load is still a tab, and one that never answers must not hold up the test.
    this.bidi.send("browsingContext.navigate", { context, url, wait: "none" }).catch(() => {});
    return context;
  }

  activate(context) {
    return this.bidi.send("browsingContext.activate", { context });
  }

  async close(context) {
    if (isView(context)) return this.eval(context, "void setTimeout(close)");
    // A tab that asks whether to leave its page does not close until it has an answer.
    await this.bidi.send("browsingContext.handleUserPrompt", { context, accept: false }).catch(() => {});
    // BiDi's own command waits for the page, which may hang.
    await this.privileged(`((view, { gBrowser } = view.ownerDocument.defaultView) =>
      void gBrowser.removeTab(gBrowser.getTabForBrowser(view), { skipPermitUnload: true }))(
        ${NAVIGABLES}.getBrowsingContextById("${context}").embedderElement)`);
  }

  async attach(targetId) {
    return isView(targetId) ? new ExtensionSession(this, targetId) : new TabSession(this, targetId);
  }

  async eval(targetId, expression) {
    return (await this.attach(targetId)).eval(expression);
  }

  async background() {
    const isOurs = ({ type }) => type === "background";
    return (await until("the background runs", async () => (await this.targets()).find(isOurs))).targetId;
  }

  stopBackground() {
    return this.privileged(
      "addon.terminateBackground({ ignoreDevToolsAttached: true, disableResetIdleForTest: true })",
    );
  }

  async crash(context) {
    await this.activate(context);
    process.kill(await this.privileged("gBrowser.selectedBrowser.frameLoader.remoteTab.osPid"), "SIGKILL");
  }

  async stop() {
    this.bidi?.close();
    killGroup(this.process);
    await this.exited;
  }
}
