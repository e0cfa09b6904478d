/**
 * Listens as DevTools' console does, to a page with its frames and workers, and gives the list of its errors, which
 * goes on growing. Each has `marks`: texts of which any entry that stands for it holds at least one.
 */
export async function watchConsole(browser, targetId) {
  const errors = [];
  const { cdp } = browser;
  const follow = async (sessionId) => {
    const on = (event, listener) => cdp.on(`${event}.${sessionId}`, listener);
    on("Runtime.exceptionThrown", ({ exceptionDetails: { text, exception } }) => {
      const said = exception ? (exception.description ?? String(exception.value)) : text.replace(/^Uncaught /, "");
      errors.push({ isThrown: true, marks: [said.split("\n")[0].replace("(in promise) ", "")] });
    });
    on("Runtime.consoleAPICalled", ({ type, args }) => {
      if (type === "error" || type === "assert") errors.push({ marks: [args[0].value] });
    });
    on("Log.entryAdded", ({ entry: { level, source, text, url } }) => {
      // A worker's messages come from its own session too.
      if (level !== "error" || source === "worker") return;
      if (`${text} ${url}`.includes("#tabwire-source")) return; // Tabwire's own look for a source map.
      const addresses = [
        ...(text.match(/(\b(http|ws):\/\/|(?<=cannot load ))[^\s'"]*[^\s'".]/g) ?? []),
        ...(isAboutUrl(source, text) ? [url] : []),
      ];
      const policy = /violates|TrustedHTML/.test(text) ? ["Content Security Policy blocked"] : [];
      errors.push({ marks: [text, ...addresses, ...policy] });
    });
    on("Target.attachedToTarget", (child) => children.push(follow(child.sessionId)));
    const children = [];
    const autoAttach = { autoAttach: true, flatten: true, waitForDebuggerOnStart: false };
    await cdp.send("Target.setAutoAttach", autoAttach, sessionId).catch(() => {}); // Not every target has children.
    await Promise.all([
      ...children,
      ...["Runtime", "Log"].map((domain) => cdp.send(`${domain}.enable`, {}, sessionId)),
    ]);
  };
  await follow((await cdp.send("Target.attachToTarget", { targetId, flatten: true })).sessionId);
  return errors;
}

function isAboutUrl(source, text) {
  return source === "network" || text.startsWith("Failed to load");
}
