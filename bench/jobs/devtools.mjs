// chrome-devtools-mcp batches only a form's fields. It clicks a snapshot's uid or a point, and a point costs less to find.
import { devtoolsStarter } from "../peers/tools.mjs";
import { failOnce, middleOf, sortOf } from "./in-page.mjs";

const FLAGS = ["--no-category-performance", "--no-category-memory", "--no-page-id-routing", "--experimental-vision"];
const uidOf = (snapshot, name) => new RegExp(`uid=(\\S+) \\w+ "${name}"`).exec(snapshot)[1];
const resultOf = (reply) => JSON.parse(/```json\n(.*)\n```/s.exec(reply)[1]);
const evaluate = (call, body) => call("evaluate_script", { function: `() => ${body}` });

export async function start({ user, browser }) {
  const server = await devtoolsStarter(user, browser, ...FLAGS)();
  const call = (name, input = {}) => server.text(name, input);
  return {
    server,
    startDefault: devtoolsStarter(user, browser),
    open: (url) => call("navigate_page", { url }),
    press: async (_, name) => call("click", { uid: uidOf(await call("take_snapshot"), name) }),
    read: async (code) => resultOf(await evaluate(call, code)),
    stop: () => server.close(),
  };
}

const click = async (call, name) => call("click_at", resultOf(await evaluate(call, middleOf(name))));
const errors = (call, options) => call("list_console_messages", { types: ["error"], ...options });
const LOOK = { includeSnapshot: true };

export const cannot = { variable: "it sets no breakpoints" };

export const scripts = {
  async errorLine(call, { button }) {
    await click(call, button);
    return errors(call, { includeStackTraces: true });
  },

  async failedRequest(call) {
    const list = await call("list_network_requests", { resourceTypes: ["fetch", "xhr"] });
    return call("get_network_request", { reqid: Number(/reqid=(\d+) .*\[4\d\d\]/.exec(list)[1]) });
  },

  async form(call, { fields, checkbox, button }) {
    const page = await call("take_snapshot");
    const values = Object.entries({ ...fields, [checkbox]: "true" });
    await call("fill_form", { elements: values.map(([name, value]) => ({ uid: uidOf(page, name), value })) });
    return call("click", { uid: uidOf(page, button), ...LOOK });
  },

  // Its snapshot does not say how a column is sorted.
  async grid(call, { column }) {
    await click(call, column);
    return evaluate(call, sortOf(column));
  },

  async phone(call, { screen }) {
    await call("emulate", { viewport: `${screen.width}x${screen.height}x3,mobile,touch` });
    // That has reloaded the page.
    const settled = "new Promise((done) => setTimeout(done, 1000))";
    const width = await evaluate(call, `${settled}.then(() => document.documentElement.scrollWidth)`);
    await call("emulate");
    return width;
  },

  async errorState(call, { button, path }) {
    const point = resultOf(await evaluate(call, `{ ${failOnce(path)} return ${middleOf(button)} }`));
    return call("click_at", { ...point, ...LOOK });
  },

  async fix(call, { checkbox, button, text }) {
    const initScript = `errors = []; addEventListener("error", ({ message }) => errors.push(message))`;
    await call("navigate_page", { type: "reload", initScript });
    const page = await call("wait_for", { text: [checkbox] }); // It answers with a snapshot.
    for (const name of [checkbox, button]) await call("click", { uid: uidOf(page, name) });
    return (
      String(resultOf(await evaluate(call, `[document.body.innerText.includes("${text}"), ...errors]`))) === "true"
    );
  },
};
