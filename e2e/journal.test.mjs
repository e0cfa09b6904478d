import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { User } from "./harness/index.mjs";

function newUser(t) {
  const user = new User();
  t.after(() => user.stop());
  return user;
}

test("the journal is opened by its first tool, and an acknowledged turn outlives kill -9", async (t) => {
  const user = newUser(t);
  const client = await user.mcp();
  const names = (await client.listTools()).tools.map(({ name }) => name);
  for (const name of ["log_turn", "log_intent", "query_historical_interaction"]) assert.ok(names.includes(name));
  await client.text("debug_web", { action: "pages" });
  assert.ok(!fs.existsSync(join(user.home, "journal.db")));

  const { session_id } = JSON.parse(await client.text("log_turn", { role: "user", content: "修复购物车" }));
  process.kill(client.transport.pid, "SIGKILL");

  const session = await user.json("journal", "show", session_id);
  assert.deepEqual([session.prompt, session.source, session.workspacePath], ["修复购物车", "e2e", user.project]);
  const reader = await user.mcp("--tools", "journal", "--read-only");
  assert.equal((await reader.listTools()).tools.length, 1);
  assert.equal(JSON.parse(await reader.text("query_historical_interaction", { keyword: "购物" })).total, 1);
});

test("the hook that `connect claude --journal` writes records a conversation, from any home", async (t) => {
  const user = newUser(t);
  user.env.TABWIRE_HOME = join(user.dir, "it's $HOME");
  await user.run("install", "--user-data-dir", user.project);
  const { hooks } = await user.json("connect", "claude", "--journal");
  const { command } = JSON.parse(fs.readFileSync(hooks.file, "utf8")).hooks.Stop[0].hooks[0];

  const transcript_path = join(user.dir, "transcript.jsonl");
  const row = { type: "user", sessionId: "claude-1", uuid: "u1", cwd: user.project, message: { content: "Fix it" } };
  fs.writeFileSync(transcript_path, `${JSON.stringify(row)}\n{"type":"assis`);
  const event = { hook_event_name: "Stop", session_id: "claude-1", transcript_path, last_assistant_message: "Fixed" };
  const { TABWIRE_HOME: _, ...env } = user.env;
  assert.equal(execFileSync("sh", ["-c", command], { env, input: JSON.stringify(event), encoding: "utf8" }), "");

  const { prompt, response } = await user.json("journal", "show", "claude-1");
  assert.deepEqual([prompt, response], ["Fix it", "Fixed"]);
});
