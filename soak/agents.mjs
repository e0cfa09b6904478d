// An agent's `call(operation, input)` gives the result, or `{error}`, through one of the front ends.
import { startServe } from "../e2e/harness/serve.mjs";

const DEBUG_WEB = ["pages", "eval", "logs", "clear"];

async function overMcp(user) {
  const client = await user.mcp("--structured");
  return {
    pid: client.transport.pid,
    async call(operation, input) {
      let request = { name: operation, arguments: input };
      if (DEBUG_WEB.includes(operation)) request = { name: "debug_web", arguments: { action: operation, ...input } };
      if (operation === "trail") request = { name: "repro", arguments: { action: "show", ...input } };
      const { structuredContent, content } = await client.callTool(request);
      const image = content.find(({ type }) => type === "image");
      return image ? { ...structuredContent, data: image.data } : structuredContent;
    },
    stop: () => client.close(),
  };
}

async function overHttp(user) {
  const { url, token, stop } = await startServe(user);
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  return {
    async call(operation, input) {
      const request = { method: "POST", headers, body: JSON.stringify(input) };
      return (await fetch(new URL(`/v1/${operation}`, url), request)).json();
    },
    stop,
  };
}

/** The command line that makes a call. */
export function commandOf(operation, { pageId, code, steps, action, ...flags }) {
  if (operation === "trail") return ["repro", "show", `--page=${pageId}`];
  const argument = code ?? action ?? (steps && JSON.stringify(steps));
  const named = Object.entries({ page: pageId, ...flags }).filter(([, value]) => value !== undefined);
  return [operation, ...(argument ? [argument] : []), ...named.map(([name, value]) => `--${name}=${value}`)];
}

function overCli(user) {
  return {
    call: async (...call) => JSON.parse((await user.cli([...commandOf(...call), "--json"])).stdout),
    stop() {},
  };
}

/** Starts one agent on `nmhost serve`, one on the CLI, and the rest on an MCP server each. */
export function startAgents(user, count) {
  const start = async (_, i) => {
    const connect = [overMcp, overHttp, overCli][i] ?? overMcp;
    return { name: `agent ${i} (${connect.name})`, ...(await connect(user)) };
  };
  return Promise.all(Array.from({ length: count }, start));
}
