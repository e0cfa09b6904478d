import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { User, until, useWorld } from "./harness/index.mjs";
import { Model, never } from "./harness/model.mjs";
import { twoMachines } from "./harness/namespaces.mjs";
import { startServe, startServeUnder } from "./harness/serve.mjs";

const world = useWorld();

/** A user with another home and project, and no browser. With a machine, all their commands run there. */
function agentWith(t, env, machine) {
  const agent = User.during(t);
  Object.assign(agent.env, env);
  if (machine) {
    const script = join(agent.dir, "nmhost");
    fs.writeFileSync(script, `#!/bin/sh\nexec ${machine.wrapper.join(" ")} '${agent.binary}' "$@"\n`, { mode: 0o755 });
    agent.binary = script;
  }
  return agent;
}

async function failure(user, args, env) {
  const { code, stdout, stderr } = await user.cli([...args, "--json"], { env });
  assert.notEqual(code, 0, stdout + stderr);
  return JSON.parse(stdout).error;
}

const linuxOnly = { skip: process.platform !== "linux" && "network namespaces are Linux's" };

test("an agent on another machine works over TLS, and a cut link ends its calls for good", linuxOnly, async (t) => {
  const network = await twoMachines();
  const model = await Model.startFor(world.user);
  const server = await startServeUnder(network.desk.wrapper, world.user, "--listen", "0.0.0.0", "--tls");
  t.after(async () => {
    await server.stop();
    model.stop();
    network.stop();
  });
  assert.deepEqual(server.remoteUrls, [`https://${network.desk.address}:${server.port}`]);
  const env = { TABWIRE_REMOTE: server.remoteUrls[0], TABWIRE_TOKEN: server.token, TABWIRE_TRUST: server.fingerprint };
  const agent = agentWith(t, env, network.box);
  const tab = await world.open("<input type=file><script>runs = []; console.error('early')</script>");
  execFileSync("git", ["init", "-q"], { cwd: agent.project });
  await agent.run("journal", "init");
  const mcp = await agent.mcp();

  // Files and the journal stay with the agent.
  await agent.run("eval", "'saved'", "--save-to", "out.txt");
  assert.match(fs.readFileSync(join(agent.project, "out.txt"), "utf8"), /saved/);
  const steps = [{ action: "upload", selector: "input", paths: ["out.txt"] }];
  assert.match(await mcp.text("act", { steps }), /1 unseen error/);
  assert.match(await tab.eval("document.querySelector('input').files[0].text()"), /saved/);
  await mcp.text("debug_web", { action: "logs" });
  const { session_id } = JSON.parse(await mcp.text("log_turn", { role: "user", content: "Fix it" }));
  await until("the evidence is there", async () => (await agent.run("journal", "show", session_id)).includes("early"));
  assert.deepEqual(fs.readdirSync(world.user.project), []);
  assert.ok(!fs.existsSync(join(world.user.home, "journal.db")));
  await until("the other machine's model counts", async () =>
    (await mcp.listTools()).tools.some(({ name }) => name === "run_task"),
  );

  model.play(never);
  const endless = ["eval", "runs.push('under way'); await new Promise(() => {})", "--timeout-ms", "120000"];
  const underWay = [failure(agent, endless), failure(agent, ["run", "Wait"])];
  await until("both have started", async () => model.prompts.length && (await tab.eval("runs.length")));

  network.cut();
  const intoOpenConnection = mcp.text("debug_web", { action: "eval", code: "runs.push('late')", timeoutMs: 120_000 });
  const unconnected = failure(agent, ["eval", "runs.push('never')"]);
  // Their own limits are minutes and hours, far past this wait.
  let errors;
  Promise.all([...underWay, intoOpenConnection, unconnected]).then((all) => {
    errors = all;
  });
  await until("every call has ended", () => errors);
  const [evaluation, task, late, unsent] = errors;
  assert.deepEqual([evaluation.code, task.code, unsent.code], ["outcome_unknown", "outcome_unknown", "no_browser"]);
  assert.match(evaluation.message, /link to https:\/\/192\.0\.2\.1.* not sent again/);
  assert.match(late, /^outcome_unknown/);
  assert.match(unsent.message, /nothing was sent/);
  await until("the task has stopped on the other side too", () => model.abandoned === 1);
  assert.equal(network.box.run("ss -Htn state fin-wait-1"), "", "the system holds no call to send later");

  network.mend();
  const read = () => mcp.text("debug_web", { action: "eval", code: "'ran: ' + runs" });
  const ran = await until("the same connection works again", async () => /ran: .*/.exec(await read())?.[0]);
  assert.match(ran, /^ran: under way"?$/);
});

test("TABWIRE_SOCKET names a forwarded socket, and leaves it alone when it is dead", async (t) => {
  const tab = await world.open("<title>forwarded</title>");
  const agent = agentWith(t, {});
  const path = join(agent.dir, "forwarded.sock");
  const tunnel = net.createServer((near) => {
    const far = net.connect(world.host.socket);
    for (const end of [near, far]) end.on("error", () => {});
    near.pipe(far).pipe(near);
  });
  await once(tunnel.listen(path), "listening");
  agent.env.TABWIRE_SOCKET = path;
  assert.ok((await agent.json("pages")).pages.some(({ tabId }) => tabId === tab.tabId));
  assert.equal((await agent.json("eval", "document.title", "--page", tab.tabId)).value, "forwarded");
  assert.equal((await failure(agent, ["eval", "1", "--page", "tab-other-1"])).code, "page_not_found");
  assert.equal((await failure(agent, ["pages"], { TABWIRE_REMOTE: "http://127.0.0.1:1" })).code, "invalid_input");

  fs.linkSync(path, `${path}.dead`);
  await once(tunnel.close(), "close");
  const error = await failure(agent, ["eval", "1"], { TABWIRE_SOCKET: `${path}.dead` });
  assert.equal(error.code, "no_browser");
  assert.match(error.message, /TABWIRE_SOCKET/);
  assert.ok(fs.existsSync(`${path}.dead`));
});

test("two profiles get names, which pages shows and --browser selects, here and from afar", async (t) => {
  const { user } = world;
  await user.run("name", "work");
  const work = await world.open("<title>at work</title>");
  const second = await user.startBrowser();
  const home = await second.open(world.site.page("<title>at home</title>"));
  const profile = home.tabId.split("-")[1];
  assert.match(
    (await user.cli(["name", "WORK", "--browser", profile])).stderr,
    /named "work" already.*frees the name\n/,
  );
  await user.run("name", "家", "--browser", profile);
  const listing = await user.run("pages");
  assert.ok(listing.includes(`${work.tabId} [work] `) && listing.includes(`${home.tabId} [家] `), listing);

  const server = await startServe(user);
  t.after(() => server.stop());
  const agent = agentWith(t, { TABWIRE_REMOTE: server.url, TABWIRE_TOKEN: server.token });
  const check = async (who) => {
    assert.equal((await who.json("eval", "document.title", "--browser", "Work")).value, "at work");
    const { pages } = await who.json("pages", "--browser", "家");
    assert.deepEqual([...new Set(pages.map(({ profileName }) => profileName))], ["家"]);
    const mcp = await who.mcp("--browser", "家");
    assert.match(await mcp.text("debug_web", { action: "eval", code: "document.title" }), /at home/);
    assert.match(await mcp.text("debug_web", { action: "eval", code: "1", pageId: work.tabId }), /^page_not_found/);
    assert.match((await failure(who, ["eval", "1", "--browser", "play"])).message, /"play"; connected: .*work/);
  };
  await Promise.all([user, agent].map(check));

  const follower = spawn(agent.binary, ["logs", "-f", "--browser", "work"], { env: agent.env });
  t.after(() => follower.kill());
  const exited = once(follower, "exit");
  await once(follower.stderr, "data");
  await user.run("token", "--rotate");
  assert.deepEqual(await exited, [1, null], "a follow does not wait for an old token to return");

  await user.run("name", "--remove", "work");
  assert.equal((await work.info()).profileName, undefined);
});
