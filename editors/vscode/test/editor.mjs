import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import { root, until } from "../../../e2e/harness/index.mjs";

const SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "json.schemaDownload.enable": false,
  "chat.disableAIFeatures": true,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.reduceMotion": "on",
  "security.workspace.trust.startupPrompt": "never",
  "workbench.quickOpen.closeOnFocusLost": false,
  "files.autoSave": "off",
  // The language server would cost seconds, and fetch types.
  "files.associations": { "*.ts": "plaintext" },
  "git.enabled": false,
  "remote.autoForwardPorts": false,
};

/** A real VS Code with the packaged extension: code-server, on loopback and behind a password, shown by Chromium. */
export class Editor {
  /** A folder on the PATH, in which a test may put a program. */
  bin;

  async start(user) {
    const { TABWIRE_CODE_SERVER: program, TABWIRE_BROWSER_PATH: executablePath } = process.env;
    if (!program) throw new Error("Run scripts/test-vscode, which finds or installs code-server.");
    const data = join(user.dir, "editor");
    this.bin = join(data, "bin");
    this.settingsFile = join(data, "Machine", "settings.json");
    for (const folder of ["User", "Machine", "bin"]) fs.mkdirSync(join(data, folder), { recursive: true });
    fs.writeFileSync(join(data, "User", "settings.json"), JSON.stringify(SETTINGS));
    this.configure({});

    // conda-forge's code-server wants the node that is next to it. The developer's own nmhost must not be found.
    const path = [dirname(program), this.bin, ...user.env.PATH.split(delimiter)];
    const PATH = path.filter((folder) => !fs.existsSync(join(folder, "nmhost"))).join(delimiter);
    // Extensions get the PATH of a login shell.
    fs.writeFileSync(join(user.dir, ".profile"), 'PATH="$EDITOR_PATH"\n');
    const env = { ...user.env, PATH, EDITOR_PATH: PATH, SHELL: "/bin/sh", PASSWORD: randomUUID() };
    env.EXTENSIONS_GALLERY = "{}";
    const flags = ["--user-data-dir", data, "--extensions-dir", join(data, "extensions")];
    flags.push("--disable-telemetry", "--disable-update-check", "--disable-proxy");
    const vsix = join(root, "editors", "vscode", "dist", "tabwire.vsix");
    const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu", "--disable-quic"];
    await Promise.all([
      promisify(execFile)(program, [...flags, "--install-extension", vsix], { env }),
      chromium.launch({ executablePath, args }).then((browser) => Object.assign(this, { browser })),
    ]);

    this.server = spawn(program, [...flags, "--bind-addr", "127.0.0.1:0"], { env, detached: true });
    this.exited = once(this.server, "exit");
    process.once("exit", () => this.#kill());
    let output = "";
    for (const stream of [this.server.stdout, this.server.stderr]) stream.on("data", (text) => (output += text));
    this.url = await until("code-server listens", () => {
      const url = output.match(/listening on (http:\S+)/)?.[1];
      if (!url) throw new Error(output);
      return url;
    });

    const context = await this.browser.newContext({
      viewport: { width: 1400, height: 860 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    context.setDefaultTimeout(20_000);
    await context.request.post(`${this.url}login`, { form: { password: env.PASSWORD }, maxRedirects: 0 });
    this.page = await context.newPage();
    await this.page.goto(`${this.url}?folder=${encodeURIComponent(user.project)}`);
    await this.status.waitFor({ timeout: 60_000 });
  }

  /** Replaces the machine's settings. */
  configure(settings) {
    fs.writeFileSync(this.settingsFile, JSON.stringify(settings));
  }

  get status() {
    return this.page.locator('[id="tabwire.tabwire.status"]');
  }

  statusIs(pattern) {
    return this.status.filter({ hasText: pattern }).waitFor();
  }

  view(title) {
    return this.page.locator(".pane", { has: this.page.locator(".pane-header", { hasText: title }) });
  }

  row(title, hasText) {
    return this.view(title).getByRole("treeitem").filter({ hasText });
  }

  async menu(target, name) {
    await target.click({ button: "right", position: { x: 100, y: 8 } });
    // A menu ignores the mouse's button just after it opens, but not the keyboard.
    await this.page.getByRole("menuitem", { name }).hover();
    await this.page.keyboard.press("Enter");
  }

  async command(name) {
    await this.page.locator(".command-center-center").click();
    await this.type(`>${name}`);
    await this.pick(name);
  }

  type(text) {
    return this.page.locator(".quick-input-box input").fill(text);
  }

  /** Answers the input box that has this prompt. */
  async answer(prompt, text) {
    await this.page.locator(".quick-input-message", { hasText: prompt }).waitFor();
    await this.type(text);
    await this.page.keyboard.press("Enter");
  }

  pick(hasText) {
    return this.page.locator(".quick-input-list .monaco-list-row", { hasText }).first().click();
  }

  toast(hasText) {
    return this.page.locator(".notification-toast", { hasText });
  }

  /** Waits for a notification, and closes it. */
  async told(text) {
    await this.toast(text).hover();
    await this.toast(text).getByRole("button", { name: "Clear Notification" }).click();
  }

  /** The frame of the webview with this heading. */
  webview(heading) {
    const ifHeaded = async (frame) => {
      await frame.locator("main h1", { hasText: heading }).waitFor({ timeout: 1000 });
      return frame;
    };
    return until(`a webview is headed ${heading}`, () => Promise.any(this.page.frames().slice(1).map(ifHeaded)));
  }

  /** Playwright's own click runs timers in the frame, where no script may run. */
  async clickInWebview(locator) {
    const { x, y, width, height } = await locator.boundingBox();
    await this.page.mouse.click(x + width / 2, y + height / 2);
  }

  /** The Problems panel's rows from Tabwire, as "FILE LINE:COLUMN MESSAGE", sorted. */
  problems() {
    return this.page.locator(".markers-panel .monaco-list-row").evaluateAll((rows) => {
      let file;
      const inOrder = rows.sort((a, b) => a.dataset.index - b.dataset.index);
      const lines = inOrder.flatMap((row) => {
        if (row.ariaLevel === "1") file = row.querySelector(".label-name").textContent;
        if (row.querySelector(".marker-source")?.textContent !== "Tabwire") return [];
        const place = row.querySelector(".marker-line").textContent.match(/\d+/g).join(":");
        return `${file} ${place} ${row.querySelector(".marker-message").textContent}`;
      });
      return lines.sort();
    });
  }

  /** Saves a picture if TABWIRE_SHOTS names a folder. */
  async screenshot(name) {
    const folder = process.env.TABWIRE_SHOTS;
    if (folder) await this.page?.screenshot({ path: join(folder, `${name}.png`) });
  }

  async stop() {
    await this.browser?.close();
    this.#kill();
    await this.exited;
  }

  #kill() {
    try {
      if (this.server?.exitCode === null && !this.server.signalCode) process.kill(-this.server.pid, "SIGKILL");
    } catch {
      // It has just ended by itself.
    }
  }
}
