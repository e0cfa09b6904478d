import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { clickAt } from "./fixtures/hands.mjs";
import { App } from "./harness/apps.mjs";
import { inFirefox, Site, User, until } from "./harness/index.mjs";

test("the journal is opened by its first tool, and an acknowledged turn outlives kill -9", async (t) => {
  const user = User.during(t);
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
  const user = User.during(t);
  user.env.TABWIRE_HOME = join(user.dir, "it's $HOME");
  await user.run("install", "--user-data-dir", user.project);
  const { hooks } = await user.json("connect", "claude", "--journal");
  const { command, args } = JSON.parse(fs.readFileSync(hooks.file, "utf8")).hooks.Stop[0].hooks[0];

  const transcript_path = join(user.dir, "transcript.jsonl");
  const row = { type: "user", sessionId: "claude-1", uuid: "u1", cwd: user.project, message: { content: "Fix it" } };
  fs.writeFileSync(transcript_path, `${JSON.stringify(row)}\n{"type":"assis`);
  const event = { hook_event_name: "Stop", session_id: "claude-1", transcript_path, last_assistant_message: "Fixed" };
  const { TABWIRE_HOME: _, ...env } = user.env;
  assert.equal(execFileSync(command, args, { env, input: JSON.stringify(event), encoding: "utf8" }), "");

  const { prompt, response } = await user.json("journal", "show", "claude-1");
  assert.deepEqual([prompt, response], ["Fix it", "Fixed"]);
});

/** A user in a git repository, whose page runs the repository's cart.js, and an agent that is connected to both. */
async function shop(t) {
  const user = User.during(t);
  const site = await Site.start();
  t.after(() => site.stop());
  const host = await user.startBrowser();
  const env = { ...user.env, GIT_CONFIG_NOSYSTEM: "1" };
  const identity = ["-c", "user.name=Dev", "-c", "user.email=dev@example.test"];
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd: user.project, env, stdio: "pipe" });
  const file = join(user.project, "cart.js");
  const write = (code) => fs.writeFileSync(file, code);
  const commit = (message) => {
    git("add", ".");
    git("commit", "-m", message);
    return git("rev-parse", "HEAD").toString().trim();
  };
  git("init");
  site.route("/cart.js", (_, response) =>
    response.writeHead(200, { "content-type": "text/javascript" }).end(fs.readFileSync(file)),
  );
  const html = "<button>Pay</button><input type=password><script src=/cart.js></script>";
  const agent = await user.mcp();
  /** Closing the connection writes whatever it still holds, so what is missing then was never recorded. */
  const errorsOfWork = async () => {
    await agent.text("log_intent", { task: "Work", affected_files: ["cart.js"] });
    await agent.close();
    commit("Work");
    return (await user.json("why", "HEAD")).commits[0].sessions[0].errors;
  };
  return { user, site, host, agent, url: site.page(html), write, commit, errorsOfWork };
}

const BROKEN = "const cart = {};\nconsole.log(cart.items.length);\n";
/** Part of what the browser says of BROKEN. */
const COMPLAINT = inFirefox ? "items is undefined" : "reading 'length'";
const FIXED = "const cart = {};\nconsole.log(cart.items?.length);\n";

