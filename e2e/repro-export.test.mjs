// Exported repros, run by the real @playwright/test.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { BUGS, WALKS } from "./fixtures/exports.mjs";
import { findChromium } from "./harness/browser.mjs";
import { root, Site, User } from "./harness/index.mjs";

const user = new User();
const sites = {};
const inProject = (path) => join(user.project, path);
/** Playwright's results, by project and then by repro. */
const results = { bug: {}, fix: {} };

async function serve(bug) {
  const site = await Site.start();
  const start = `<!doctype html><script>bug = ${bug}; note = (text) => console.info("note:" + text)</script>`;
  for (const [name, { html }] of Object.entries({ ...BUGS, ...WALKS })) {
    site.file(`/${name}`, "text/html; charset=utf-8", start + html);
  }
  site.route("/slow", (_, response) => setTimeout(() => response.end("slow"), 300));
  site.route("/orders/12", (_, response) => setTimeout(() => response.writeHead(bug ? 500 : 200).end(), 1000));
  site.route("/stream", (_, response) => response.writeHead(200, { "content-type": "text/event-stream" }).write("\n"));
  return site;
}

function writeRepro(name, repro) {
  const file = `repros/${name}.json`;
  fs.writeFileSync(inProject(file), JSON.stringify({ version: 1, url: `http://localhost:1/${name}`, ...repro }));
  return file;
}

function node(...args) {
  const env = { ...user.env, REPRO_SECRET_1: "hunter2" };
  return new Promise((resolve) => {
    execFile(process.execPath, args, { cwd: user.project, env, maxBuffer: 1 << 26 }, (error, stdout, stderr) =>
      resolve({ error, stdout, stderr }),
    );
  });
}

before(async () => {
  Object.assign(sites, { bug: await serve(true), fix: await serve(false) });
  fs.mkdirSync(inProject("repros"));
  fs.writeFileSync(inProject("repros/cart.txt"), "milk");
  fs.symlinkSync(join(root, "node_modules"), inProject("node_modules"));
  // The bugs are met at the repro's own origin, and the fixes at a baseURL.
  for (const [index, [name, { repro }]] of Object.entries(BUGS).entries()) {
    const file = writeRepro(name, { url: sites.bug.url(`/${name}`), ...repro });
    await user.run("repro", "export", file, "--output", `tests/bugs/${name}.spec.${index % 2 ? "js" : "ts"}`);
  }
  for (const [name, { steps, repro }] of Object.entries(WALKS)) {
    const file = writeRepro(name, { steps: steps.map(([step]) => step), symptoms: ["never again"], ...repro });
    const output = `tests/walks/${name}.spec.ts`;
    await user.run("repro", "export", file, "--output", output);
    // The page's notes come back as the test's output.
    const listen = `test.beforeEach(({ page }) => { page.on("console", (line) => console.log(JSON.stringify(line.text()))) });`;
    fs.appendFileSync(inProject(output), listen);
  }
  const config = {
    workers: 1,
    use: { launchOptions: { executablePath: findChromium() } },
    projects: [
      { name: "bug", testDir: "tests/bugs" },
      { name: "fix", testDir: "tests", use: { baseURL: sites.fix.url("") } },
    ],
  };
  fs.writeFileSync(inProject("playwright.config.mjs"), `export default ${JSON.stringify(config)}`);
  const { stdout, stderr } = await node("node_modules/@playwright/test/cli.js", "test", "--reporter=json");
  assert.ok(stdout.startsWith("{"), stdout + stderr);
  const report = JSON.parse(stdout);
  assert.deepEqual(report.errors, []);
  for (const { title, tests } of report.suites.flatMap(({ specs }) => specs)) {
    for (const each of tests) results[each.projectName][title.split(" ")[0]] = each.results[0];
  }
});

after(async () => {
  for (const site of Object.values(sites)) site.stop();
  await user.stop();
});

function assertPassed({ status, errors }) {
  assert.equal(status, "passed", errors.map(({ message }) => message).join("\n"));
}

for (const [name, { fails }] of Object.entries(BUGS)) {
  test(`the test of "${name}" fails on the bug and passes on the fix`, () => {
    assert.equal(results.bug[name].status, "failed");
    assert.match(results.bug[name].error.message, fails);
    assertPassed(results.fix[name]);
  });
}

for (const [name, { steps }] of Object.entries(WALKS)) {
  test(`the page sees each step of "${name}"`, () => {
    assertPassed(results.fix[name]);
    const lines = results.fix[name].stdout.map(({ text }) => JSON.parse(text));
    assert.deepEqual(
      lines.filter((line) => line.startsWith("note:")).map((line) => line.slice("note:".length)),
      steps.flatMap(([, ...notes]) => notes),
    );
  });
}

test("the tests are strict TypeScript, and have no sleep", async () => {
  const files = fs.readdirSync(inProject("tests"), { recursive: true }).filter((name) => name.includes(".spec."));
  for (const name of files) {
    assert.doesNotMatch(fs.readFileSync(inProject(`tests/${name}`), "utf8"), /waitForTimeout|setTimeout|hunter2/);
  }
  const compilerOptions = {
    ...{ strict: true, noUnusedLocals: true, noUncheckedIndexedAccess: true, noEmit: true, skipLibCheck: true },
    ...{ target: "es2022", module: "preserve", types: ["node"] },
  };
  fs.writeFileSync(inProject("tsconfig.json"), JSON.stringify({ compilerOptions, include: ["tests"] }));
  const { error, stdout } = await node("node_modules/.bin/tsc");
  assert.equal(error, null, stdout);
});

test("what would make no test is refused, and nothing is written", async () => {
  const symptoms = ["no price"];
  for (const [repro, output, reason] of [
    [{}, "a.spec.ts", /would pass with the bug/],
    [{ symptoms, ignore: ["price"], expect: [{ action: "wait", timeoutMs: 5 }] }, "a.spec.ts", /would pass/],
    [{ symptoms, gaps: ["a file was chosen"] }, "a.spec.ts", /has gaps/],
    [{ symptoms }, "a.py", /\.spec\.ts or \.spec\.js/],
    [{ symptoms, steps: [{ action: "press", key: "Entr" }] }, "a.spec.ts", /step 1 .* no key "Entr"/],
    [{ symptoms, steps: [{ action: "click", role: "clickable" }] }, "a.spec.ts", /a name or a selector/],
  ]) {
    const { code, stderr } = await user.cli(["repro", "export", writeRepro("refused", repro), "--output", output]);
    assert.deepEqual([code, fs.existsSync(inProject(output))], [1, false]);
    assert.match(stderr, reason);
  }
});

test("an agent exports into the project, and replaces no file of the user's", async () => {
  const client = await user.mcp();
  const exportTo = (output) => client.text("repro", { action: "export", file: "repros/total.json", output });
  assert.match(await exportTo("more/total.spec.js"), /^Wrote .*more\/total\.spec\.js/);
  assert.match(fs.readFileSync(inProject("more/total.spec.js"), "utf8"), /page\.getByRole\("button", \{ name: "Pay"/);
  fs.writeFileSync(inProject("mine.spec.ts"), "mine");
  await exportTo("mine.spec.ts");
  await exportTo("../outside.spec.ts");
  assert.equal(fs.readFileSync(inProject("mine.spec.ts"), "utf8"), "mine");
  assert.ok(!fs.existsSync(inProject("../outside.spec.ts")));
  assert.match(await exportTo(), /export needs output/);
});
