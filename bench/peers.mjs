import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { setTimeout as pause } from "node:timers/promises";
import { interleave, median, rounds, timed } from "./lib/measure.mjs";
import { FIELDS, FORM, tableOf } from "./lib/pages.mjs";
import * as drivers from "./peers/tools.mjs";

const OURS = "Tabwire";
const FLOOR = "raw CDP";
/** It only evaluates, navigates and takes screenshots, and so has a row of its own. */
const SLIM = "chrome-devtools-mcp --slim";
const ENTRIES = 100;
const ROWS = 2000;
/** Calls that follow each other find the processor's caches warm. */
const RUN = 10;
/** Before each click, so that no browser is still drawing the last one. An agent leaves seconds. */
const REST_MS = 40;

const LOGGING = `<title>Log</title><script>for (let i = 0; i < ${ENTRIES}; i++) console.log("entry " + i)</script>`;

const distinct = (text, pattern) => new Set(text.match(pattern)).size;

/** Gives what `make` makes of each tool that has `ability`, by the tool's name. */
async function each(tools, ability, make) {
  const made = {};
  for (const [name, tool] of Object.entries(tools)) if (tool[ability]) made[name] = await make(tool, name);
  return made;
}

/** A row that holds Tabwire against the best of the peers. */
function versus(measure, unit, figures, target) {
  const peers = Object.entries(figures).filter(([name]) => ![OURS, FLOOR, SLIM].includes(name));
  const [against, baseline] = peers.reduce((best, peer) => (peer[1] < best[1] ? peer : best));
  return { measure, value: figures[OURS], unit, baseline, against, figures, ...target };
}

async function evalAndLogs(tools) {
  const evaluate = (tool) =>
    timed(
      (round) => tool.evaluate(`${7000 + round} + 1`),
      (text, round) => assert.match(text, new RegExp(`^${7001 + round}$`, "m")),
    );
  const read = (tool) => timed(tool.logs, (text) => assert.equal(distinct(text, /entry \d+/g), ENTRIES, text));
  const evals = await interleave(await each(tools, "evaluate", evaluate), rounds(100));
  const inRun = (tool) => async (round) => {
    const times = [];
    for (let i = 0; i < RUN; i++) times.push(await evaluate(tool)(round * RUN + i));
    return median(times);
  };
  const runs = await interleave(await each(tools, "evaluate", inRun), rounds(15));
  const logs = await interleave(await each(tools, "logs", read), rounds(100));
  // Tabwire's two are compared with each other, so they need a run of their own.
  const ours = await interleave({ evaluate: evaluate(tools[OURS]), read: read(tools[OURS]) }, rounds(300));
  const row = (measure, value, baseline, against, maxRatio) => ({
    measure,
    value,
    unit: "ms",
    baseline,
    against,
    maxRatio,
  });
  return [
    versus("Eval of a sum", "ms", evals, { maxRatio: 0.4 }),
    row("Eval of a sum", evals[OURS], evals[SLIM], SLIM, 0.85),
    row("Eval of a sum", evals[OURS], evals[FLOOR], FLOOR, 4),
    versus(`Eval of a sum, ${RUN} in a row`, "ms", runs, { maxRatio: 0.4 }),
    versus("Reading 100 log entries", "ms", logs, { maxRatio: 1.5 }),
    row("Reading 100 log entries", ours.read, ours.evaluate, "Tabwire's eval", 1),
  ];
}

async function formSnapshot(tools) {
  const check = (text) => {
    assert.deepEqual([distinct(text, /Field \d+/g), distinct(text, /value \d+/g)], [FIELDS, FIELDS], text);
    assert.match(text, /button "Save"/);
  };
  const times = await interleave(await each(tools, "snapshot", (tool) => timed(tool.snapshot, check)), rounds(80));
  return versus("Snapshot of a form with 20 controls", "ms", times, { maxRatio: 0.5 });
}

