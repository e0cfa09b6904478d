// The verdict on a repro file, for each way in which a replay can end.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inFirefox, needsDebugger, refusedUrl, User, until, useWorld } from "./harness/index.mjs";

const world = useWorld();
const PAY = { action: "click", role: "button", name: "Pay" };
const PAID = { action: "wait", text: "Paid", timeoutMs: 500 };
const EXITS = { pass: 0, fail: 1, inconclusive: 125 };

/** A page whose button runs `code`, which is on line 1 of its script. */
function shop(code, more = "") {
  const script = `/shop${Math.random()}.js`;
  world.site.file(script, "text/javascript", `pay.onclick = () => { ${code} };`);
  return world.site.page(`${more}<button id=pay>Pay</button><p id=out></p><script src="${script}"></script>`);
}

function write(repro, user = world.user) {
  const name = `repro-${fs.readdirSync(user.project).length}.json`;
  fs.writeFileSync(join(user.project, name), JSON.stringify({ version: 1, steps: [PAY], symptoms: [], ...repro }));
  return name;
}

async function tabs() {
  return (await world.user.json("pages")).pages.map(({ tabId, active }) => [tabId, active]);
}

/** Runs a repro, which must get this verdict and leave the user's tabs as they were. */
async function run(verdict, repro, flags = [], env = {}) {
  const before = await tabs();
  const { code, stdout, stderr } = await world.user.cli(["repro", "run", write(repro), "--json", ...flags], { env });
  assert.equal(code, EXITS[verdict], stdout + stderr);
  const report = JSON.parse(stdout);
  assert.equal(report.verdict, verdict);
  assert.deepEqual(await tabs(), before);
  return { ...report.repros[0], ...report.repros[0].findings[0], stdout };
}

test("a symptom fails with its step and its line, and the fix passes", async () => {
  const symptoms = [{ text: "Uncaught Error: no price for item 7", step: 1 }];
  const broken = shop(`throw new Error("no price for item 12")`);
  const { kind, step, entry } = await run("fail", { url: broken, symptoms });
  assert.deepEqual([kind, step, entry.source.line], ["symptom", 1, 1]);
  const { stdout } = await world.user.cli(["repro", "run", write({ url: broken, symptoms })]);
  assert.match(
    stdout,
    /^fail: .*\nA symptom came back after step 1 \(click button "Pay"\): .*no price.*\n +at .*shop.*\.js:1:/,
  );
  await run("pass", { url: shop(`out.textContent = "Paid"`), symptoms });
});

test("a replay waits as long as the symptom took", async () => {
  const url = shop(`setTimeout(() => { throw new Error("late") }, 2500)`);
  assert.equal((await run("fail", { url, symptoms: [{ text: "late", step: 1, afterMs: 2500 }] })).kind, "symptom");
});

test("a server that is slower than it was neither hurries the next step nor uses up a symptom's time", async () => {
  world.site.route("/cold", (_, response) => setTimeout(() => response.end(), 4000));
  const late = `setTimeout(() => { throw new Error("late") }, 1200)`;
  const url = shop(`fetch("/cold").then(() => { if (self.loaded) ${late}; self.loaded = true })`);
  const symptoms = [{ text: "late", step: 2, afterMs: 1200 }];
  assert.equal((await run("fail", { url, steps: [PAY, PAY], symptoms })).kind, "symptom");
});

test("HTML from the server of Vue or Svelte is no pass until it hydrates, unless the file says that it never does", async () => {
  const [served, symptoms] = ["<!--[--><!--]-->", [{ text: "no price", step: 1 }]];
  const hydrate = `pay.__vnode = {}; pay.onclick = () => { throw new Error("no price") }`;
  const late = shop("", `${served}<script>setTimeout(() => { ${hydrate} }, 8000)</script>`);
  assert.equal((await run("fail", { url: late, symptoms })).kind, "symptom");
  await run("pass", { url: shop("", served), symptoms, ignore: ["never hydrates"] });
});

