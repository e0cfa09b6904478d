// Counts what the host, the background and the system hold.
import assert from "node:assert/strict";
import fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { until } from "../e2e/harness/wait.mjs";
import { size } from "./size.mjs";

const DEBUGGER_IDLE_MS = 30_000;
const QUIET_MS = 2000;
/** The background keeps this many documents that have gone, since their last words may come late. */
const DEPARTED = 200;
/** Each of those has a listener for its entries, its requests, its probes and its trail. */
const LISTENERS = 4;
/**
 * The browser makes some functions at their first use, and keeps the last error that it met, with the document in its
 * stack. Those come to about a dozen. A promise is kept for the focused tab, but only once that is asked for.
 */
const SPARE = { functions: 30, promises: 4 };
/** Every operation is called this often to find a leak, which then is twice what is allowed. */
const CALLS = 30;
/** Fills the stores of the latest snapshots and of a tab's latest requests, which grow until they are full. */
const RECENT = 100;

export const megabytes = (bytes) => (bytes / 2 ** 20).toFixed(1);

export function residentBytes(pid, measure = "VmRSS") {
  return fs.readFileSync(`/proc/${pid}/status`, "utf8").match(`${measure}:\\s*(\\d+)`)[1] * 1024;
}

/** Says what the host and an MCP server hold, at once and when the host has had the quiet in which it gives memory back. */
export async function reportMemory(t, pids) {
  const proportional = (pid) => fs.readFileSync(`/proc/${pid}/smaps_rollup`, "utf8").match(/Pss:\s*(\d+)/)[1] * 1024;
  const report = (when) => {
    const both = (measure) => pids.map((pid) => megabytes(measure(pid))).join(" + ");
    const own = both((pid) => residentBytes(pid, "RssAnon"));
    t.diagnostic(
      `the host + an MCP server, ${when}: ${both(residentBytes)} MB resident, ${own} MB their own, ${both(proportional)} MB proportional`,
    );
  };
  report("with full buffers");
  await setTimeout(QUIET_MS);
  report(`${QUIET_MS} ms later`);
}

export async function hostResources({ host }) {
  const { pid, resources } = await host.call("status", { resources: true });
  return { ...resources, pid, files: fs.readdirSync(`/proc/${pid}/fd`).length, peakBytes: residentBytes(pid, "VmHWM") };
}

/** A listener of any kind is a live function, and a call that still waits is a live promise. */
async function backgroundResources({ browser }) {
  const session = await browser.attach(await browser.background());
  const countLive = async (type) => {
    const objectGroup = "census";
    const { result } = await session.send("Runtime.evaluate", { expression: `${type}.prototype`, objectGroup });
    const { objects } = await session.send("Runtime.queryObjects", { prototypeObjectId: result.objectId, objectGroup });
    await session.send("Runtime.releaseObjectGroup", { objectGroup });
    return Number(objects.description.match(/\d+/)[0]);
  };
  try {
    const live = {
      objects: await countLive("Object"),
      functions: await countLive("Function"),
      promises: await countLive("Promise"),
    };
    await session.send("HeapProfiler.collectGarbage");
    return { ...live, backgroundBytes: (await session.send("Runtime.getHeapUsage")).usedSize };
  } finally {
    await session.detach();
  }
}

export async function takeCensus(world) {
  return { ...(await hostResources(world)), ...(await backgroundResources(world)), documents: world.documents };
}

export async function debuggedTabs({ browser }) {
  return (await browser.targets()).filter(({ type, attached }) => type === "page" && attached);
}

/** Waits until the background holds no more than `allowed` beyond `before`. Some timers outlive their call by seconds. */
function settlesAt(world, before, allowed) {
  return until("the background is back where it began", async () => {
    const now = await takeCensus(world);
    for (const [key, most] of Object.entries(allowed)) {
      assert.ok(now[key] - before[key] <= most, `it keeps ${now[key] - before[key]} more ${key}, and may keep ${most}`);
    }
    return now;
  });
}

export async function checkCalls(world) {
  const { bystander } = world;
  await bystander.eval(`for (let i = 0; i < ${RECENT}; i++) await (await fetch("/${bystander.name}/data")).text()`);
  for (let i = 0; i < RECENT; i++) await bystander.call("snapshot");
  const before = await takeCensus(world);
  for (let i = 0; i < CALLS; i++) await world.tryEverything();
  await settlesAt(world, before, { objects: CALLS / 2, functions: CALLS / 2, promises: CALLS / 2 });
}

export async function checkLeftovers(world, t) {
  await world.dismissAgents();
  const { baseline } = world;
  await until("the host is back where it began", async () => {
    const now = await hostResources(world);
    assert.equal(now.pid, baseline.pid, "one host has lived through it all");
    for (const key of ["goroutines", "files"]) assert.ok(now[key] <= baseline[key], `${now[key]} ${key}`);
    assert.equal(now.debuggerHolds, 0);
    return true;
  });
  if (size.waitsForIdle) {
    await until(
      "the debugger has let go",
      async () => (await debuggedTabs(world)).length === 0,
      DEBUGGER_IDLE_MS + 5000,
    );
  }
  await world.passTab();
  const functions = SPARE.functions + LISTENERS * Math.min(world.documents - baseline.documents, DEPARTED);
  const now = await settlesAt(world, baseline, { ...SPARE, functions });
  t.diagnostic(`the host's peak resident memory: ${megabytes(now.peakBytes)} MB`);
}

/** The command lines of the live processes that have this user's home. */
function processesOf(user) {
  return fs.readdirSync("/proc").flatMap((pid) => {
    try {
      const read = (name) => fs.readFileSync(`/proc/${pid}/${name}`, "utf8").split("\0");
      return read("environ").includes(`HOME=${user.dir}`) ? [read("cmdline").join(" ")] : [];
    } catch {
      return []; // It is no process, or has just ended.
    }
  });
}

export async function checkProcesses(world) {
  await world.agents();
  assert.notDeepEqual(processesOf(world.user), [], "the agents' own processes are seen");
  await world.dismissAgents();
  await until("all have ended", () => assert.deepEqual(processesOf(world.user), []) ?? true);
  assert.deepEqual(world.user.sockets(), []);
}
