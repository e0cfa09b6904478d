// What Firefox's `attach` gives. Tests play the user through a few DevTools commands, which are done here in
// Firefox's ways. Any other command fails.

const KEYS = {
  Backspace: "\uE003",
  Enter: "\uE006",
  Tab: "\uE004",
  Escape: "\uE00C",
  ArrowUp: "\uE013",
  ArrowRight: "\uE014",
};
const SHIFT = { bit: 8, key: "\uE008" };

/** For each DevTools event, BiDi's, and what makes the one's parameters of the other's. */
const EVENTS = {
  "Page.javascriptDialogOpening": ["browsingContext.userPromptOpened", (prompt) => prompt],
  "Network.requestWillBeSent": ["network.beforeRequestSent", ({ request }) => ({ request })],
  "Runtime.exceptionThrown": [
    "log.entryAdded",
    ({ type, level, text }) => type === "javascript" && level === "error" && { exceptionDetails: { text } },
  ],
};

/** A frame script is read as Latin-1. */
const inAscii = (code) =>
  code.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

class Session {
  constructor(browser, id) {
    Object.assign(this, { browser, id, bidi: browser.bidi });
  }

  async send(method, params = {}) {
    const command = this.commands[method] ?? this.#everywhere[method];
    if (!command) throw new Error(`the harness has no ${method} for Firefox`);
    return command(params);
  }

  #everywhere = {
    "HeapProfiler.collectGarbage": () =>
      this.browser.privileged(`new Promise((done) => {
        const reporters = Cc["@mozilla.org/memory-reporter-manager;1"].getService(Ci.nsIMemoryReporterManager);
        Services.obs.notifyObservers(null, "child-mmu-request");
        reporters.minimizeMemoryUsage(done);
      })`),
    "Emulation.setEmulatedMedia": ({ features: [{ name, value }] }) => {
      const [preference, on] =
        name === "prefers-color-scheme" ? ["ui.systemUsesDarkTheme", "dark"] : ["ui.prefersReducedMotion", "reduce"];
      return this.browser.privileged(`Services.prefs.setIntPref("${preference}", ${Number(value === on)})`);
    },
  };

  async detach() {}
}

export class TabSession extends Session {
  eval = (expression) => this.bidi.eval(this.id, expression);

  commands = {
    "Runtime.discardConsoleEntries": () => this.eval("console.clear()"),
    "Page.enable": () => this.bidi.send("session.subscribe", { events: ["browsingContext.userPromptOpened"] }),
    "Runtime.enable": () => this.bidi.send("session.subscribe", { events: ["log.entryAdded"], contexts: [this.id] }),
    "Network.enable": () =>
      this.bidi.send("session.subscribe", { events: ["network.beforeRequestSent"], contexts: [this.id] }),
    "Page.navigate": ({ url }) => this.#call("browsingContext.navigate", { url, wait: "none" }),
    "Emulation.setDeviceMetricsOverride": ({ width, height }) =>
      this.#call("browsingContext.setViewport", { viewport: { width, height } }),
    "Input.insertText": ({ text }) => this.eval(`document.execCommand("insertText", false, ${JSON.stringify(text)})`),
    "Page.handleJavaScriptDialog": ({ accept }) => this.#call("browsingContext.handleUserPrompt", { accept }),
    "Page.captureScreenshot": () => this.#call("browsingContext.captureScreenshot"),
    "Input.dispatchMouseEvent": ({ type, x, y, deltaX, deltaY }) => {
      if (type === "mouseWheel") return this.#perform("wheel", [{ type: "scroll", x, y, deltaX, deltaY }]);
      const press = { mousePressed: "pointerDown", mouseReleased: "pointerUp" }[type];
      return this.#perform("pointer", [{ type: "pointerMove", x, y }, ...(press ? [{ type: press, button: 0 }] : [])]);
    },
    "Input.dispatchKeyEvent": ({ type, key, modifiers }) => {
      const values = [...(modifiers & SHIFT.bit ? [SHIFT.key] : []), KEYS[key] ?? key];
      return this.#perform(
        "key",
        values.map((value) => ({ type, value })),
      );
    },
  };

  async inShadowRoot(selector, code) {
    const { result } = await this.bidi.send("script.evaluate", {
      expression: `document.querySelector("${selector}")`,
      target: { context: this.id },
      awaitPromise: false,
    });
    const call = {
      functionDeclaration: `function () { return ${code} }`,
      this: { sharedId: result.value.shadowRoot.sharedId },
    };
    return this.bidi.run("script.callFunction", this.id, call);
  }

  on(event, listener) {
    if (!EVENTS[event]) throw new Error(`the harness has no ${event} for Firefox`);
    const [name, translate] = EVENTS[event];
    this.bidi.on(name, (params) => {
      const translated = (params.source ?? params).context === this.id && translate(params);
      if (translated) listener(translated);
    });
  }

  #call(method, params) {
    return this.bidi.send(method, { context: this.id, ...params });
  }

  #perform(type, actions) {
    return this.#call("input.performActions", { actions: [{ type, id: type, actions }] });
  }
}

