// agent-browser's batch is the shell: a call is one command line, which drops the output that it does not need.
// `ab` stands for the program.
import fs from "node:fs";
import { agentBrowser } from "../peers/tools.mjs";
import { failOnce, sortOf } from "./in-page.mjs";

const STUB = new URL("../peers/node_modules/agent-browser/skills/agent-browser/SKILL.md", import.meta.url);
const click = (role, name) => `find role ${role} click --name '${name}'`;
const quietly = (...commands) => `ab batch --bail ${commands.map((command) => `"${command}"`).join(" ")} >/dev/null`;
const SETTLE = "wait 1000";

/** Gives only the lines of the page's text that the commands brought. */
const newText = (...commands) =>
  `ab get text body >old && ${quietly(...commands, SETTLE)} && ab get text body | grep -vxFf old`;

export async function start({ user, browser }) {
  const { cli, mcp } = await agentBrowser(user, browser);
  await mcp.stop();
  return {
    shell: cli.shell,
    guide: fs.readFileSync(STUB, "utf8") + (await cli.command("skills", "get", "core")),
    open: (url) => cli.command("batch", "errors --clear", "network requests --clear", `open ${url}`),
    press: (role, name) => cli.command("batch", "--bail", click(role, name)),
    read: async (code) => JSON.parse(await cli.evaluate(code)),
    stop: cli.stop,
  };
}

export const cannot = { errorLine: "it gives the line as served", variable: "it sets no breakpoints" };

export const scripts = {
  errorLine: (call, { button }) =>
    call(`${quietly(click("button", button), SETTLE)} && ab errors --json | grep -o 'at [^)]*)' | head -1`),

  failedRequest: (call) =>
    call(
      String.raw`ab network requests --status 400-599 | tail -1 | tee last && ab network request "$(sed 's/^.//; s/].*//' last)" --json | grep -oE '"responseBody":"(\\.|[^"\\])*"'`,
    ),

  form(call, { fields, checkbox, button }) {
    const fills = Object.entries(fields).map(([name, text]) => `find label ${name} fill '${text}'`);
    return call(newText(...fills, click("checkbox", checkbox), click("button", button)));
  },

  grid: (call, { column }) => call(`${quietly(`find text ${column} click`, SETTLE)} && ab eval '${sortOf(column)}'`),

  phone: (call, { screen, window }) =>
    call(
      `${quietly(`set viewport ${screen.width} ${screen.height}`)} && ab eval document.documentElement.scrollWidth && ${quietly(`set viewport ${window.width} ${window.height}`)}`,
    ),

  // Its routes set no status.
  errorState: (call, { button, path }) =>
    call(`ab eval '${failOnce(path)}' >/dev/null && ${newText(click("button", button))}`),

  async fix(call, { checkbox, button, text }) {
    const steps = ["errors --clear", "reload", SETTLE, click("checkbox", checkbox), click("button", button), SETTLE];
    const reply = await call(`${quietly(...steps)} && ab errors && ab get text body | grep -cF '${text}'`);
    return reply.trim() === "1";
  },
};
