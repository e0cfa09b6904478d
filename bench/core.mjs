import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { BareMcp } from "./lib/mcp.mjs";
import { interleave, timed } from "./lib/measure.mjs";

async function idleMemory(host) {
  const { pid } = await host.call("status");
  const kilobytes = Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)]));
  const rows = [{ measure: "Idle host, resident memory", value: kilobytes / 1024, unit: "MB", max: 25 }];
  if (process.platform !== "linux") return rows;
  // The rest is the binary's pages in the file cache, which every nmhost process shares.
  const own = Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]);
  return [...rows, { measure: "Idle host, memory of its own", value: own / 1024, unit: "MB" }];
}

async function startUp(user) {
  const start = async () => {
    const client = await BareMcp.start(user);
    return { client, list: await client.request("tools/list") };
  };
  const check = ({ client, list }) => {
    assert.ok(list.tools.some(({ name }) => name === "debug_web"));
    return client.close();
  };
  const { ready } = await interleave({ ready: timed(start, check) }, { rounds: 30 });
  return { measure: "Start of `nmhost mcp` to its `tools/list` answer", value: ready, unit: "ms", max: 30 };
}

async function roundTrips(user, host, site) {
  const script = "<script>for (let i = 0; i < 100; i++) console.log('entry', i, {id: i})</script>";
  const tab = await host.open(site.page(script));
  const cdp = await host.browser.attach(tab.targetId);
  const mcp = await BareMcp.start(user);
  const times = await interleave(
    {
      raw: timed(
        (round) => cdp.send("Runtime.evaluate", { expression: `${round} + 1`, returnByValue: true }),
        ({ result }, round) => assert.equal(result.value, round + 1),
      ),
      evaluate: timed(
        (round) => mcp.text("debug_web", { action: "eval", code: `${round} + 1` }),
        (text, round) => assert.ok(text.includes(`\n${round + 1}\n`), text),
      ),
      logs: timed(
        () => mcp.text("debug_web", { action: "logs" }),
        (text) => assert.equal(text.match(/ log: entry \d+ /g).length, 100),
      ),
    },
    { rounds: 500 },
  );
  await mcp.close();
  const raw = { unit: "ms", baseline: times.raw, against: "raw CDP eval" };
  return [
    { measure: "`eval` through MCP", value: times.evaluate, ...raw, maxRatio: 4 },
    { measure: "`logs` through MCP, 100 entries", value: times.logs, ...raw },
  ];
}

/** What the line that counts unseen errors costs on a full buffer. */
async function amongErrors(user, host, site) {
  const [quiet, faulty] = [await host.open(site.page("")), await host.open(site.page(""))];
  for (let batch = 0; batch < 25; batch++) {
    await faulty.eval("for (let i = 0; i < 100; i++) { console.error('failed', i); console.log('retrying') }");
  }
  const mcp = await BareMcp.start(user);
  const evaluate = (tab, ending) =>
    timed(
      () => mcp.text("debug_web", { action: "eval", code: "6 * 7", pageId: tab.tabId }),
      (text) => assert.ok(text.includes("\n42\n") && text.includes(ending), text),
    );
  const { without, among } = await interleave(
    { without: evaluate(quiet, quiet.pageId), among: evaluate(faulty, "2500 unseen errors") },
    { rounds: 300 },
  );
  await mcp.close();
  return { measure: "`eval` with 2,500 unseen errors", value: among, unit: "ms", baseline: without, against: "none" };
}

export default async function ({ user, host, site }) {
  const memory = await idleMemory(host);
  return [...(await roundTrips(user, host, site)), await amongErrors(user, host, site), await startUp(user), ...memory];
}