/** The background, the popup or the sidebar. BiDi does not reach these, so a frame script does. */
export class ExtensionSession extends Session {
  eval = (expression) =>
    this.#inFrame(`Cu.evalInSandbox(${JSON.stringify(expression)},
      Cu.Sandbox(content, { sandboxPrototype: content, wantXrays: false }))`);

  commands = {
    "Page.captureScreenshot": async () => ({
      data: await this.browser.privileged(`${this.#element}.browsingContext.currentWindowGlobal
        .drawSnapshot(null, 1, "white").then((picture) => {
          const canvas = Object.assign(document.createElement("canvas"), { width: picture.width, height: picture.height });
          canvas.getContext("2d").drawImage(picture, 0, 0);
          return canvas.toDataURL().split(",")[1];
        })`),
    }),
    "Input.dispatchMouseEvent": ({ type, x, y, clickCount = 1 }) => {
      const name = { mouseMoved: "mousemove", mousePressed: "mousedown", mouseReleased: "mouseup" }[type];
      return this.#inFrame(`content.synthesizeMouseEvent("${name}", ${x}, ${y}, { clickCount: ${clickCount} })`);
    },
    "Input.insertText": ({ text }) => this.#type(`input.commitCompositionWith(${JSON.stringify(text)})`),
    "Input.imeSetComposition": ({ text }) =>
      this.#type(`input.setPendingCompositionString(${JSON.stringify(text)});
        input.appendClauseToPendingComposition(${text.length}, input.ATTR_RAW_CLAUSE);
        input.flushPendingComposition()`),
    "Input.dispatchKeyEvent": ({ type, key, modifiers, windowsVirtualKeyCode: keyCode = 0 }) => {
      const keys = [...(modifiers & SHIFT.bit ? [{ key: "Shift" }] : []), { key, keyCode }];
      return this.#type(`for (const init of ${JSON.stringify(keys)})
        input.${type.toLowerCase()}(new content.KeyboardEvent("", init))`);
    },
  };

  /** Runs code that has an input method as `input`. */
  async #type(code) {
    // Keys reach a view that lacks the focus too, but press none of its buttons.
    await this.browser.privileged(`${this.#element}.focus()`);
    return this.#inFrame(`((input) => { input.beginInputTransactionForTests(content); ${code} })(
      docShell.chromeEventHandler.input ??= Cc["@mozilla.org/text-input-processor;1"].createInstance(Ci.nsITextInputProcessor))`);
  }

  get #element() {
    return `[...addon.views].find((view) => view.xulBrowser?.browserId == ${this.id}).xulBrowser`;
  }

  async #inFrame(expression) {
    const name = `answer-${crypto.randomUUID()}`;
    const script = `(async () => JSON.stringify({ value: Cu.waiveXrays(await (${expression})) }))()
      .catch((error) => JSON.stringify({ error: String(error) })).then((text) => sendAsyncMessage("${name}", text))`;
    const { value, error } = JSON.parse(
      await this.browser.privileged(`new Promise((resolve) => {
        const messages = ${this.#element}.messageManager;
        messages.addMessageListener("${name}", ({ data }) => resolve(data));
        // A view that closes meanwhile never answers.
        Services.obs.addObserver(function closed(subject) {
          if (subject !== messages) return;
          Services.obs.removeObserver(closed, "message-manager-close");
          resolve('{"error": "the view has closed"}');
        }, "message-manager-close");
        messages.loadFrameScript(${JSON.stringify(`data:,${encodeURIComponent(inAscii(script))}`)}, false);
      })`),
    );
    if (error) throw new Error(error);
    return value;
  }
}