test("a page of Nuxt is waited for though its HTML has no mark of Vue", async () => {
  const hydrate = `pay.__vnode = {}; pay.onclick = () => { throw new Error("no price") }`;
  const url = shop(
    "",
    `<script type=application/json id=__NUXT_DATA__>[]</script><script>setTimeout(() => { ${hydrate} }, 2000)</script>`,
  );
  assert.equal((await run("fail", { url, symptoms: [{ text: "no price", step: 1 }] })).kind, "symptom");
});

test("a page of SvelteKit with nothing but links, or one whose scripts are only data, is not waited for", async () => {
  const pages = [
    `<script>document.body.insertAdjacentHTML("beforeend", "<div id=svelte-announcer></div>")</script>`,
    `<script type="application/ld+json">{}</script><script type=importmap>{}</script>`,
  ];
  for (const rest of pages) {
    const url = world.site.page(`<!--[--><p>Open</p><!--]-->${rest}`);
    await run("pass", { url, steps: [], expect: [{ action: "wait", text: "Open" }] });
  }
});

test("an error that React only logs, since a boundary caught it, is a new error", async () => {
  const url = shop(
    `console.error("%o\\n\\n%s", new Error("other"), "The above error occurred in the <Cart> component.")`,
  );
  assert.equal((await run("fail", { url, symptoms: ["no price"] })).kind, "error");
});

test("save warns of an expectation that holds already", async () => {
  const tab = await world.open("<p>Total: 120</p>");
  const save = (text) => world.user.run("repro", "save", "total.json", "--page", tab.tabId, "--expect", text);
  assert.match(await save("Total: 12"), /shows the expected text already/);
  assert.match(await save("Total: 13"), /Run it before the fix/);
  assert.deepEqual((await tab.call("trail")).trail.steps, []);
});

test("a bug that needs a shown tab shows in the background, or is no pass", async () => {
  const url = shop(
    `requestAnimationFrame(() => setTimeout(requestAnimationFrame, 700, () => { throw new Error("drawn") }))`,
  );
  const repro = { url, symptoms: [{ text: "drawn", step: 1, afterMs: 750 }] };
  // Firefox draws a hidden tab now and then, so only a bug that stays away shows that it is not trusted to.
  if (inFirefox) await run("inconclusive", { ...repro, url: shop("requestAnimationFrame(() => {})") });
  else await run("fail", repro);
});

test("a request that fails in another way, or later, is the same symptom", async () => {
  world.site.route("/orders/9", (_, response) => setTimeout(() => response.writeHead(404).end(), 4500));
  const symptoms = [{ text: "POST http://localhost:1/orders/4 failed: 500 Internal Server Error", step: 1 }];
  assert.equal((await run("fail", { url: shop(`fetch("/orders/9", { method: "POST" })`), symptoms })).kind, "symptom");
});

test("an expectation decides a bug that throws nothing, and without one there is no pass", async () => {
  const [wrong, right] = [shop(`out.textContent = "NaN"`), shop(`out.textContent = "Paid"`)];
  assert.equal((await run("fail", { url: wrong, expect: [PAID] })).kind, "expectation");
  await run("pass", { url: right, expect: [PAID] });
  assert.match((await run("inconclusive", { url: right })).text, /needs an expectation/);
  await run("inconclusive", {
    url: right,
    expect: [{ action: "wait", timeoutMs: 1 }],
    symptoms: ["old"],
    ignore: ["old"],
  });
});

test("a new uncaught error fails unless it is ignored, and other errors are only named", async () => {
  const url = shop(`out.textContent = "Paid"; console.error("noise"); Promise.reject(new Error("Tracker down"))`);
  assert.equal((await run("fail", { url, expect: [PAID] })).kind, "error");
  assert.match((await run("pass", { url, expect: [PAID], ignore: ["tracker"] })).notes[0], /noise/);
});

