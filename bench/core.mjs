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
  return [await amongErrors(user, host, site), ...memory];
}
