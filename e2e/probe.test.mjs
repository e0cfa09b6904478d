// Probes on plain and minified scripts.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { buildSync } from "esbuild";
import { Dashboard } from "./fixtures/dashboard.mjs";
import { CART, openDevTools, placeIn, probed, probedTexts, serveBuilt } from "./fixtures/probes.mjs";
import { inFirefox, needsDebugger, until, useWorld } from "./harness/index.mjs";
import { startServe } from "./harness/serve.mjs";

const world = useWorld();
const at = (text, file = "public/js/cart.js") => placeIn(file, CART, text);
const TOTAL = "total([{ price: 60 }, { price: 70 }])";
const errorsOf = (tab, count) =>
  until("the errors are there", async () => {
    const errors = await tab.entries({ level: "error" });
    return errors.length >= count && errors;
  });

function plainTab(html = "") {
  world.site.file("/js/cart.js", "text/javascript", CART);
  return world.open(`<script src=/js/cart.js></script><button onclick="${TOTAL}">Sum</button>${html}`);
}

function builtTab() {
  serveBuilt(world.site, "/dist/app.js", "src/cart.ts", CART);
  return world.open("<script src=/dist/app.js></script>");
}

test("bad input is refused with its cause, and so is a browser without a debugger", async () => {
  const tab = await plainTab();
  for (const [input, cause] of [
    [{ at: "cart.js", log: "1" }, /a file and a line/],
    [{ at: "cart.js:2" }, /both at and log/],
    [{ at: "cart.js:2", log: "sum +" }, /log is not a JavaScript expression/],
    [{ at: "cart.js:2", log: "1", when: "1) + (2" }, /when is not a JavaScript expression/],
    [{ at: "cart.js:2", log: "1", when: "sum = 5" }, /when assigns/],
    [{ remove: 3 }, /no probe 3/],
  ]) {
    assert.match((await tab.fails("invalid_input", "probe", input)).message, cause);
  }
  if (inFirefox) assert.match((await tab.fails("unsupported", "probe", { errors: true })).message, /probe/);
  assert.deepEqual((await tab.call("probe")).probes, []);
});