test("why names the commit, the request, the reasoning and the error that was gone on the next load", async (t) => {
  const { user, host, agent, url, write, commit } = await shop(t);
  write(BROKEN);
  commit("Add the cart");
  await host.open(url);
  assert.match(await agent.text("debug_web", { action: "logs" }), new RegExp(COMPLAINT));
  const bystander = await user.mcp();
  await bystander.text("debug_web", { action: "eval", code: "console.error('unrecorded')" });
  await bystander.close();
  assert.deepEqual(
    fs.readdirSync(user.home).filter((name) => name.startsWith("journal")),
    [],
  );

  await user.run("journal", "init");
  await agent.text("navigate", { action: "reload" });
  assert.doesNotMatch(await agent.text("debug_web", { action: "logs" }), /seen before/);
  const { session_id } = JSON.parse(await agent.text("log_turn", { role: "user", content: "The cart is blank" }));
  write(FIXED);
  await agent.text("navigate", { action: "reload" });
  await agent.text("debug_web", { action: "eval", code: "({ password: 'hunter2' }, document.title)" });
  await agent.text("act", { steps: [{ action: "fill", selector: "input", text: "correct horse" }] });
  const reasoning = "An empty cart has no items";
  await agent.text("log_turn", { session_id, role: "assistant", content: "Guarded it", reasoning });
  await agent.text("log_intent", { session_id, task: "Allow an empty cart", affected_files: ["cart.js"] });
  const hash = commit("Allow an empty cart");

  const story = await until("the verdict is in", async () => {
    const text = await user.run("why", "cart.js:2");
    return text.includes("Gone on the next load") && text;
  });
  for (const part of [hash.slice(0, 12), "The cart is blank", reasoning, COMPLAINT, "/cart.js:2:"]) {
    assert.ok(story.includes(part), `${part} in ${story}`);
  }
  const { evidence } = await user.json("journal", "show", session_id);
  assert.deepEqual(new Set(evidence.map(({ kind }) => kind)), new Set(["navigate", "error", "gone", "eval", "act"]));
  assert.doesNotMatch(JSON.stringify(evidence), /hunter2|correct horse|unrecorded/);

  write(`\n\n${BROKEN}`);
  const later = await user.mcp();
  await later.text("navigate", { action: "reload" });
  const seenBefore = new RegExp(`seen before: session ${session_id} on \\S+, commit ${hash.slice(0, 12)}`);
  await until("the error is recognised", async () =>
    seenBefore.test(await later.text("debug_web", { action: "logs" })),
  );
});

test("an error is not called gone by a load that cannot show it", async (t) => {
  const { user, site, host, agent, url, write, errorsOfWork } = await shop(t);
  await user.run("journal", "init");
  write(BROKEN);
  const tab = await host.open(url);
  await agent.text("debug_web", { action: "logs" });
  const looked = async () => {
    await tab.eval("new Promise((resolve) => setTimeout(resolve, 1200 - performance.now()))");
    await agent.text("debug_web", { action: "logs", match: "no such text" });
    await judged(user, agent);
  };

  await tab.leave("location.reload()");
  await looked(); // The agent's filter hides it.
  await tab.leave("location.reload()");
  await tab.call("clear");
  await looked();
  await tab.leave(`location.href = "${site.page("Another page")}"`);
  await looked();
  site.file(new URL(url).pathname, "text/html", "The server is down", { status: 500 });
  await tab.leave(`location.href = "${url}"`);
  await looked();

  const error = (await errorsOfWork()).find(({ text }) => text.includes(COMPLAINT));
  assert.deepEqual([error.gone, error.cameBack], [false, undefined]);
});

test("an error that a step caused is gone only once the step was repeated", async (t) => {
  const { user, host, agent, url, write, errorsOfWork } = await shop(t);
  await user.run("journal", "init");
  const onEvent = (selector, event, code) => `document.querySelector("${selector}").on${event} = () => ${code};`;
  write(onEvent("button", "click", "pay()") + onEvent("input", "input", "validate()"));
  await host.open(url);
  const click = { action: "click", selector: "button" };
  await agent.text("act", { steps: [click] });
  await agent.text("act", { steps: [{ action: "fill", selector: "input", text: "x" }] });
  write(onEvent("input", "input", "validate()"));
  await agent.text("navigate", { action: "reload" });
  await agent.text("act", { steps: [click] });
  await until("the verdict is in", async () => (await user.run("journal", "export")).includes("Gone on"));

  const errors = await errorsOfWork();
  assert.deepEqual(
    errors.map(({ text, gone }) => [text.match(/(\w+) is not defined/)[1], gone]),
    [
      ["pay", true],
      ["validate", false],
    ],
  );
});

