// What can befall a tab, the link or the browser, each in the middle of calls.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { until } from "../e2e/harness/wait.mjs";
import { debuggedTabs } from "./census.mjs";
import { marksIn, OPERATIONS, PATIENT_MS } from "./referee.mjs";

/** The time limit of calls that a mishap leaves without an answer. */
const IMPATIENT_MS = 2000;
const LINK_DOWN = ["outcome_unknown", "no_browser", "page_not_found"];
const STUCK = ["page_busy", "timeout"];

/** Calls that cannot end before the site opens its gate. */
const heldCalls = (waitMs) => [
  {
    operation: "logs",
    input: { match: "passed", waitMs },
    check({ entries, gone, capture }) {
      // An impatient wait runs out before the tab has recovered.
      assert.ok(entries.length > 0 || gone || capture.gaps.length > 0 || waitMs === IMPATIENT_MS, "it has its match");
      return marksIn(entries);
    },
  },
  { operation: "eval", input: { code: "await pass('eval'); mark" }, check: ({ pageId, value }) => [[pageId, value]] },
  {
    operation: "act",
    input: {
      steps: [
        { action: "click", selector: "#enter" },
        { action: "wait", text: "passed" },
      ],
    },
    check: ({ done, logs }) => assert.equal(done, 2) ?? marksIn(logs),
  },
];

/**
 * Strikes while an eval, an act and a wait for logs are held in a tab, and all agents call on it and on the
 * bystander. Calls on the tab may fail with `excuses`, and those on the bystander only if the mishap `spreads`.
 * The held eval must end as `ending`. After `recover`, the tab must work again.
 */
async function interrupt(world, t, { strike, recover, ending, excuses = [], spreads = false, timeoutMs, operations }) {
  const { referee, bystander } = world;
  const [tab, agents] = [await world.open(), await world.agents()];
  const gate = { responses: [], callers: [] };
  world.site.route(`/${tab.name}/gate`, (request, response) => {
    gate.callers.push(request.url.split("?")[1]);
    gate.responses.push(response);
  });
  const rules = { excuses, timeoutMs };
  // Attaching the debugger takes a time of its own, which an impatient call does not have.
  if (timeoutMs) await referee.probe(agents[0], tab, "act");
  const held = heldCalls(timeoutMs ?? PATIENT_MS).map((call, i) => referee.judge(agents.at(-1 - i), tab, call, rules));
  for (const call of held) call.catch(() => {}); // They are awaited below.
  await until("the calls are under way", () => gate.callers.length === 2);
  const crowd = await world.crowd([tab, bystander], {
    rulesFor: (each) => (spreads || each === tab ? rules : {}),
    operations,
  });
  try {
    await strike(world, tab);
  } finally {
    for (const response of gate.responses) response.end();
  }
  await Promise.all([...held.slice(1), crowd.stop()]);

  if (recover !== null) {
    await recover?.(world, tab);
    await Promise.all(agents.map((agent, i) => referee.probe(agent, tab, ["act", "eval", "screenshot"][i % 3])));
    await tab.eval("say('passed')"); // A wait for logs follows its tab to the next document.
  }
  const endings = await Promise.all(held);
  t.diagnostic(`the held logs, eval and act: ${endings.join(", ")}`);
  assert.ok([ending].flat().includes(endings[1]), `the held eval ended as ${endings[1]}`);
  assert.deepEqual(gate.callers.sort(), ["act", "eval"], "no call is repeated");
}

const scenariosOf = (mishaps) =>
  Object.fromEntries(Object.entries(mishaps).map(([name, mishap]) => [name, (...on) => interrupt(...on, mishap)]));

function reload(world, tab) {
  world.documents++;
  return tab.call("navigate", { action: "reload" });
}

async function inBackground({ browser }, code) {
  return browser.eval(await browser.background(), code);
}

/** Clicks the cross at the right end of the bar, which lies just above the page. */
async function cancelDebuggingBar(world, tab) {
  await inBackground(world, "chrome.debugger.onDetach.addListener((_, reason) => (self.detachedBy = reason))");
  const env = { ...process.env, DISPLAY: world.browser.display.name };
  await until("the browser says that the user cancelled", async () => {
    const cross = await tab.outside("[screenX + outerWidth - 28, screenY + outerHeight - innerHeight - 28]");
    execFileSync("xdotool", ["mousemove", ...cross.map(String), "click", "1"], { env });
    return (await inBackground(world, "self.detachedBy")) === "canceled_by_user";
  });
}

async function addForeignFrame({ user, browser }, tab) {
  const path = join(user.dir, "other-extension");
  const resources = [{ resources: ["menu.html"], matches: ["<all_urls>"] }];
  const manifest = { manifest_version: 3, name: "Other", version: "1", web_accessible_resources: resources };
  fs.mkdirSync(path);
  fs.writeFileSync(join(path, "manifest.json"), JSON.stringify(manifest));
  fs.writeFileSync(join(path, "menu.html"), "Menu");
  const { id } = await browser.loadExtension(path);
  await tab.outside(`new Promise((onload) => document.body.append(
    Object.assign(document.createElement("iframe"), { src: "chrome-extension://${id}/menu.html", onload }))).then(() => 0)`);
}