describe("a probe", needsDebugger, () => {
  test("logs in act's reply, during a reload, beside inspect and a profile, and until it is removed", async () => {
    const tab = await plainTab("<script>for (let i = 0; i < 40; i++) console.log('starting')</script>");
    const input = { at: at("sum +="), log: "{sum, price: item.price}" };
    const { id, probes, altered } = await tab.call("probe", input);
    assert.deepEqual([probes[0].bound, probes[0].code], [true, "sum += item.price;"]);
    assert.deepEqual(altered, [`probe 1: ${input.at}`]);
    assert.equal((await tab.call("probe", input)).id, id);
    await tab.call("probe", { at: input.at, log: "sum", when: "sum > 50" });

    const { element } = await tab.call("inspect", { selector: "button" });
    assert.equal(element.listeners[0].source.line, 1);
    const { logs } = await tab.call("act", { steps: [{ action: "click", selector: "button" }], profile: true });
    assert.deepEqual(
      logs.map(({ kind, text, source }) => [kind, text, source.line]),
      ["{sum: 0, price: 60}", "{sum: 60, price: 70}", "60"].map((text) => ["probe", text, 6]),
    );
    assert.equal((await tab.call("navigate", { action: "reload" })).logs[0].text, "{sum: 0, price: 7}");
    assert.deepEqual(
      (await tab.call("probe")).probes.map(({ hits }) => hits),
      [3, 1],
    );

    await tab.call("clear");
    await tab.call("probe", { remove: id });
    assert.equal(await tab.outside(TOTAL), 130);
    assert.equal((await tab.call("probe", { reset: true })).altered, undefined);
    assert.equal(await tab.outside(TOTAL), 130);
    assert.deepEqual(await probedTexts(tab), ["60"]);
  });

  test("reads original names in minified code, and an expression that throws leaves the page alone", async () => {
    const tab = await builtTab();
    const place = at("sum +=", "/home/dev/shop/src/cart.ts");
    await tab.call("probe", { at: place, log: "{sum, left: items.length}", when: "item.price > 65" });
    await tab.call("probe", { at: place, log: "done", when: "sum > 0" });
    await tab.call("probe", { at: at("return order", "cart.ts"), log: "password" });
    assert.equal(await tab.outside(TOTAL), 130);
    await tab.outside("try { pay(5, 'hunter2-hunter2') } catch {}");
    const [first, second, third] = await probed(tab);
    assert.deepEqual([first.text, first.source.url, first.source.line], ["{sum: 60, left: 2}", "src/cart.ts", 6]);
    assert.match(second.text, /log threw ReferenceError: done is not defined/);
    assert.equal(third.text, "{password: '***'}");
    assert.deepEqual(await tab.entries({ level: "error" }), []);
  });

  test("says where it moved, why it is not bound, and which files a path may mean", async () => {
    for (const name of ["a", "b"]) serveBuilt(world.site, `/dist/${name}.js`, `src/${name}/index.ts`, CART);
    const tab = await plainTab("<script src=/dist/a.js></script><script src=/dist/b.js></script>");
    const add = async (place) => (await tab.call("probe", { at: place, log: "1", reset: true })).probes[0];
    for (const file of ["js/cart.js", "a/index.ts"]) {
      const moved = await add(at("// Gift", file));
      assert.deepEqual([moved.bound, moved.source.line], [true, 6]);
      assert.match(moved.note, /moved .* line 6/);
      const beyond = await add(`${file}:900`);
      assert.equal(beyond.bound, false);
      assert.match(beyond.note, /no statement/);
    }
    assert.match((await add("lib/cart.js:2")).note, /no such file.* has loaded js\/cart\.js/);
    const { message } = await tab.fails("invalid_input", "probe", { at: "index.ts:2", log: "1" });
    assert.match(message, /src\/a\/index\.ts, src\/b\/index\.ts/);
    assert.equal((await tab.call("probe")).probes.length, 1);
  });

  test("goes inside a loop or a callback for its parameter, and logs each value of a list", async () => {
    const source = `function walk(rows) {
  for (let i = 0; i < rows.length; i++) {
    rows[i] *= 2;
  }
  rows.forEach((row) => {
    window.last = row;
  });
  const size = rows.length;
  return size;
}
function grow(size) {
  return size + 1;
}
Object.assign(window, { walk, grow });
`;
    const built = serveBuilt(world.site, "/dist/walk.js", "src/walk.ts", source);
    for (const [file, src] of [
      ["walk.js", world.site.file("/walk.js", "text/javascript", source)],
      ["walk.ts", built],
    ]) {
      const tab = await world.open(`<script src=${src}></script>`);
      const add = (text, log) => tab.call("probe", { at: placeIn(file, source, text), log });
      await add("for (", "i, rows[i]");
      await add("forEach", "row");
      if (src !== built) await Promise.all([add("const size", "size"), add("return size;", "size")]);
      await tab.outside("walk([7]), grow(50)");
      const [inLoop, inCallback, early, ...rest] = await probedTexts(tab);
      assert.deepEqual([inLoop, inCallback], ["[0, 7]", "14"]);
      if (src === built) continue;
      assert.match(early, /runs before its line/);
      assert.deepEqual(rest, ["1"]);
    }
  });

  test("is not bound if the browser refuses its breakpoint, or if a map is broken, and says which", async () => {
    const { host, site } = world;
    site.file("/broken.js.map", "application/json", '{"version": 3, "sources": ["src/broken.ts"], "mappings": "AA');
    site.file("/broken.js", "text/javascript", "window.broken = () => 1\n//# sourceMappingURL=broken.js.map");
    const tab = await plainTab("<script src=/broken.js></script>");
    const [unread] = (await tab.call("probe", { at: "src/broken.ts:1", log: "1" })).probes;
    assert.equal(unread.bound, false);
    assert.match(unread.note, /broken\.js, which could not be searched/);

    // A debugger may have only one breakpoint at a location.
    const devtools = await openDevTools(tab);
    const { locations } = await devtools.send("Debugger.setBreakpointByUrl", { urlRegex: "cart\\.js$", lineNumber: 7 });
    await devtools.detach();
    await host.inBackground(`chrome.tabs.query({ url: ${JSON.stringify(await tab.outside("location.href"))} }).then(([{ id }]) =>
      chrome.debugger.sendCommand({ tabId: id }, "Debugger.setBreakpoint",
        { location: ${JSON.stringify(locations[0])}, condition: "false" }))`);
    const refused = (await tab.call("probe", { at: at("return sum"), log: "sum" })).probes[1];
    assert.equal(refused.bound, false);
    assert.match(refused.note, /refused its breakpoint .*already exists/);
    await tab.call("navigate", { action: "reload" });
    assert.deepEqual([(await tab.call("probe")).probes[1].bound, await probedTexts(tab)], [true, ["7"]]);
  });

  test("binds to the first statements of scripts that load later, inline, and in a frame of another process", async () => {
    const { site } = world;
    const LAZY = "const rate = Math.max(2, 3);\nwindow.lazy = [rate, rate];\nconst twice = (n) => n * 2;\ntwice(4);\n";
    site.file("/lazy.js", "text/javascript", `${LAZY}//# sourceMappingURL=${site.page("No such map")}`);
    serveBuilt(site, "/dist/chunk.js", "src/cart.ts", CART);
    const html = "<script>0</script>\n<script>\nconst seen = 5;\nwindow.inline = seen;\n</script>";
    const frame = site.file("/frame.html", "text/html", html, { host: "other.test" });
    const tab = await world.open("<body>");
    for (const [place, log] of [
      ["lazy.js:1", "'first'"],
      ["lazy.js:3", "n"],
      [at("return sum", "src/cart.ts"), "sum"],
      ["frame.html:4", "seen"],
    ]) {
      assert.equal((await tab.call("probe", { at: place, log })).probes.at(-1).bound, false);
    }
    const append = (tag, src) =>
      `new Promise((onload) => document.body.append(Object.assign(document.createElement("${tag}"), { src: "${src}", onload })))`;
    await tab.outside("import('/lazy.js').then(() => 0)");
    await tab.outside(append("script", "/dist/chunk.js"));
    await tab.outside(append("iframe", frame));
    assert.deepEqual(await probedTexts(tab), ["first", "4", "7", "5"]);
    assert.ok((await tab.call("probe")).probes.every(({ bound, note }) => bound && !note));
  });

  test("works under a strict policy, and stays out of a frame that is not allowed", async (t) => {
    const { site, user } = world;
    await user.run("deny", "ads.shop.test");
    t.after(() => user.run("deny", "--remove", "ads.shop.test"));
    site.file(
      "/js/cart.js",
      "text/javascript",
      `${CART}onmessage = () => parent.postMessage(halt(window.seen ?? 0), "*")`,
    );
    const script = "<script src=/js/cart.js></script>";
    // Being of the same site, the frame shares the page's process.
    const frame = `<iframe src=${site.page(script, { host: "ads.shop.test" })}></iframe>`;
    const headers = { "content-security-policy": "script-src 'self'" };
    const tab = await world.open(script + frame, { host: "www.shop.test", headers });
    await tab.call("probe", { at: at("return sum"), log: "(window.seen = sum, location.hostname)", errors: true });
    await tab.call("navigate", { action: "reload" });
    const ofFrame = "new Promise((done) => { onmessage = ({ data }) => done(data); frames[0].postMessage(0, '*') })";
    assert.equal(await tab.outside(ofFrame), 1);
    assert.deepEqual(await probedTexts(tab), ["www.shop.test"]);
  });

  test("follows the tab to another process, and back", async () => {
    const tab = await plainTab();
    await tab.call("probe", { at: at("return sum"), log: "[location.hostname, sum]" });
    const url = world.site.page("<script src=/js/cart.js></script>", { host: "other.test" });
    await tab.call("navigate", { action: "goto", url });
    assert.equal((await probedTexts(tab)).at(-1), "['other.test', 7]");
    await tab.call("navigate", { action: "back" });
    await until("it logs again", async () => {
      await tab.outside(TOTAL);
      return (await probedTexts(tab)).at(-1) === "['localhost', 130]";
    });
  });

  test("in a hot loop is capped and counts what it skips, and rests if it holds the page up", async () => {
    const tab = await plainTab();
    await tab.call("probe", { at: at("done++"), log: "i" });
    assert.equal(await tab.outside("spin(1000)"), 1000);
    const entries = await probed(tab);
    const logged = entries.filter(({ level }) => level === "log").length;
    const [{ hits, skipped }] = (await tab.call("probe")).probes;
    assert.ok(logged >= 100 && logged < 300, `${logged} were logged`);
    assert.deepEqual([hits, skipped], [1000, 1000 - logged]);
    assert.match(entries.at(-1).text, new RegExp(`skipped ${skipped} hits`));

    await tab.outside("document.querySelector('button').onclick = () => spin(300)");
    const { logs } = await tab.call("act", { steps: [{ action: "click", selector: "button" }] });
    assert.match(logs.at(-1).text, /skipped \d+ hits/);

    assert.equal(await tab.outside("spin(5e7)"), 5e7);
    assert.match((await probedTexts(tab)).join(), /Probe 1 rests for 2 s/);
    const [rested] = (await tab.call("probe")).probes;
    assert.match(rested.note, /not all hits are counted/);
    assert.ok(rested.hits >= 10_000, `${rested.hits} hits before the rest`);
    await tab.call("clear");
    await until("it is back", async () => (await tab.outside("spin(1)")) && (await probedTexts(tab)).includes("0"));
  });

  test("is not offered to a read-only agent, and ends with the agent that set it", async () => {
    const reader = await world.user.mcp("--read-only");
    assert.ok(!(await reader.listTools()).tools.some(({ name }) => name === "probe"));
    const [tab, agent] = [await plainTab(), await world.user.mcp()];
    const reply = await agent.text("probe", { pageId: tab.tabId, at: at("return sum"), log: "sum" });
    assert.match(reply, /Added probe 1 public\/js\/cart\.js:8: 0 hits\n +> return sum;/);
    process.kill(agent.transport.pid, "SIGKILL");
    await until("it has ended", async () => (await tab.info()).ended);
    await tab.outside(TOTAL);
    assert.deepEqual(await probed(tab), []);
  });
});

