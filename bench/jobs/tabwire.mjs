import { serve } from "../peers/tools.mjs";

const click = (name) => ({ action: "click", name });

export async function start({ user, host, site }) {
  const tab = await host.open(site.page(""));
  const startServer = (...flags) => serve(user.binary, ["mcp", ...flags], { env: user.env, cwd: user.project });
  const server = await startServer("--tools", "debug,act,experiment");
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

  phone: (call, { device }) =>
    call("debug_web", { action: "eval", code: "document.documentElement.scrollWidth", with: { emulate: { device } } }),

  errorState: (call, { button, path }) =>
    call("act", { steps: [click(button)], with: { mocks: [{ match: path, status: 500 }] } }),

  variable: (call, { button, variable, at }) =>
    call("act", { steps: [click(button)], with: { probes: [{ at, log: variable }] } }),

  async fix(call, { checkbox, button, text }) {
    const reply = await call("act", { steps: [{ action: "reload" }, click(checkbox), click(button)] });
    return reply.includes(text) && !/^#\d+ error/m.test(reply);
  },
};
