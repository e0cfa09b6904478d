// Counts what the host, the background and the system hold.
import assert from "node:assert/strict";
import fs from "node:fs";
import { until } from "../e2e/harness/wait.mjs";
import { size } from "./size.mjs";

const DEBUGGER_IDLE_MS = 30_000;
/**
 * For the documents that a mishap's recovery loads, the listener that a scenario adds, the browser's functions that
 * are made at their first use, and the request listeners of the tab closed last, which stay until the next is watched.
 */
const SPARE_FUNCTIONS = 36;
/** A remainder that is about the same in the short soak and the full one. What holds it is not known. */
const SPARE_PROMISES = 12;
/** The background remembers this many closed tabs, each with two promises, and as many documents. */
const REMEMBERED = 200;
/** For a document's entries, requests, probes and trail, whose last words may come after it has gone. */
const LISTENERS = 4;

export const megabytes = (bytes) => (bytes / 2 ** 20).toFixed(1);

export function residentBytes(pid, measure = "VmRSS") {
  return fs.readFileSync(`/proc/${pid}/status`, "utf8").match(`${measure}:\\s*(\\d+)`)[1] * 1024;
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
    const live = { functions: await countLive("Function"), promises: await countLive("Promise") };
    await session.send("HeapProfiler.collectGarbage");
    return { ...live, backgroundBytes: (await session.send("Runtime.getHeapUsage")).usedSize };
  } finally {
    await session.detach();
  }
}

export async function takeCensus(world) {
  return { ...(await hostResources(world)), ...(await backgroundResources(world)) };
}

export async function debuggedTabs({ browser }) {
  return (await browser.targets()).filter(({ type, attached }) => type === "page" && attached);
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
  const [tabs, documents] = [world.opened, world.opened + size.reloads].map((count) => Math.min(count, REMEMBERED));
  // Some timers outlive their call by a few seconds.
  const now = await until("the background is back where it began", async () => {
    const census = await takeCensus(world);
    const [functions, promises] = [census.functions - baseline.functions, census.promises - baseline.promises];
    assert.ok(functions <= SPARE_FUNCTIONS + LISTENERS * documents, `it keeps listeners: ${functions} more functions`);
    assert.ok(promises <= SPARE_PROMISES + 2 * tabs, `it still waits for something: ${promises} more promises`);
    return census;
  });
  const keys = ["goroutines", "files", "functions", "promises"];
  t.diagnostic(keys.map((key) => `${key} ${baseline[key]} → ${now[key]}`).join(", "));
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