// As webpack's dev server runs a module. V8 frees such code's top level once it has run, and cannot compile it again.
describe("a probe in evaluated code whose top level was collected", needsDebugger, () => {
  const MODULE = `function add(a) {
  const sum = a + 1;
  return sum;
}
function double(list) {
  return list.map((item) => item * 2);
}
const half = (whole) => whole / 2;
const rate = 3;
window.run = () => [add(rate), double([5]), half(8)];
`;
  async function collectedTab() {
    const code = JSON.stringify(`${MODULE}//# sourceURL=${world.site.url("/src/sums.js")}`);
    const tab = await world.open(`<script>(function () { eval(${code}) })()</script>`);
    const session = await world.host.browser.attach(tab.targetId);
    await session.send("HeapProfiler.collectGarbage").finally(session.detach);
    return tab;
  }
  const add = async (tab, text, log) =>
    (await tab.call("probe", { at: placeIn("src/sums.js", MODULE, text), log })).probes.at(-1);

  test("binds at once within a function", async () => {
    const tab = await collectedTab();
    for (const [text, log] of [
      ["function add", "{a}"],
      ["return sum", "{sum}"],
      ["list.map", "{item}"],
      ["const half", "{whole}"],
    ]) {
      const { bound, note } = await add(tab, text, log);
      assert.ok(bound, `${text}: ${note}`);
    }
    await tab.eval("run()");
    assert.deepEqual(await probedTexts(tab), ["{a: 3}", "{sum: 4}", "{item: 5}", "{whole: 8}"]);
  });

  test("binds at the top level with the reload that it asks for", async () => {
    const tab = await collectedTab();
    const { bound, note } = await add(tab, "window.run", "{rate}");
    assert.equal(bound, false);
    assert.match(note, /reload/);
    await tab.call("navigate", { action: "reload" });
    assert.deepEqual(await probedTexts(tab), ["{rate: 3}"]);
  });
});

