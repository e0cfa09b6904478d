import { serve } from "../peers/tools.mjs";

const click = (name) => ({ action: "click", name });

export async function start({ user, host, site }) {
  const tab = await host.open(site.page(""));
  const startServer = (...flags) => serve(user.binary, ["mcp", ...flags], { env: user.env, cwd: user.project });
  const server = await startServer("--tools", "debug,act,experiment,repro");
  return {
    server,
    startDefault: startServer,
    open: (url) => host.call("navigate", { pageId: tab.tabId, action: "goto", url }),
    press: (role, name) => host.call("act", { pageId: tab.tabId, steps: [{ action: "click", role, name }] }),
    read: (code) => tab.outside(code),
    stop: () => server.close(),
  };
}

export const scripts = {
  errorLine: (call, { button }) => call("act", { steps: [click(button)] }),

  failedRequest: (call) => call("network", { failed: true }),

  form(call, { fields, checkbox, button }) {
    const fills = Object.entries(fields).map(([name, text]) => ({ action: "fill", name, text }));
    return call("act", { steps: [...fills, click(checkbox), click(button)] });
  },

  grid: (call, { column }) => call("act", { steps: [click(column)] }),

  async phone(call, { device }) {
    await call("emulate", { device });
    const width = await call("debug_web", { action: "eval", code: "document.documentElement.scrollWidth" });
    await call("emulate", { reset: true });
    return width;
  },

  async errorState(call, { button, path }) {
    await call("mock", { match: path, status: 500, times: 1 });
    return call("act", { steps: [click(button)] });
  },

  async variable(call, { button, variable, at }) {
    await call("probe", { at, log: variable });
    const logged = await call("act", { steps: [click(button)] });
    await call("probe", { reset: true });
    return logged;
  },

  async fix(call, { text }) {
    await call("repro", { action: "save", file: "total.json", expect: text });
    return /^pass/m.test(await call("repro", { action: "run", file: "total.json" }));
  },
};
