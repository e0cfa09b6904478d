// Many tabs, entries and reloads, and readers that fall behind.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import WebSocket from "ws";
import { until } from "../e2e/harness/wait.mjs";
import { hostResources, megabytes, reportMemory, takeCensus } from "./census.mjs";
import { marksIn, PATIENT_MS } from "./referee.mjs";
import { size } from "./size.mjs";

/** A flood fills the buffers in half of the rounds. */
const ROUNDS = 4;
const SITES = 5;
/** So tabs with and without a mock and a probe share each process. */
const ALTERED_EVERY = 3;
const RELOADING_TABS = Math.min(size.tabs, 5);
const PACE_MS = 50 * size.agents;

async function openTabs(world, count, options) {
  const tabs = [];
  for (let i = 0; i < count; i++) {
    tabs.push(await world.open({ site: `load${i % SITES}`, altered: i % ALTERED_EVERY === 0, ...options }));
  }
  return tabs;
}

/** Takes a census after each round. What the last round adds to the `level` heaps must be small beside what is held. */
async function inRounds(world, t, level, round) {
  const counts = [];
  for (let i = 0; i < ROUNDS; i++) {
    await round();
    counts.push(await takeCensus(world));
  }
  for (const [key, name] of Object.entries({ heapBytes: "host", backgroundBytes: "background" })) {
    const series = counts.map((count) => count[key]);
    t.diagnostic(`the ${name}'s live heap after each round: ${series.map(megabytes).join(", ")} MB`);
    if (!level.includes(name)) continue;
    assert.ok(series.at(-1) < 1.05 * Math.max(...series.slice(0, -1)) + 2 ** 19, `the ${name}'s memory levels off`);
  }
}

/** Reads all that the host has kept of a tab. */
async function readAll(world, tab) {
  const kept = [];
  for (let since = 0; ; ) {
    const { entries, next, more, dropped, capture } = await tab.call("logs", { since, limit: 300 });
    world.referee.checkMarks(tab, marksIn(entries));
    kept.push(...entries.map(({ text }) => text));
    if (!more) return { kept, dropped, gaps: capture.gaps };
    since = next;
  }
}

export async function flood(world, t) {
  const tabs = await openTabs(world, size.tabs);
  const [each, agents] = [size.entries / size.tabs / ROUNDS, await world.agents()];
  const chatter = {
    operation: "eval",
    input: { code: `for (let i = 0; i < ${each}; i++) say("entry " + said, i % 1000 ? "log" : "error"); mark` },
    check: ({ pageId, value }) => [[pageId, value]],
  };
  await inRounds(world, t, ["host", "background"], async () => {
    const crowd = await world.crowd(tabs, { paceMs: PACE_MS });
    const waiting = [...tabs];
    await Promise.all(
      agents.map(async (agent) => {
        while (waiting.length > 0) await world.referee.judge(agent, waiting.pop(), chatter);
      }),
    );
    await crowd.stop();
  });

  const total = { logged: 0, kept: 0, dropped: 0 };
  for (const tab of tabs) {
    const [{ hits, skipped = 0 } = { hits: 0 }] = (await tab.call("probe")).probes;
    const logged = (await tab.eval("said")) + hits - skipped;
    const { kept, dropped } = await readAll(world, tab);
    assert.equal(kept.length + dropped, logged, `${tab.name} kept plus dropped`);
    const numbered = kept.filter((text) => text.includes(" entry "));
    assert.equal(new Set(numbered).size, numbered.length, "no entry is kept twice");
    total.logged += logged;
    total.kept += kept.length;
    total.dropped += dropped;
  }
  t.diagnostic(`${total.logged} logged = ${total.kept} kept + ${total.dropped} dropped`);
  await reportMemory(t, [world.baseline.pid, agents[0].pid]);
  assert.ok(total.logged >= size.entries && total.dropped > 0);
}

export async function reloads(world, t) {
  const script = `addEventListener("pagehide", () => {
    say("leaving");
    sessionStorage.said = Number(sessionStorage.said ?? 0) + said;
  })`;
  const tabs = await openTabs(world, RELOADING_TABS, { script });
  const agents = await world.agents();
  const before = await hostResources(world);
  const reload = {
    operation: "navigate",
    input: { action: "reload" },
    check({ pageId, status, logs }) {
      assert.equal(status, 200);
      world.documents++;
      return [[pageId, logs.find(({ text }) => text.endsWith("boot")).text]];
    },
  };
  await inRounds(world, t, ["background"], async () => {
    const rulesFor = () => ({ excuses: ["page_gone"] });
    const crowd = await world.crowd(tabs, {
      rulesFor,
      operations: ["eval", "logs", "network", "trail"],
      paceMs: PACE_MS,
    });
    await Promise.all(
      tabs.map(async (tab, i) => {
        for (let n = 0; n < size.reloads / tabs.length / ROUNDS; n++) await world.referee.judge(agents[i], tab, reload);
      }),
    );
    await crowd.stop();
  });

  for (const tab of tabs) {
    const logged = await tab.eval("Number(sessionStorage.said) + said");
    const { kept, dropped } = await readAll(world, tab);
    const boots = new Set(kept.filter((text) => text.endsWith("boot")));
    t.diagnostic(`${boots.size} documents: ${logged} logged = ${kept.length} kept + ${dropped} dropped`);
    assert.deepEqual([kept.length + dropped, boots.size], [logged, size.reloads / tabs.length + 1]);
    await tab.call("clear");
  }
  // Reloads never fill the buffers, so only emptying them shows what else has grown.
  const { heapBytes } = await hostResources(world);
  t.diagnostic(`the host's live heap: ${megabytes(before.heapBytes)} MB before, ${megabytes(heapBytes)} once cleared`);
  assert.ok(heapBytes < before.heapBytes + 2 ** 20, "reloads leave nothing behind in the host");
}

/** Starts a WebSocket subscriber and a `logs --follow`, and gives both more than their pipes hold. */
export async function stallSubscribers(world) {
  const { user, host } = world;
  const tab = await world.open();
  const socket = new WebSocket(`ws+unix:${host.socket}:/v1/ws`).on("error", () => {});
  user.atStop(() => socket.terminate());
  await once(socket, "open");
  socket.send(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "subscribe", params: { pageId: tab.tabId } }));
  await once(socket, "message");
  socket.pause();
  const follower = spawn(user.binary, ["logs", "--follow", "--page", tab.tabId], { env: user.env });
  user.atStop(() => follower.kill("SIGKILL"));
  await once(follower.stdout, "readable");
  world.stalled = { socket, follower, exited: once(follower, "exit") };

  await tab.eval(`for (let i = 0; i < 400; i++) say("long ".repeat(350)); say("short"); await 0`);
  for (const agent of await world.agents()) await world.referee.probe(agent, world.bystander, "logs");
  assert.equal((await tab.call("logs", { limit: 1, timeoutMs: PATIENT_MS })).dropped, 0);
}

export async function subscribersAreDropped(world) {
  const { socket, follower, exited } = world.stalled;
  follower.kill("SIGINT");
  await until("Ctrl-C ends the follower, whose output nobody reads", () => follower.exitCode !== null, 5000).finally(
    () => follower.kill("SIGKILL"),
  );
  await exited;
  await world.dismissAgents();
  await until("the host has closed the socket", async () => (await hostResources(world)).files <= world.baseline.files);
  socket.resume();
  await until("the subscriber learns of it", () => socket.readyState === WebSocket.CLOSED);
}
