import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { BareMcp } from "./lib/mcp.mjs";
import { interleave, timed } from "./lib/measure.mjs";

const FILLER = "cart total price render state effect route fetch cache token button layout parse query".split(" ");
const TOPICS = ["购物", "登录", "支付", "搜索", "订单", "库存", "评论", "通知", "退款", "地址"];

/** Two turns. "ticket…" names one session, "module…" and each pair of topics a hundredth of them, "fix" all. */
function session(n) {
  const filler = (count, step) => Array.from({ length: count }, (_, i) => FILLER[(n + i * step) % FILLER.length]);
  const topic = TOPICS[n % 10] + TOPICS[Math.floor(n / 10) % 10];
  const prompt = `Fix ticket${n}x in module${n % 100}x：${topic}页面 ${filler(10, 3).join(" ")}`;
  const response = filler(30, 5).join(" ");
  const transcript = [
    { role: "user", content: prompt },
    { role: "assistant", content: response },
  ];
  const createdAt = new Date(Date.UTC(2025, 0, 1) + n * 60_000);
  return {
    id: `s-${n}`,
    createdAt,
    model: "gpt-5",
    prompt,
    response,
    transcript,
    affectedFiles: [`src/${n % 500}.ts`],
  };
}

async function journalOf(user, size) {
  const env = { ...user.env, TABWIRE_HOME: join(user.dir, `journal-${size}`) };
  const input = Array.from({ length: size }, (_, n) => JSON.stringify(session(n))).join("\n");
  const { stdout, stderr } = await user.cli(["journal", "import", "-", "--json"], { env, input });
  assert.equal(JSON.parse(stdout).sessions, size, stderr);
  const mcp = new BareMcp(user.binary, ["mcp"], { env, cwd: user.project });
  await mcp.initialize();
  return { size, env, mcp };
}

const append = ({ size, mcp }) => {
  const idOf = (round) => `s-${(round * 7919) % size}`;
  return timed(
    (round) => mcp.text("log_turn", { session_id: idOf(round), role: "assistant", content: `Step ${round} is done.` }),
    (text, round) => assert.deepEqual(JSON.parse(text), { session_id: idOf(round), trace_id: idOf(round) }),
  );
};

const search = ({ mcp }, keywordOf, total, filters) =>
  timed(
    (round) => mcp.text("query_historical_interaction", { keyword: keywordOf(round), ...filters }),
    (text) => assert.equal(JSON.parse(text).total, total),
  );

function residentMegabytes(pid) {
  const status = `/proc/${pid}/status`;
  if (fs.existsSync(status)) return Number(fs.readFileSync(status, "utf8").match(/VmHWM:\s+(\d+)/)[1]) / 1024;
  return Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) / 1024;
}

/** Reads the memory just before the end, while the unread rest of the output keeps the process alive. */
async function exportMemory(user, { size, env }) {
  const child = spawn(user.binary, ["journal", "export"], { env, stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(child, "close");
  let lines = 0;
  let megabytes;
  for await (const chunk of child.stdout) {
    for (let at = chunk.indexOf("\n"); at >= 0; at = chunk.indexOf("\n", at + 1)) lines++;
    if (lines >= size - 1000) megabytes ??= residentMegabytes(child.pid);
  }
  assert.deepEqual([lines, (await closed)[0]], [size, 0]);
  return megabytes;
}

export default async function ({ user }) {
  const [small, large] = await Promise.all([journalOf(user, 10_000), journalOf(user, 100_000)]);
  const compared = (measure, figures, unit, target) => ({
    measure: `${measure}, 100,000 sessions`,
    value: figures.large,
    baseline: figures.small,
    against: "10,000",
    unit,
    ...target,
  });
  const both = (sampler, rounds) => interleave({ small: sampler(small), large: sampler(large) }, { rounds });
  const rows = [compared("`log_turn` through MCP", await both(append, 500), "ms", { maxRatio: 1.3 })];
  for (const [measure, keywordOf, share, filters] of [
    ["A keyword of one session", (round) => `ticket${round}x`, () => 1],
    ["A keyword of 1% of sessions", (round) => `module${round}x`, (size) => size / 100],
    ["Chinese words of 1% of sessions", (round) => `购物${TOPICS[round % 10]}`, (size) => size / 100],
    [
      "A keyword of 1%, with a provider, a date and a file",
      (round) => `module${round}x`,
      (size) => size / 100,
      { provider: "openai", start_date: "2024-12-01", filename: "src/" },
    ],
    ["A keyword of every session", () => "fix", (size) => size],
  ]) {
    const times = await both((journal) => search(journal, keywordOf, share(journal.size), filters), 20);
    rows.push(compared(measure, times, "ms", { max: 50 }));
  }
  await Promise.all([small.mcp.close(), large.mcp.close()]);
  const memory = { small: await exportMemory(user, small), large: await exportMemory(user, large) };
  return [...rows, compared("Peak memory of a JSONL export", memory, "MB", { maxRatio: 1.3 })];
}