export const tabMishaps = scenariosOf({
  "a tab crashes": {
    strike: ({ browser }, tab) => browser.crash(tab.targetId),
    excuses: ["page_gone"],
    ending: "page_gone",
    recover: reload,
  },
  "a tab is discarded": {
    async strike(world, tab) {
      await world.browser.activate(world.bystander.targetId);
      const find = `chrome.tabs.query({ title: "${tab.name}" })`;
      await inBackground(world, `${find}.then(([{ id }]) => chrome.tabs.discard(id))`);
    },
    excuses: ["page_gone", "page_busy"],
    ending: "page_gone",
    async recover(world, tab) {
      await reload(world, tab);
      const click = { steps: [{ action: "click", selector: "#press", timeoutMs: 1 }] };
      assert.match((await tab.fails("not_actionable", "act", click)).message, /no size/);
      assert.match((await tab.fails("not_actionable", "screenshot")).message, /no size/);
      await tab.call("navigate", { action: "activate" });
      await tab.eval("await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
    },
  },
  "a tab is frozen": {
    async strike({ browser, bystander }, tab) {
      await browser.activate(bystander.targetId);
      tab.session = await browser.attach(tab.targetId);
      let froze = false;
      tab.session.on("Runtime.consoleAPICalled", ({ args }) => (froze ||= args[0].value.endsWith("freezing")));
      await tab.session.send("Runtime.enable");
      await tab.session.eval("document.addEventListener('freeze', () => say('freezing'))");
      // The browser does not freeze a tab that is visible, or that a call keeps awake.
      await until("the tab freezes", async () => {
        // A refused freeze still counts as done, so it has to be taken back before the next.
        for (const state of froze ? [] : ["active", "frozen"])
          await tab.session.send("Page.setWebLifecycleState", { state });
        return froze;
      });
    },
    excuses: STUCK,
    timeoutMs: IMPATIENT_MS,
    operations: OPERATIONS.filter((name) => name !== "act" && name !== "screenshot"), // Those two keep it awake.
    ending: STUCK,
    async recover(_, { session }) {
      await session.send("Page.setWebLifecycleState", { state: "active" });
      await session.detach();
    },
  },
  "a tab hangs": {
    async strike({ browser, site }, tab) {
      tab.session = await browser.attach(tab.targetId);
      await new Promise((resolve) => {
        site.route(`/${tab.name}/hanging`, (_, response) => resolve(response.end()));
        const hang = `const x = new XMLHttpRequest(); x.open("GET", "/${tab.name}/hanging", false); x.send(); for (;;);`;
        tab.session.eval(hang).catch(() => {});
      });
    },
    excuses: STUCK,
    timeoutMs: IMPATIENT_MS,
    ending: "page_busy",
    async recover(_, { session }) {
      await session.send("Runtime.terminateExecution");
      await session.detach();
    },
  },
  "the user cancels the debugging bar": {
    strike: cancelDebuggingBar,
    excuses: ["outcome_unknown"], // It may come between a press and its release.
    spreads: true,
    ending: "ok",
  },
  "DevTools is opened": {
    async strike(world, tab) {
      const { targetId } = await world.browser.cdp.send("Target.openDevTools", { targetId: tab.targetId });
      await until("DevTools has loaded", () =>
        world.browser.eval(targetId, "document.querySelector('.root-view') !== null"),
      );
    },
    ending: "ok",
  },
  "another extension's frame appears": { strike: addForeignFrame, ending: "ok" },
});

const restarting = (strike) => ({
  async strike(world, tab) {
    const { pid } = await world.host.call("status");
    await strike(world, tab, pid);
    await world.host.connected(pid);
  },
  excuses: LINK_DOWN,
  spreads: true,
  ending: "outcome_unknown",
});

export const linkMishaps = {
  ...scenariosOf({
    "the host is killed": restarting((_, __, pid) => process.kill(pid, "SIGKILL")),
    "the background is stopped": restarting(({ browser }, tab) => browser.stopBackground(tab.targetId)),
  }),
  async "a new background lets go of the debugger that the last one held"(world) {
    await world.referee.probe((await world.agents())[0], world.bystander, "act");
    assert.notDeepEqual(await debuggedTabs(world), []);
    const { pid } = await world.host.call("status");
    await world.browser.stopBackground(world.bystander.targetId);
    await world.host.connected(pid);
    await until("no tab is being debugged", async () => (await debuggedTabs(world)).length === 0);
  },
};

export const browserClosed = (world, t) =>
  interrupt(world, t, {
    async strike({ browser }) {
      browser.cdp.send("Browser.close").catch(() => {}); // It may be gone before it answers.
      await browser.exited;
    },
    excuses: [...LINK_DOWN, "page_gone"],
    spreads: true,
    ending: ["outcome_unknown", "page_gone"],
    recover: null,
  });
