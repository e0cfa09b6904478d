import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { BareMcp } from "./lib/mcp.mjs";
import { interleave, timed } from "./lib/measure.mjs";

const SESSIONS = 10_000;
const FILES = 500;

function repository(user, name) {
  const cwd = join(user.dir, name);
  const env = { ...user.env, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args) => execFileSync("git", args, { cwd, env, encoding: "utf8", stdio: "pipe" });
  fs.mkdirSync(cwd);
  for (let n = 0; n < FILES; n++) fs.writeFileSync(join(cwd, `${n}.ts`), "");
  git("init");
  git("config", "user.name", "Dev");
  git("config", "user.email", "dev@example.test");
  git("config", "gc.auto", "0");
  git("add", ".");
  git("commit", "-m", "Start");
  return { cwd, git };
}

async function connect(user, { cwd }) {
  const mcp = new BareMcp(user.binary, ["mcp"], { env: user.env, cwd });
  await mcp.initialize();
  return mcp;
}

export default async function ({ user, host, site }) {
  const [on, off] = [repository(user, "on"), repository(user, "off")];
  assert.equal((await user.cli(["journal", "init"], on)).code, 0);
  const sessions = Array.from({ length: SESSIONS }, (_, n) => ({
    id: `s-${n}`,
    createdAt: new Date(Date.UTC(2025, 0, 1) + n * 60_000),
    prompt: `Task ${n}`,
    workspacePath: on.cwd,
    affectedFiles: [`${n % FILES}.ts`],
  }));
  const input = sessions.map((session) => JSON.stringify(session)).join("\n");
  assert.equal((await user.cli(["journal", "import", "-"], { input })).code, 0);

  const commit = ({ cwd, git }, bound) =>
    timed(
      (round) => {
        fs.appendFileSync(join(cwd, `${round}.ts`), "change\n");
        git("commit", "-qam", `Change ${round} in ${cwd}`);
      },
      async () => {
        const { stdout } = await user.cli(["why", "HEAD", "--json"], { cwd });
        assert.equal(JSON.parse(stdout).commits[0].sessions.length, bound);
      },
    );
  const commits = await interleave({ on: commit(on, SESSIONS / FILES), off: commit(off, 0) }, { rounds: 30 });

  await host.open(site.page("<script>missing()</script>"));
  const agents = { on: await connect(user, on), off: await connect(user, off) };
  const compared = async (measure, input, expected) => {
    const call = (mcp) =>
      timed(
        () => mcp.text("debug_web", input),
        (text) => assert.match(text, expected),
      );
    const times = await interleave({ on: call(agents.on), off: call(agents.off) }, { rounds: 200 });
    return { measure, value: times.on, baseline: times.off, against: "switched off", unit: "ms", maxRatio: 1.5 };
  };
  const rows = [
    { measure: "Added to `git commit`, 10,000 sessions", value: commits.on - commits.off, unit: "ms", max: 50 },
    await compared("`eval` through MCP, recorded", { action: "eval", code: "6 * 7" }, /42/),
    await compared("`logs` with an error through MCP, recorded", { action: "logs" }, /missing is not defined/),
  ];
  await Promise.all([agents.on.close(), agents.off.close()]);
  assert.match(await user.run("journal", "export", "--since", "1d"), /missing is not defined/);
  return rows;
}