async function click(tools) {
  const saves = async (tool) => Number(/^\d+$/m.exec(await tool.evaluate("saves"))[0]);
  const sampler = async (tool) => {
    const press = await tool.clicker?.("save");
    return async () => {
      const ref = press ? undefined : tool.saveRef(await tool.snapshot());
      const expected = (await saves(tool)) + 1;
      const check = async (text) => {
        assert.equal(await saves(tool), expected);
        if (!press) assert.ok(text.includes(`Saved ${expected} times`) && text.includes(`save ${expected} done`), text);
      };
      await pause(REST_MS);
      return timed(press ?? (() => tool.click(ref)), check)();
    };
  };
  const times = await interleave(await each(tools, "evaluate", sampler), rounds(20));
  return versus("A click, and learning what it changed and logged", "ms", times, { maxRatio: 0.5 });
}

async function tableSnapshot(tools) {
  const sizes = {};
  const sampler = (tool, name) =>
    timed(tool.longSnapshot ?? tool.snapshot, (text) => {
      const found = [
        distinct(text, /\bn\d+/g),
        distinct(text, /link "Item \d+"/g),
        text.match(/button "Delete"/g).length,
      ];
      assert.deepEqual(found, [ROWS, ROWS, ROWS], `${name}: ${text.slice(0, 500)}`);
      sizes[name] = text.length;
    });
  const times = await interleave(await each(tools, "snapshot", sampler), rounds(7));
  return [
    versus("Whole snapshot of 2,000 rows", "ms", times, { maxRatio: 0.12 }),
    versus("Size of that snapshot", "characters", sizes, { maxRatio: 0.5 }),
  ];
}

async function toolList(tools) {
  const sizes = {};
  const sampler = (tool, name) => {
    const start = async () => {
      const server = await tool.startServer();
      return { server, list: await server.request("tools/list") };
    };
    return timed(start, async ({ server, list }) => {
      // The time is that to the first page, and the size that of all.
      for (let cursor = list.nextCursor; cursor; ) {
        const more = await server.request("tools/list", { cursor });
        list.tools.push(...more.tools);
        cursor = more.nextCursor;
      }
      const names = list.tools.map((listed) => listed.name).join(" ");
      assert.match(names, name === OURS ? /snapshot.*run_task|run_task.*snapshot/ : /snapshot/);
      sizes[name] = Buffer.byteLength(JSON.stringify(list));
      return server.close();
    });
  };
  const times = await interleave(await each(tools, "startServer", sampler), rounds(7));
  return [
    versus("Start to `tools/list`", "ms", times, { maxRatio: 1 }),
    { measure: "Start to `tools/list`", value: times[OURS], unit: "ms", max: 30 },
    versus("Size of `tools/list`", "bytes", sizes, { max: 14_000 }),
  ];
}

async function memory(tools) {
  const resident = (pid) => Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) / 1024;
  const total = async (tool) => (await tool.pids()).reduce((sum, pid) => sum + resident(pid), 0);
  return versus("Resident memory after the run, without the browser", "MB", await each(tools, "pids", total), {
    max: 60,
  });
}

export default async function ({ user, host, site }) {
  drivers.installPeers();
  const browser = drivers.browserLike(host.browser);
  const tools = {};
  const show = (html) => {
    const url = site.page(html);
    return each(tools, "open", (tool) => tool.open(url));
  };
  try {
    await host.open(site.page(""));
    tools[OURS] = await drivers.tabwire(user, host);
    tools["chrome-devtools-mcp"] = await drivers.chromeDevtools(user, browser);
    tools[SLIM] = await drivers.chromeDevtoolsSlim(user, browser);
    tools["Playwright MCP"] = await drivers.playwright(user, browser);
    const { cli, mcp } = await drivers.agentBrowser(user, browser);
    Object.assign(tools, { "agent-browser CLI": cli, "agent-browser MCP": mcp });
    tools[FLOOR] = await drivers.rawCdp(user);

    await show(LOGGING);
    const rows = await evalAndLogs(tools);
    await tools[SLIM].stop();
    delete tools[SLIM];
    await show(FORM);
    rows.push(await formSnapshot(tools), await click(tools));
    await show(tableOf(ROWS));
    rows.push(...(await tableSnapshot(tools)));
    const used = await memory(tools);
    return [...rows, ...(await toolList(tools)), used];
  } finally {
    await Promise.allSettled(Object.values(tools).map((tool) => tool.stop?.()));
  }
}
