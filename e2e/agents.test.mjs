// Real coding agents, with a script in the place of their model. What counts is what that model receives.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { Agent, agentNames } from "./harness/agents.mjs";
import { useWorld } from "./harness/index.mjs";

const world = useWorld();
const inProject = (name) => join(world.user.project, name);
const git = (...args) =>
  execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.test", ...args], {
    cwd: world.user.project,
    env: world.user.env,
  });

const BUG = "  total.textContent = 'Total: ' + cart.itemz.length;";
const CART = `const cart = { items: ["tea"] };\ncheckout.onclick = () => {\n${BUG}\n};\n`;

before(() => git("init", "-q"));

async function connect(name, ...flags) {
  const agent = await Agent.start(name, world.user);
  await world.user.run("connect", name, ...flags, ...(name === "opencode" ? [] : ["--unattended"]));
  return agent;
}

function openShop() {
  fs.writeFileSync(inProject("cart.js"), CART);
  world.site.route("/cart.js", (_, response) =>
    response.writeHead(200, { "cache-control": "no-store" }).end(fs.readFileSync(inProject("cart.js"))),
  );
  return world.open(`<button id=checkout>Check out</button><p id=total></p><script src=/cart.js></script>`);
}

/** Reads the skill as each agent offers it. */
const readSkill = {
  codex: (model) => model.shell(`cat ${join(world.user.dir, ".codex/skills/tabwire/SKILL.md")}`),
  gemini: (model) => model.call("activate_skill", { name: "tabwire" }),
  opencode: (model) => model.call("skill", { name: "tabwire" }),
};
// Codex lists a skill's file, and leaves out its description.
const offersSkill = (model) => /tabwire\/SKILL\.md/.test(JSON.stringify(model.request));

for (const name of agentNames) {
  test(`${name} finds an error, fixes it and sees it gone, and gets long replies whole`, async () => {
    const tab = await openShop();
    const agent = await connect(name);
    await agent.run("The checkout button does nothing.", async (model) => {
      assert.ok(offersSkill(model));
      assert.match(await readSkill[name](model), /From a symptom to a proven fix/);

      // With the fillers that models add.
      const click = { action: "click", role: "button", name: "Check out", text: "", options: [], checked: false };
      assert.match(await model.tool("act", { steps: [click] }), /TypeError.*cart\.js:3:/s);
      assert.match(await model.tool("debug_web", { action: "logs", level: "error", code: "" }), /cart\.js:3:/);
      assert.match(await model.tool("debug_web", { action: "eval", code: "cart", limit: 100 }), /"items":\["tea"\]/);
      assert.match(await model.tool("network", { id: 0, match: "cart.js" }), /200.*cart\.js/);
      assert.match(await model.tool("snapshot", { mach: "" }), /unknown field \\?"mach|additional properties/);

      await model.edit("cart.js", BUG, BUG.replace("itemz", "items"));
      assert.match(await model.tool("navigate", { action: "reload" }), /Loaded in .*status 200/);
      const checked = await model.tool("act", { steps: [click, { action: "wait", text: "Total: 1" }] });
      assert.match(checked, /Total: 1/);
      assert.doesNotMatch(checked, /error/i);
      assert.equal(await tab.eval("total.textContent"), "Total: 1");

      const fill =
        "for (let i = 0; i < 600; i++) total.after(('第' + i + '行').padEnd(40, '文'), document.createElement('hr'))";
      const value = await model.tool("debug_web", { action: "eval", code: `${fill}; '中'.repeat(30000)` });
      assert.match(value, /中{5000}…\n<\/page-text>\nThe value is cut/);
      const lines = await model.tool("debug_web", { action: "eval", code: "'1\\n'.repeat(9000)" });
      assert.match(lines, /<\/page-text>\nThe value is cut/);
      const rows = [];
      for (let cursor = ""; cursor !== undefined; ) {
        const text = await model.tool("snapshot", { cursor });
        rows.push(...Array.from(text.matchAll(/第(\d+)行/g), ([, row]) => Number(row)));
        cursor = text.match(/cursor=([\w-]+)/)?.[1];
      }
      assert.deepEqual(rows.reverse(), [...Array(600).keys()]);
    });
  });
}

test("OpenCode waits past its time limit for a call that sends progress, and finds a project's skill", async () => {
  await world.open("");
  fs.rmSync(join(world.user.dir, ".config/opencode/skills"), { recursive: true, force: true });
  const agent = await connect("opencode", "--project");
  const settings = JSON.parse(fs.readFileSync(inProject("opencode.json")));
  settings.mcp.tabwire.timeout = 8000;
  fs.writeFileSync(inProject("opencode.json"), JSON.stringify(settings));
  await agent.run("Wait for it.", async (model) => {
    assert.ok(offersSkill(model));
    assert.match(await model.tool("debug_web", { action: "logs", match: "never", waitMs: 10_000 }), /No entries/);
  });
});

test("in Codex's sandbox, nmhost names what keeps it from the browser, and reads the journal", async () => {
  await openShop();
  await world.user.run("journal", "init");
  const writer = await world.user.mcp();
  await writer.text("log_intent", { task: "Count the cart", affected_files: ["cart.js"] });
  git("add", "cart.js");
  git("commit", "-qm", "Add the cart");
  const nmhost = world.user.binary;
  const agent = await connect("codex");
  await agent.run("Why is this line here?", async (model) => {
    for (const command of ["pages", "eval 1", "status", "doctor"]) {
      assert.match(await model.shell(`${nmhost} ${command}`), /socket is there, but this process may not.*MCP tools/s);
    }
    assert.match(await model.shell(`touch ${world.user.home}/x`), /Read-only/);
    await writer.text("log_intent", { task: "Only in the log so far" });
    assert.match(await model.shell(`${nmhost} why cart.js:3`), /Add the cart/);
    assert.match(await model.shell(`${nmhost} journal list`), /Only in the log so far/);
    await writer.close();
    assert.match(await model.shell(`${nmhost} why cart.js:3`), /Count the cart/);
  });
});
