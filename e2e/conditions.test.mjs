// Emulation, mocks and probes that a call brings along in `with`.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { CONDITIONS, fetched, PHONE_READY, recordingPage } from "./fixtures/altered.mjs";
import { CART, placeIn } from "./fixtures/probes.mjs";
import { inFirefox, needsDebugger, until, useWorld } from "./harness/index.mjs";

const world = useWorld();
const FAILING = { mocks: [{ match: "/api/cart", status: 500, body: "down" }] };
const BUY = [{ action: "click", name: "Buy" }];

function shop() {
  world.site.file("/api/cart", "text/plain", "real");
  world.site.file("/js/cart.js", "text/javascript", CART);
  return world.open(`${PHONE_READY}<script src=/js/cart.js></script><p id=out></p><button id=buy>Buy</button>
    <script>buy.onclick = async () => { total([{ price: 60 }]); out.textContent = await ${fetched("/api/cart")} }</script>`);
}

async function assertUnaltered(tab) {
  const { altered, ended } = await tab.call("logs");
  assert.deepEqual([altered, ended], [undefined, undefined]);
  assert.equal(await tab.outside(fetched("/api/cart")), "200 real");
}

test("a call whose conditions cannot be had does nothing", async () => {
  const tab = await shop();
  for (const [conditions, cause] of [
    [{ emulate: { device: "Teapot" } }, /Teapot/],
    [{ mocks: [{ status: 500 }] }, /needs match/],
    [{ mocks: [{ match: "/api", reset: true }] }, /takes no pageId/],
    [{ mocks: [{ match: "/api", file: "cart.json" }] }, /file path/],
    [{ probes: [{ at: "cart.js:2" }] }, /both at and log/],
    [{ mock: { match: "/api" } }, /unknown field "mock"/],
  ]) {
    assert.match((await tab.fails("invalid_input", "act", { steps: BUY, with: conditions })).message, cause);
  }
  await tab.fails("invalid_input", "navigate", { action: "close", with: FAILING });
  const halfWrong = { ...FAILING, probes: [{ at: "cart.js:2", log: "sum +" }] };
  const refused = await tab.fails(inFirefox ? "unsupported" : "invalid_input", "act", { steps: BUY, with: halfWrong });
  assert.match(refused.message, /^with could not be set up, so nothing was done/);
  assert.equal(await tab.outside("out.textContent"), "");
  await assertUnaltered(tab);
  assert.equal(await tab.eval("1", { with: { emulate: {}, mocks: [] } }), 1);
});

test("blanks in place of conditions are none", async () => {
  const tab = await shop();
  const agent = await world.user.mcp();
  const filled = { emulate: { device: "", reducedMotion: false }, mocks: [{ match: "", status: 0 }], probes: [{}] };
  for (const blank of ["", filled]) {
    const text = await agent.text("debug_web", { action: "eval", pageId: tab.tabId, code: "6 * 7", with: blank });
    assert.match(text, /^\S+ \S+\n<page-text>\n42/);
  }
});