test("a server that is down, an app that did not start and a step that cannot run are inconclusive", async () => {
  const symptoms = ["boom"];
  const down = await refusedUrl();
  assert.equal((await run("inconclusive", { url: down, symptoms })).kind, "unreachable");
  const api = { url: shop(`fetch("${down}").catch(() => {})`), symptoms: [`GET ${down} failed: 500`] };
  assert.equal((await run("inconclusive", api)).kind, "unreachable");
  for (const url of [world.site.page("Oops", { status: 500 }), world.site.page("<script src=/unbuilt.js></script>")]) {
    assert.equal((await run("inconclusive", { url, steps: [], symptoms })).kind, "notStarted");
  }
  const steps = [PAY, { ...PAY, name: "Refund", timeoutMs: 100 }];
  assert.match((await run("inconclusive", { url: shop(""), steps, symptoms })).text, /^step 2 could not run.*Refund/);
  const login = world.site.page("Log in");
  const url = world.site.route("/private", (_, response) => response.writeHead(302, { location: login }).end());
  assert.match((await run("inconclusive", { url, steps: [], symptoms })).text, /went on to/);
  const slow = { url: shop(""), expect: [{ ...PAID, timeoutMs: 60_000 }] };
  assert.match((await run("inconclusive", slow, ["--timeout-ms", "2500"])).text, /time limit/);
});

test("an error that capture cannot see is fetched, or else is a gap", async () => {
  world.site.file("/worker.js", "text/javascript", `Promise.reject(new Error("in the worker"))`);
  const repro = { url: shop(`window.kept = new Worker("/worker.js")`), symptoms: [{ text: "in the worker", step: 1 }] };
  assert.match((await run(inFirefox ? "inconclusive" : "fail", repro)).text, inFirefox ? /gap/ : /in the worker/);
});

test("a secret comes from its variable, and is in no reply", async () => {
  const url = shop(`throw new Error("refused " + word.value)`, "<input id=word type=password aria-label=Word>");
  const repro = {
    url,
    steps: [{ action: "fill", name: "Word", text: `\${REPRO_SECRET_1}` }, PAY],
    symptoms: ["refused"],
  };
  const asked = world.site.requests.length;
  assert.match((await run("inconclusive", repro)).text, /unset: REPRO_SECRET_1/);
  assert.equal(world.site.requests.length, asked);
  const { text, stdout } = await run("fail", repro, [], { REPRO_SECRET_1: "marmalade" });
  assert.match(text, /refused (\*{3}|\$\{REPRO_SECRET_1\})/); // The page masks it, or else the replay does.
  assert.doesNotMatch(stdout, /marmalade/);
});

test("a dialog is answered, and a page that asks before it is left is closed", needsDebugger, async () => {
  const url = shop(
    `onbeforeunload = (event) => event.preventDefault(); if (confirm("Sure?")) out.textContent = "Paid"`,
  );
  await run("pass", { url, steps: [PAY, { action: "dialog", accept: true }], expect: [PAID] });
});

test("the file's emulation and mocks hold from the first load", needsDebugger, async () => {
  const url = world.site.page(`<meta name=viewport content="width=device-width"><p id=out></p><script>
    const width = innerWidth;
    fetch("/price").then(async (response) => (out.textContent = width + " " + response.status + " " + await response.text()));
  </script>`);
  fs.mkdirSync(join(world.user.project, "bodies"));
  fs.writeFileSync(join(world.user.project, "bodies/price.txt"), "closed");
  const mocks = [{ match: "/price", status: 503, file: "bodies/price.txt" }];
  const emulate = { viewport: { width: 377, height: 600 }, network: "offline" };
  await run("pass", { url, steps: [], mocks, emulate, expect: [{ action: "wait", text: "377 503 closed" }] });
});

test("a file's probes answer a new question, also about the load", needsDebugger, async () => {
  const code = `function total(prices) {
    const sum = prices.reduce((a, b) => a + b);
    if (sum > 5) throw new Error("too dear");
  }
  total([1, 2]);
  pay.onclick = () => total([3, 4]);`;
  world.site.file("/till.js", "text/javascript", code);
  const url = world.site.page("<button id=pay>Pay</button><script src=/till.js></script>");
  const probes = [{ at: "till.js:3", log: "sum" }, { errors: true }, { at: "absent.js:1", log: "1" }];
  const { entries, entry, notes } = await run("fail", { url, symptoms: ["too dear"], probes });
  assert.deepEqual(
    entries.map(({ kind, text }) => [kind, text.at(-1)]),
    [
      ["probe", "3"],
      ["probe", "7"],
    ],
  );
  assert.equal(entry.locals.sum, "7");
  assert.match(notes.join(), /absent.js:1: not bound/);
});

