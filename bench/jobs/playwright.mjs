// Playwright MCP's batch is browser_run_code_unsafe: any Playwright program in one call, which returns what it likes.
import { playwright } from "../peers/tools.mjs";

const RUN = "browser_run_code_unsafe";
const program = (body) => ({ code: `async (page) => { ${body} }` });
const click = (role, name) => `await page.getByRole("${role}", { name: "${name}" }).click();`;
const resultOf = (reply) => JSON.parse(/### Result\n(.*)/.exec(reply)[1]);
const SETTLE = "await page.waitForTimeout(1000);";

/** Gives only the lines of the page's text that the steps brought. */
const newText = (steps) =>
  `const old = await page.innerText("body"); ${steps} ${SETTLE} return (await page.innerText("body")).split("\\n").filter((line) => !old.includes(line)).join("\\n");`;

export async function start({ user, browser }) {
  const { server, startServer, open, stop } = await playwright(user, browser);
  return {
    server,
    startDefault: startServer,
    open,
    press: (role, name) => server.text(RUN, program(click(role, name))),
    read: async (code) => resultOf(await server.text(RUN, program(`return [await page.evaluate(() => ${code})]`)))[0],
    stop,
  };
}

const run = (call, body) => call(RUN, program(body));

export const cannot = { errorLine: "it gives the line as served, short of a source-map decoder in the script" };

export const scripts = {
  errorLine: (call, { button }) =>
    run(call, `${click("button", button)} ${SETTLE} return (await page.pageErrors()).at(-1).stack.split("\\n", 2);`),

  failedRequest: (call) =>
    run(
      call,
      "for (const request of (await page.requests()).reverse()) { const response = await request.response(); if (response?.status() >= 400) return [request.url(), response.status(), await response.text()]; }",
    ),

  form(call, { fields, checkbox, button }) {
    const fills = Object.entries(fields).map(([name, text]) => `await page.getByLabel("${name}").fill("${text}");`);
    return run(call, newText([...fills, click("checkbox", checkbox), click("button", button)].join(" ")));
  },

  grid: (call, { column }) =>
    run(
      call,
      `${click("columnheader", column)} ${SETTLE} return page.getByRole("columnheader", { name: "${column}" }).getAttribute("aria-sort");`,
    ),

  phone: (call, { screen }) =>
    run(
      call,
      `const old = page.viewportSize(); await page.setViewportSize(${JSON.stringify(screen)}); const width = await page.evaluate(() => document.documentElement.scrollWidth); await page.setViewportSize(old); return width;`,
    ),

  errorState: (call, { button, path }) =>
    run(
      call,
      `await page.route("**${path}", (route) => route.fulfill({ status: 500 }), { times: 1 }); ${newText(click("button", button))}`,
    ),

  // A breakpoint whose condition keeps the value. Its line is found by the code's text, since the served lines differ.
  variable: (call, { button, variable, file, code }) =>
    run(
      call,
      `const url = (await page.requests()).findLast((request) => request.url().includes("${file}")).url();
      const lineNumber = (await (await page.request.get(url)).text()).split("\\n").findIndex((line) => line.includes("${code}"));
      const cdp = await page.context().newCDPSession(page);
      await cdp.send("Debugger.enable");
      await cdp.send("Debugger.setBreakpointByUrl", { url, lineNumber, condition: "(window.seen = ${variable}), false" });
      ${click("button", button)} await cdp.detach(); return page.evaluate(() => window.seen);`,
    ),

  async fix(call, { checkbox, button, text }) {
    const reply = await run(
      call,
      `const errors = []; page.on("pageerror", (error) => errors.push(error.message)); await page.reload(); ${click("checkbox", checkbox)} ${click("button", button)} ${SETTLE} return [await page.getByText("${text}").isVisible(), ...errors];`,
    );
    return String(resultOf(reply)) === "true";
  },
};