describe("a probe for errors", needsDebugger, () => {
  for (const [name, open] of Object.entries({ plain: plainTab, minified: builtTab })) {
    test(`adds masked locals to errors and rejections of ${name} code, until it is reset`, async () => {
      const tab = await open();
      await tab.call("probe", { errors: true });
      await tab.outside("setTimeout(pay, 0, 12, 'hunter2-hunter2'), void refuse('no')");
      const errors = await errorsOf(tab, 2);
      assert.deepEqual(Object.fromEntries(errors.map(({ kind, locals }) => [kind, locals])), {
        exception: { amount: "12", order: "{amount: 12, coupon: null}", password: "'***'" },
        rejection: { reason: "'no'", attempt: "3" },
      });
      assert.equal((await tab.call("probe")).probes[0].hits, 2);
      await tab.call("probe", { reset: true });
      await tab.outside("setTimeout(pay, 0, 13)");
      assert.equal((await errorsOf(tab, 3))[2].locals, undefined);
    });
  }

  test("hides what a password field holds, whatever the variable's name", async () => {
    const tab = await plainTab("<input type=password>");
    await tab.call("act", { steps: [{ action: "fill", selector: "input", text: "tr0ub4dor" }] });
    await tab.call("probe", { errors: true });
    await tab.outside("setTimeout(pay, 0, ['bob', document.querySelector('input').value])");
    const [{ locals }] = await errorsOf(tab, 1);
    assert.deepEqual([locals.amount, locals.order], ["['bob', '***']", "{amount: ['bob', '***'], coupon: null}"]);
  });

  test("takes the app's frame when a library in the same bundle throws", async () => {
    const dir = join(world.user.dir, "bundled");
    fs.mkdirSync(join(dir, "node_modules/check"), { recursive: true });
    fs.writeFileSync(join(dir, "node_modules/check/index.js"), "export function check(inner) { throw Error(inner) }");
    const contents =
      "import { check } from 'check'; window.order = (amount) => { for (const step of [1]) check(amount + step) }";
    const stdin = { contents, resolveDir: dir, sourcefile: "order.js" };
    const { outputFiles } = buildSync({ stdin, bundle: true, minify: true, sourcemap: "inline", write: false });
    const tab = await world.open(
      `<script src=${world.site.file("/b.js", "text/javascript", outputFiles[0].text)}></script>`,
    );
    await tab.call("probe", { errors: true });
    await tab.outside("setTimeout(order, 0, 4)");
    assert.deepEqual((await errorsOf(tab, 1))[0].locals, { amount: "4", step: "1" });
  });

  test("works on a line that has a probe too, and both show in the text and the dashboard", async (t) => {
    const { host, user } = world;
    const tab = await plainTab();
    await tab.call("probe", { at: at("return order"), log: "amount * 2", errors: true });
    await tab.outside("setTimeout(pay, 0, 21)");
    assert.equal((await errorsOf(tab, 1))[0].locals?.amount, "21");
    assert.deepEqual(await probedTexts(tab), ["42"]);
    const { stdout } = await user.cli(["logs", "--page", tab.tabId]);
    assert.match(stdout, /log probe: 42 +\(\/js\/cart\.js:23:[\s\S]*locals: amount = 21, order = \{/);

    const server = await startServe(user);
    t.after(() => server.stop());
    const page = await Dashboard.open(host.browser, (await user.json("dashboard", "--no-open")).link);
    t.after(() => host.browser.close(page.targetId));
    await page.shows(/probe 1: locals of errors; probe 2: public/);
    await page.go(`/live/${tab.tabId}/console`);
    await page.shows(/probe\s+42[\s\S]*Locals\s+amount = 21/i);
    assert.deepEqual(page.faults, []);
  });

  test("gives way to a page that throws all the time, and says so", async () => {
    const tab = await plainTab();
    await tab.call("probe", { errors: true });
    await tab.outside("for (let i = 0; i < 50000; i++) try { pay(i) } catch {}");
    assert.match((await probedTexts(tab)).join(), /throws so often/);
    await tab.outside("setTimeout(pay, 0, 3)");
    assert.equal((await errorsOf(tab, 1))[0].locals.amount, "3");
  });
});

describe("the page is never left paused", needsDebugger, () => {
  test("by a debugger statement or a failed assertion", async () => {
    const tab = await plainTab("<script>debugger; halt(0)</script>");
    for (const input of [{ at: at("return step"), log: "step" }, { errors: true }]) {
      await tab.call("probe", input);
      await tab.call("navigate", { action: "reload" });
      assert.equal(await tab.outside("debugger; eval('debugger'); console.assert(false); halt(1)"), 2);
      assert.equal(await tab.eval("debugger; halt(2)"), 3);
      assert.deepEqual((await probedTexts(tab)).slice(-3), ["0", "1", "2"]);
    }
  });

  test("by a host that hangs or dies, and the next host binds what was missed", async () => {
    const { host, site } = world;
    const tab = await plainTab();
    await tab.call("probe", { at: at("return sum", "src/late.ts"), log: "sum", errors: true });
    serveBuilt(site, "/dist/late.js", "src/late.ts", CART);
    const { pid } = await host.call("status");
    process.kill(pid, "SIGSTOP");
    try {
      assert.equal(await tab.outside("import('/dist/late.js').then(() => total([{ price: 1 }]))"), 1);
      assert.equal(await tab.outside("try { pay() } catch { 5 }"), 5);
    } finally {
      process.kill(pid, "SIGKILL");
    }
    await host.connected(pid);
    await until("it logs", async () => (await tab.outside(TOTAL)) && (await probedTexts(tab)).includes("130"));
    assert.match((await tab.call("probe")).probes[1].note, /began to run before/);
  });

  test("by a service worker that is stopped, during a pause or before one", async () => {
    const { host, site } = world;
    const stop = async (through) => {
      const { pid } = await host.call("status");
      await host.browser.stopBackground(through.targetId);
      return () => host.connected(pid);
    };
    // No other page may be there to wake it.
    const [tab, blank] = [await plainTab(), await host.open(site.page("", { host: "closed.example" }))];
    await tab.call("probe", { at: "src/held.ts:1", log: "1" });
    site.file("/held.js", "text/javascript", "export const ran = true\n//# sourceMappingURL=held.js.map");
    const asked = site.hold("/held.js.map");
    const running = tab.outside("import('/held.js').then(({ ran }) => ran)");
    await asked;
    let restarted = await stop(blank);
    assert.equal(await running, true);
    await restarted();

    await tab.call("probe", { errors: true });
    restarted = await stop(blank);
    assert.equal(await tab.outside("try { pay() } catch {} halt(1)"), 2);
    await restarted();
    assert.match((await tab.call("probe")).ended.join(), /the extension restarted/);
  });

  test("but the user's DevTools keep their pauses, and closing them ends one", async () => {
    const tab = await plainTab();
    const devtools = await openDevTools(tab);
    await devtools.send("Debugger.setBreakpointByUrl", { urlRegex: "cart\\.js$", lineNumber: 1 });
    await tab.call("probe", { at: at("return sum"), log: "sum" });
    await tab.call("probe", { at: at("let sum"), log: "items.length" });
    await world.host.inBackground(`self.pauses = 0;
      chrome.debugger.onEvent.addListener((_, method) => method === "Debugger.paused" && pauses++)`);
    await tab.outside(`setTimeout(() => { window.sum = ${TOTAL}; window.step = halt(1) })`);
    await devtools.pausedIn("total");
    // The extension puts the pause to the test, and sets its breakpoints anew.
    await until("it has heard of the pause again", () => world.host.inBackground("pauses >= 2"));
    await devtools.send("Debugger.stepOver");
    await until("it has stepped", () => devtools.pause?.callFrames[0].location.lineNumber === 2);
    await devtools.send("Debugger.resume");
    await devtools.pausedIn("halt");
    await devtools.detach();
    await until("the page runs on", async () => (await tab.outside("window.step")) === 2);
    assert.deepEqual(await probedTexts(tab), ["2", "130"]);

    const again = await openDevTools(tab);
    assert.equal((await tab.call("navigate", { action: "reload" })).logs.at(-1).text, "7");
    await again.send("Debugger.setBreakpointByUrl", { urlRegex: "cart\\.js$", lineNumber: 1 });
    await tab.call("probe", { reset: true });
    await tab.outside(`setTimeout(() => ${TOTAL})`);
    await again.pausedIn("total");
    await again.detach();
  });
});
