// A bisect with real servers and a real browser. Its work with git is tested in nmhost/internal/repro/bisect.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { until, useWorld } from "./harness/index.mjs";

const world = useWorld();
const SERVER = `
const fs = require("node:fs");
fs.appendFileSync(process.env.PIDS, process.pid + "\\n");
require("node:http").createServer((_, response) => {
  if (process.env.HANG) return fs.writeFileSync(process.env.HANG, "");
  response.setHeader("content-type", "text/html");
  response.end("<button id=pay>Pay</button><script>pay.onclick = () => {" + fs.readFileSync("pay.js") + "}</script>");
}).listen(process.env.PORT, "127.0.0.1");`;
const BUG = `setTimeout(() => { throw new Error("no price") }, 200)`;
const HISTORY = ["", "", "misspelt()", "// mended", BUG, `${BUG}; // later`];

describe("repro bisect", () => {
  const commits = [];
  let env;
  const git = (...args) => execFileSync("git", args, { cwd: world.user.project, env, encoding: "utf8" }).trim();
  const write = (name, text) => fs.writeFileSync(join(world.user.project, name), text);
  const bisect = (good) => ["repro", "bisect", "bug.json", "--good", good, "--serve", "node server.cjs; exit"];

  before(() => {
    const { dir } = world.user;
    env = { ...world.user.env, TMPDIR: join(dir, "tmp"), PIDS: join(dir, "pids") };
    fs.mkdirSync(env.TMPDIR);
    git("init", "-q");
    git("config", "user.name", "Test");
    git("config", "user.email", "test@example.com");
    write("server.cjs", SERVER);
    for (const [index, code] of HISTORY.entries()) {
      write("pay.js", `${code}\n`);
      git("add", "-A");
      git("commit", "-q", "--allow-empty", "-m", `Change ${index}`);
      commits.push(git("rev-parse", "HEAD"));
    }
    write("pay.js", "uncommitted");
    const steps = [{ action: "click", role: "button", name: "Pay" }];
    const symptoms = [{ text: "no price", step: 1, afterMs: 200 }];
    write("bug.json", JSON.stringify({ version: 1, url: "http://localhost:1/", steps, symptoms }));
  });

  async function state() {
    const pids = fs.existsSync(env.PIDS) ? fs.readFileSync(env.PIDS, "utf8").trim().split("\n") : [];
    const states = execFileSync("ps", ["-Ao", "pid=,state="], { encoding: "utf8" }).trim().split("\n");
    return {
      git: [git("status", "--short"), git("worktree", "list"), git("for-each-ref"), git("diff")],
      temp: fs.readdirSync(env.TMPDIR),
      servers: states.map((line) => line.trim().split(/ +/)).filter(([pid, s]) => pids.includes(pid) && s[0] !== "Z"),
      tabs: (await world.user.json("pages")).pages.map(({ tabId }) => tabId),
    };
  }

  test("names the first bad commit, past one that fails in another way", async () => {
    const was = await state();
    const { code, stdout, stderr } = await world.user.cli([...bisect(commits[0]), "--json"], { env });
    assert.equal(code, 0, stdout + stderr);
    const { commit, why } = JSON.parse(stdout);
    assert.deepEqual([commit, why], [commits[4], await world.user.json("why", commits[4])]);
    assert.match(
      stderr,
      /^Checking --bad: \w+ Change 5\n {2}bad: .*no price\nChecking --good: \w+ Change 0\n {2}good\n/,
    );
    assert.match(stderr, /Change 2\n {2}skip: .*misspelt is not defined/);
    assert.deepEqual(await state(), was);
  });

  test("ends with the commit's why, also in a throwaway browser", async () => {
    const was = await state();
    const args = [...bisect(commits[3]), "--bad", commits[4], "--fresh"];
    const { code, stdout, stderr } = await world.user.cli(args, { env });
    assert.equal(code, 0, stdout + stderr);
    assert.ok(stdout.startsWith(`${commits[4]} is the first bad commit.`), stdout);
    assert.ok(stdout.endsWith(await world.user.run("why", commits[4])), stdout);
    assert.deepEqual(await state(), was);
  });

  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    test(`${signal} in the middle of a replay leaves nothing behind`, async () => {
      const was = await state();
      const asked = join(world.user.dir, signal);
      const options = { cwd: world.user.project, env: { ...env, HANG: asked }, detached: true };
      const child = spawn(world.user.binary, bisect(commits[0]), options);
      await until("the page is asked for", () => fs.existsSync(asked));
      child.stderr.destroy();
      process.kill(-child.pid, signal);
      assert.deepEqual(await once(child, "exit"), [130, null]);
      assert.deepEqual(await state(), was);
    });
  }
});