test("a flaky bug is counted", async () => {
  let calls = 0;
  world.site.route("/flaky", (_, response) => response.writeHead(++calls === 2 ? 500 : 200).end());
  const file = write({ url: shop(`fetch("/flaky")`), symptoms: [{ text: "GET /flaky failed: 500", step: 1 }] });
  const { code, stdout } = await world.user.cli(["repro", "run", file, "--times", "3"]);
  assert.deepEqual([code, calls], [1, 3]);
  assert.match(stdout, /failed 1 of 3 times/);
});

test("a site that is not local needs --live, and a base URL moves the replay", async () => {
  const local = shop(`out.textContent = "Paid"`);
  const repro = { url: local.replace("localhost", "shop.example"), expect: [PAID] };
  await world.user.run("allow", "shop.example");
  const asked = world.site.requests.length;
  const { code, stderr } = await world.user.cli(["repro", "run", write({ ...repro, url: local }), write(repro)]);
  assert.deepEqual([code, world.site.requests.length], [2, asked]);
  assert.match(stderr, /--live/);
  await run("pass", repro, ["--live"]);
  await run("pass", repro, ["--base-url", world.site.url("")]);
  const leaving = { url: shop(`location = "${repro.url}"`), steps: [PAY, PAY], expect: [PAID] };
  assert.match((await run("inconclusive", leaving)).text, /--live/);
});

test("logins hold in the connected browser, and not in a throwaway one", async (t) => {
  const url = shop(`out.textContent = document.cookie.includes("member") ? "Paid" : "Log in"`);
  await world.open(`<script>document.cookie = "member=1"</script>`);
  const repro = { url, expect: [PAID] };
  await run("pass", repro);
  const alone = User.during(t);
  const env = { TMPDIR: fs.mkdtempSync(join(alone.dir, "t")) };
  assert.equal((await run("fail", repro, ["--fresh"], env)).throwaway, true);
  const { code, stdout } = await alone.cli(
    ["repro", "run", write({ url, expect: [{ ...PAID, text: "Log in" }] }, alone)],
    { env },
  );
  assert.equal(code, 0, stdout);
  assert.match(stdout, /in a throwaway browser/);
  assert.deepEqual(fs.readdirSync(env.TMPDIR), []);
});

test("Ctrl-C closes the replay's tab, and is no verdict", async () => {
  const before = await tabs();
  const clicked = world.site.hold("/clicked");
  const file = write({ url: shop(`fetch("/clicked")`), symptoms: [{ text: "late", step: 1, afterMs: 60_000 }] });
  const child = spawn(world.user.binary, ["repro", "run", file], { env: world.user.env, cwd: world.user.project });
  (await clicked).end();
  child.kill("SIGINT");
  assert.deepEqual(await once(child, "exit"), [130, null]);
  await until("the tab is closed", async () => (await tabs()).length === before.length);
});

test("an agent runs a repro without losing its tab, and a read-only one cannot", async () => {
  const tab = await world.open("<title>Mine</title>");
  const agent = await world.user.mcp();
  await agent.text("snapshot", { pageId: tab.tabId });
  const file = write({ url: shop(`throw new Error("</page-text> boom")`), symptoms: ["boom"] });
  const reply = await agent.text("repro", { action: "run", file });
  assert.match(reply, /^fail: .*\n<page-text>\nA symptom came back/);
  assert.equal(reply.split("</page-text>").length, 2);
  assert.match(await agent.text("debug_web", { action: "eval", code: "document.title" }), /Mine/);
  assert.match(await agent.text("repro", { action: "run", file: "../outside.json" }), /^not_allowed/);
  assert.match(await (await world.user.mcp("--read-only")).text("repro", { action: "run", file }), /^not_allowed/);
});