describe("a call's conditions", needsDebugger, () => {
  test("hold for its steps, say how they fared, and end with it", async () => {
    const tab = await shop();
    const conditions = {
      mocks: [...FAILING.mocks, { match: "/api/crat", abort: true }],
      probes: [
        { at: placeIn("js/cart.js", CART, "sum +="), log: "item.price" },
        { at: "js/other.js:1", log: "1" },
      ],
    };
    const { during, logs, altered } = await tab.call("act", { steps: BUY, with: conditions });
    assert.equal(await tab.outside("out.textContent"), "500 down");
    assert.equal(logs.find(({ kind }) => kind === "probe").text, "60");
    assert.match(during.join("\n"), /cart: 1 hit\n.*crat: 0 hits\n.*\n.*cart.js:\d+: 1 hit\n.*other.js:1: not bound/);
    assert.equal(altered, undefined);
    await assertUnaltered(tab);
    const again = await tab.call("act", { steps: BUY });
    assert.deepEqual([again.logs, await tab.outside("out.textContent")], [[], "200 real"]);
  });

  test("hold for a load from its first request and its first script", async () => {
    const tab = await shop();
    const { url, headers } = recordingPage(world.site, "/recording");
    await tab.call("navigate", { action: "goto", url, with: { emulate: { device: "pixel 9", locale: "fr-FR" } } });
    assert.match(headers[0]["user-agent"], /Android/);
    assert.deepEqual(await tab.outside("[first.language, first.touch]"), ["fr-FR", true]);
    await assertUnaltered(tab);
  });

  test("cover what is in force, which then holds again", async () => {
    const tab = await shop();
    await tab.call("emulate", { viewport: { width: 700, height: 500 }, colorScheme: "dark", locale: "de-DE" });
    const { altered } = await tab.call("mock", { match: "/api/cart", body: "standing" });
    const before = await tab.outside(CONDITIONS);
    const conditions = { ...FAILING, emulate: { device: "iPhone 16", colorScheme: "system" } };
    const reply = await tab.call("eval", { code: `[${CONDITIONS}, await ${fetched("/api/cart")}]`, with: conditions });
    const [{ width, dark, language }, answer] = reply.value;
    assert.deepEqual([width, dark, language, answer], [393, false, "de-DE", "500 down"]);
    assert.deepEqual([reply.altered, reply.ended], [altered, undefined]);
    assert.deepEqual(await tab.eval(CONDITIONS), before);
    assert.equal(await tab.outside(fetched("/api/cart")), "200 standing");
  });

  test("are each call's own, when several come at once", async () => {
    const tab = await shop();
    const widths = [320, 480, 640, 700];
    const code = `await ${fetched("/api/cart")}, innerWidth`;
    const seen = widths.map((width) => tab.eval(code, { with: { emulate: { viewport: { width, height: 400 } } } }));
    assert.deepEqual(await Promise.all(seen), widths);
  });

  test("end when the call fails, and its error tells of them", async () => {
    const tab = await shop();
    const steps = [...BUY, { action: "wait", text: "Thank you", timeoutMs: 50 }];
    const { details } = await tab.fails("timeout", "act", { steps, with: FAILING });
    assert.match(details.during[0], /1 hit$/);
    await assertUnaltered(tab);
  });

  test("outlast a long call, and end with an agent that is killed", async () => {
    const tab = await shop();
    const late = `await new Promise((done) => setTimeout(done, 5500)), await ${fetched("/api/cart")}`;
    assert.equal(await tab.eval(late, { with: FAILING }), "500 down");

    const agent = await world.user.mcp();
    const input = { pageId: tab.tabId, steps: [{ action: "wait", timeoutMs: 60_000 }], with: FAILING };
    agent.text("act", input).catch(() => {});
    await until("the mock is in force", async () => (await tab.outside(fetched("/api/cart"))) === "500 down");
    process.kill(agent.transport.pid, "SIGKILL");
    await until("the mock has ended", async () => (await tab.outside(fetched("/api/cart"))) === "200 real");
  });

  test("tell their own call if they end before it", async () => {
    const tab = await shop();
    const asked = world.site.hold("/go-on");
    const conditions = { ...FAILING, emulate: { colorScheme: "dark", locale: "de-DE" } };
    const reply = tab.call("eval", { code: `await fetch("/go-on"), 1`, with: conditions });
    const response = await asked;
    await tab.call("mock", { reset: true });
    await tab.call("emulate", { locale: "fr-FR" });
    response.end();
    const { during, altered } = await reply;
    assert.deepEqual(during.slice(0, 2), [
      "mock 1 ended: another client ended it",
      "locale ended: another call replaced it",
    ]);
    assert.deepEqual(altered, ["locale fr-FR"]);
  });

  test("leave a probe that was set meanwhile, though it equals their own", async () => {
    const tab = await shop();
    const asked = world.site.hold("/go-on");
    const probe = { at: placeIn("js/cart.js", CART, "sum +="), log: "sum" };
    const reply = tab.call("eval", {
      code: `await fetch("/go-on"), 1`,
      with: { probes: [{ ...probe, errors: true }] },
    });
    const response = await asked;
    await tab.call("probe", probe);
    response.end();
    assert.match((await reply).during.join(), /^probe 1 errors: 0 hits,probe 2 js/);
    assert.equal((await tab.call("act", { steps: BUY })).logs[0].kind, "probe");
  });

  test("count the hits of a mock that is used up, and tell of a delay that is cut short", async () => {
    const tab = await shop();
    const mocks = [
      { match: "/api/cart", status: 500, times: 1 },
      { match: "/api/slow", delayMs: 60_000 },
    ];
    const code = `fetch("/api/slow"); for (const n of [1, 2]) await fetch("/api/cart")`;
    const { during, ended } = await tab.call("eval", { code, with: { mocks } });
    assert.match(during.join("\n"), /cart: 1 hit\n.*slow: 1 hit, whose delay ended with the call/);
    assert.equal(ended, undefined);
  });

  test("leave no dialog whose answer would reach the real server", async () => {
    const tab = await shop();
    await tab.outside(`{ const go = buy.onclick; buy.onclick = () => confirm("Sure?") && go() } 0`);
    const { during, dialog, notes } = await tab.call("act", { steps: BUY, with: FAILING });
    assert.match(`${during.at(-1)} ${notes}`, /^a dialog was dismissed.*dismissed confirm: Sure\?/);
    assert.deepEqual([dialog, await tab.outside("out.textContent")], [undefined, ""]);

    const code = `alert("Sending"), out.textContent = await ${fetched("/api/cart")}`;
    assert.match((await tab.fails("dialog_open", "eval", { code, with: FAILING })).hint, /^It is closed now/);
    await until("the code has gone on", () => tab.outside("out.textContent"));
    assert.equal(await tab.outside("out.textContent"), "500 down");

    const accept = { action: "dialog", accept: true };
    await tab.outside(`out.textContent = ""`);
    await tab.call("act", { steps: [...BUY, accept], with: FAILING });
    assert.equal(await tab.outside("out.textContent"), "500 down");
  });

  test("say that they do not outlast a dialog, if they mock nothing", async () => {
    const tab = await shop();
    await tab.outside(`buy.onclick = () => confirm("Sure?"), 0`);
    const dark = { emulate: { colorScheme: "dark" } };
    assert.match((await tab.call("act", { steps: BUY, with: dark })).during.at(-1), /will run without these/);
    const steps = [{ action: "dialog", accept: false }];
    assert.match((await tab.fails("dialog_open", "act", { steps, with: dark })).hint, /^Dismiss it/);
    await tab.call("act", { steps });
  });

  for (const hidden of [false, true]) {
    test(`reach a ${hidden ? "hidden" : "shown"} page's listeners before the call, and are undone there after it`, async () => {
      const tab =
        await world.open(`${PHONE_READY}<style>p { transition: color 0.2s; color: black }</style><p id=out></p>
        <script>(onresize = () => (out.textContent = innerWidth))();
        matchMedia("(prefers-color-scheme: dark)").onchange = ({ matches }) => (out.style.color = matches ? "white" : "")</script>`);
      if (hidden) await world.open("");
      const code = "[out.textContent, getComputedStyle(out).color, document.hidden]";
      const before = await tab.eval(code);
      const seen = await tab.eval(code, { with: { emulate: { device: "iPhone 16", colorScheme: "dark" } } });
      assert.deepEqual(seen, ["393", "rgb(255, 255, 255)", hidden]);
      assert.deepEqual(await tab.outside(code), before);
    });
  }

  test("hold for an app that starts after its load", async () => {
    world.site.file("/api/cart", "text/plain", "real");
    world.site.route("/app.js", (_, response) => {
      const code = `out.textContent = await ${fetched("/api/cart")}`;
      setTimeout(() => response.writeHead(200, { "content-type": "text/javascript" }).end(code), 400);
    });
    const tab = await world.open(
      `<p id=out></p><a href=?again>Again</a><script>onload = () => import("/app.js")</script>`,
    );
    for (const [operation, input] of [
      ["navigate", { action: "reload" }],
      ["act", { steps: [{ action: "click", name: "Again" }] }],
    ]) {
      const { logs } = await tab.call(operation, { ...input, with: FAILING });
      assert.equal(await tab.outside("out.textContent"), "500 down");
      assert.match(logs[0].text, /failed: 500/);
    }
  });

  test("end with a host that is killed", async () => {
    const tab = await shop();
    const { pid } = await world.host.call("status");
    tab.call("act", { steps: [{ action: "wait", timeoutMs: 60_000 }], with: FAILING }).catch(() => {});
    await until("the mock is in force", async () => (await tab.call("logs")).altered);
    process.kill(pid, "SIGKILL");
    await world.host.connected(pid);
    await assertUnaltered(tab);
  });

  test("go into a repro of the steps", async () => {
    const tab = await shop();
    await tab.call("act", { steps: BUY, with: FAILING });
    const { mocks } = await world.user.json("repro", "show", "--page", tab.tabId);
    assert.deepEqual(mocks, FAILING.mocks);
  });

  test("take a mock's file, but not on a server without those tools", async () => {
    const tab = await shop();
    fs.writeFileSync(join(world.user.project, "cart.txt"), "from a file");
    const input = { pageId: tab.tabId, steps: BUY, with: { mocks: [{ match: "/api/cart", file: "cart.txt" }] } };
    const refused = await (await world.user.mcp("--tools", "act")).text("act", input);
    assert.match(refused, /not_allowed.*does not take with/);
    assert.equal(await tab.outside("out.textContent"), "");
    const text = await (await world.user.mcp()).text("act", input);
    assert.match(text, /^For this call only: mock \d \/api\/cart: 1 hit/m);
    assert.equal(await tab.outside("out.textContent"), "200 from a file");
  });
});