/** Clicks as the user does, not through Tabwire. */
async function userClicks(host, tab, selector) {
  const session = await host.browser.attach(tab.targetId);
  const box = await session.eval(`document.querySelector("${selector}").getBoundingClientRect().toJSON()`);
  await clickAt(session, { x: box.x + box.width / 2, y: box.y + box.height / 2 });
}

/** The recorder works in order: once the second of these calls is stored, it has judged the first. */
async function judged(user, agent) {
  for (const code of [`${Math.random()}`, `${Math.random()}`]) {
    await agent.text("debug_web", { action: "eval", code });
    await until("the call is recorded", async () => (await user.run("journal", "export")).includes(code));
  }
  return (await user.run("journal", "export")).match(/Gone [^(\\]*/g) ?? [];
}

const ON_CLICK = (code) => `document.querySelector("button").onclick = () => ${code};\n`;
const quietFor = (tab, ms) => tab.outside(`new Promise((resolve) => setTimeout(resolve, ${ms}))`);

test("an error that the user's click caused is gone only after that click, and as long a wait", async (t) => {
  const { user, host, agent, url, write } = await shop(t);
  await user.run("journal", "init");
  write(ON_CLICK("setTimeout(() => pay(), 1000)"));
  const tab = await host.open(url);
  await userClicks(host, tab, "button");
  assert.match(await agent.text("debug_web", { action: "logs", level: "error", waitMs: 10_000 }), /pay is not defined/);

  write(ON_CLICK("0"));
  await agent.text("navigate", { action: "reload" });
  await quietFor(tab, 1500);
  assert.deepEqual(await judged(user, agent), [], "a quiet load");

  await userClicks(host, tab, "button");
  const clicked = Date.now();
  const verdict = await until("the verdict is in", async () => (await judged(user, agent))[0]);
  assert.equal(verdict, "Gone on the next load, with the same steps ");
  const { evidence } = JSON.parse(await user.run("journal", "export"));
  assert.ok(Date.parse(evidence.find(({ kind }) => kind === "gone").time) - clicked > 900);
});

test("a hot update of a real app counts as a load, once the steps follow it", async (t) => {
  const { user, host, agent } = await shop(t);
  await user.run("journal", "init");
  const app = await new App("react").start();
  t.after(() => app.stop());
  const tab = await app.open(host, "/");
  const crash = "button:nth-of-type(3)";
  await userClicks(host, tab, crash);
  assert.match(await agent.text("debug_web", { action: "logs", level: "error", waitMs: 10_000 }), /the cart broke/);

  app.edit("src/Shop.jsx", `throw new Error("the cart broke");`, "");
  assert.match(await agent.text("debug_web", { action: "logs", match: "hot updated", waitMs: 20_000 }), /Shop\.jsx/);
  await quietFor(tab, 300);
  assert.deepEqual(await judged(user, agent), [], "an update alone");
  await agent.text("act", { steps: [{ action: "click", name: "Crash" }] });
  await until("the verdict is in", async () => (await judged(user, agent)).length > 0);
  assert.deepEqual(await judged(user, agent), ["Gone after a hot update, with the same steps "]);

  app.restore();
  await until("the error is back", async () => {
    await agent.text("act", { steps: [{ action: "click", name: "Crash" }] });
    return JSON.parse(await user.run("journal", "export")).evidence.findLast((e) => e.fingerprint).kind === "error";
  });
});

test("without a trail, no error is called gone", async (t) => {
  const { user, host, agent, url, write } = await shop(t);
  await user.run("journal", "init");
  await user.run("config", "set", "trail", "false");
  write(ON_CLICK("pay()"));
  const tab = await host.open(url);
  await until("the trail is off", async () => (await user.cli(["repro", "show"])).code !== 0);
  await userClicks(host, tab, "button");
  assert.match(await agent.text("debug_web", { action: "logs", level: "error", waitMs: 10_000 }), /pay is not defined/);
  await agent.text("navigate", { action: "reload" });
  await quietFor(tab, 1500);
  assert.deepEqual(await judged(user, agent), []);
});

test("verdicts from a shell and from an agent make one proof, of the commit that holds the fix", async (t) => {
  const { user, host, agent, url, write, commit } = await shop(t);
  await user.run("journal", "init");
  write(ON_CLICK("pay()"));
  const bug = commit("Add paying").slice(0, 12);
  const tab = await host.open(url);
  await agent.text("act", { steps: [{ action: "fill", selector: "input", text: "correct horse" }] });
  await userClicks(host, tab, "button");
  await until("the error is in the trail", async () => (await user.json("repro", "show")).symptoms?.length);
  await user.run("repro", "save", "repros/pay.json");
  const run = async (env) => (await user.cli(["repro", "run", "repros/pay.json"], { env })).code;
  const stories = async () => (await user.json("why", "HEAD")).commits[0].proofs?.map(({ story }) => story);
  assert.deepEqual([await run(), await stories()], [125, undefined]);
  assert.deepEqual([await run({ REPRO_SECRET_1: "correct horse" }), await stories()], [1, [`fails at ${bug}`]]);

  user.env.REPRO_SECRET_1 = "correct horse";
  const fixer = await user.mcp();
  const replay = () => fixer.text("repro", { action: "run", file: "repros/pay.json" });
  assert.match(await replay(), /^fail/);
  write(ON_CLICK("0"));
  const otherAddress = `http://127.0.0.1:${new URL(url).port}`;
  const elsewhere = await user.run("repro", "run", "repros/pay.json", "--base-url", otherAddress);
  assert.match(elsewhere, /^pass.*names no commit/s);
  assert.deepEqual(await stories(), [`failed at ${bug}, passes on a server whose code is unknown`]);
  assert.match(await replay(), /^pass/);
  assert.deepEqual(await stories(), [`failed at ${bug}, passes with uncommitted changes`]);
  await fixer.text("log_intent", { task: "Stop paying", affected_files: ["cart.js"] });
  await fixer.close();
  const story = `failed at ${bug}, passes at ${commit("Stop paying").slice(0, 12)}`;
  const told = await user.run("why", "cart.js:1");
  for (const part of [`repro repros/pay.json ${story}`, "pay is not defined", "Gone in a replay"]) {
    assert.ok(told.includes(part), `${part} in ${told}`);
  }
  assert.ok((await user.run("journal", "export", "--format", "pr-description", "--range", "HEAD^!")).includes(story));
  assert.doesNotMatch(await user.run("journal", "export"), /correct horse/);

  fs.writeFileSync(join(user.home, "journal.db"), "damage".repeat(1000));
  assert.equal(await run(), 0);
});

test("a damaged journal fails no browser call", async (t) => {
  const { user, host, agent, url, write } = await shop(t);
  await user.run("journal", "init");
  fs.writeFileSync(join(user.home, "journal.db"), "damage".repeat(1000));
  write(BROKEN);
  await host.open(url);
  assert.match(await agent.text("debug_web", { action: "logs" }), new RegExp(COMPLAINT));
  assert.match(await agent.text("debug_web", { action: "eval", code: "6 * 7" }), /42/);
});

test("an agent that claims a parked session gets the error that the first one saw, and adds its own", async (t) => {
  const { user, host, url, write } = await shop(t);
  write(BROKEN);
  await user.run("journal", "init");
  await host.open(url);
  const first = await user.mcp("--tools", "all");
  await first.text("debug_web", { action: "logs" });
  const { session_id } = JSON.parse(await first.text("create_handoff", { summary: "The cart is blank" }));
  await first.close();

  const second = await user.mcp("--tools", "all");
  const { traceId, context } = JSON.parse(await second.text("claim_pending_trace", {}));
  assert.equal(traceId, session_id);
  assert.match(context, new RegExp(`The cart is blank.*${COMPLAINT}`, "s"));
  await second.text("debug_web", { action: "eval", code: "'second look'" });
  await second.close();
  const { evidence, progress } = await user.json("journal", "show", session_id);
  assert.equal(progress.status, "in_progress");
  assert.ok(evidence.some(({ text }) => text.includes("second look")));
});
