import assert from "node:assert/strict";
import fs from "node:fs";
import { App } from "../e2e/harness/apps.mjs";
import { until } from "../e2e/harness/wait.mjs";
import * as agentBrowser from "./jobs/agent-browser.mjs";
import * as devtools from "./jobs/devtools.mjs";
import { jobs } from "./jobs/list.mjs";
import * as playwright from "./jobs/playwright.mjs";
import { rowsOf } from "./jobs/rows.mjs";
import { startShop } from "./jobs/shop.mjs";
import * as tabwire from "./jobs/tabwire.mjs";
import { browserLike, installPeers } from "./peers/tools.mjs";

const OURS = "Tabwire";
const SOLVERS = {
  [OURS]: tabwire,
  "chrome-devtools-mcp": devtools,
  "Playwright MCP": playwright,
  "agent-browser": agentBrowser,
};
const TRANSCRIPT = new URL("../.cache/jobs.txt", import.meta.url);
const PATIENCE_MS = 30_000;

const bytes = (text) => Buffer.byteLength(text);
const note = (text) => fs.appendFileSync(TRANSCRIPT, `${text}\n`);

/** What a client shows its model of a server. */
async function listBytes(server) {
  const { tools, nextCursor } = await server.request("tools/list");
  assert.equal(nextCursor, undefined);
  const shown = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  return bytes(JSON.stringify(shown) + (server.instructions ?? ""));
}

async function listsOf({ guide, server, startDefault }) {
  if (guide) return { list: bytes(guide), defaultList: bytes(guide) };
  const plain = await startDefault();
  const defaultList = await listBytes(plain).finally(() => plain.close());
  return { list: await listBytes(server), defaultList };
}

/** Gives a script its only way to the tool, and adds up what passes through. */
function meter({ server, shell }) {
  const cost = { calls: 0, replies: 0, written: 0 };
  async function call(name, input = {}) {
    const written = shell ? name : `${name} ${JSON.stringify(input)}`;
    note(`> ${written}`);
    const reply = await (shell ? shell(name).catch((failure) => failure.stdout) : server.text(name, input));
    note(reply);
    cost.calls += 1;
    cost.replies += bytes(reply);
    cost.written += bytes(written);
    return reply;
  }
  return { cost, call };
}

/** Gives what a job cost. A script that is said to be hopeless must give a wrong answer, and then has no cost. */
async function solve(job, script, world, { hopeless }) {
  const { tool } = world;
  await tool.open(job.page(world));
  await until("the app runs", () => tool.read("Boolean(window.app)"), PATIENCE_MS);
  await job.prepare?.(world);
  const asked = await job.ask(world);
  const { cost, call } = meter(tool);
  const reply = await script(call, asked);
  if (job.breakAgain) {
    assert.equal(reply, true, "the fix was not confirmed");
    note("-- not counted: the same with the bug back in");
    await job.breakAgain(world);
    assert.equal(await script(meter(tool).call, asked), false, "the bug was not noticed");
    return cost;
  }
  const answer = await job.answer(world, asked);
  assert.equal(reply.includes(answer), !hopeless, `looking for ${answer} in: ${reply}`);
  return hopeless ? undefined : cost;
}

async function measure(name, { start, scripts, cannot = {} }, world) {
  const tool = await start(world);
  try {
    const costs = {};
    for (const [key, job] of Object.entries(jobs)) {
      note(`\n== ${name}: ${job.title}`);
      if (cannot[key]) note(`-- cannot: ${cannot[key]}`);
      if (cannot[key] && !scripts[key]) continue;
      costs[key] = await solve(job, scripts[key], { ...world, tool }, { hopeless: key in cannot });
    }
    return { costs, ...(await listsOf(tool)) };
  } finally {
    await tool.stop();
  }
}

export default async function ({ user, host, site }) {
  installPeers();
  fs.writeFileSync(TRANSCRIPT, "");
  const shop = await startShop(site);
  user.atStop(() => shop.stop());
  const widgets = await new App("widgets").start();
  user.atStop(() => widgets.stop());
  const world = { user, host, site, shop, widgets, browser: browserLike(host.browser) };
  const results = {};
  for (const [name, solver] of Object.entries(SOLVERS)) {
    results[name] = await measure(name, solver, world);
    shop.restore();
  }
  return rowsOf(results, OURS);
}
