// The step `reload`, with which one call tries a fix or sees whether something was kept.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { click, fill, onBothPaths } from "./fixtures/act.mjs";
import { useApp } from "./harness/apps.mjs";
import { needsDebugger, Site, useWorld } from "./harness/index.mjs";

const world = useWorld();
const reload = { action: "reload" };
const COUNTED = `<script>console.log("load " + (sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1))</script>`;

/** A button that works once two scripts have come, each of which takes `ms`. The first is asked for `idle` ms after the load. */
function startingAfter(ms, idle = 0) {
  const part = (code) => (_, response) =>
    setTimeout(() => response.writeHead(200, { "content-type": "text/javascript" }).end(code), ms);
  world.site.route(`/first${ms}.js`, part(`import("/second${ms}.js")`));
  world.site.route(`/second${ms}.js`, part(`go.onclick = () => go.after("It works")`));
  return `<button id=go>Go</button><script>onload = () => setTimeout(() => import("/first${ms}.js"), ${idle})</script>`;
}

describe("with the debugger", needsDebugger, () => {
  test("a page that objects to leaving gets its answer from the next step", async () => {
    const tab = await world.open(
      `${COUNTED}<input><script>onbeforeunload = (event) => event.preventDefault()</script>`,
    );
    const leave = (accept) => tab.call("act", { steps: [click("input"), reload, { action: "dialog", accept }] });
    assert.ok(!(await leave(false)).navigated);
    assert.ok((await leave(true)).navigated);
    assert.equal(await tab.eval("sessionStorage.loads"), "2");
  });

  for (const [when, code] of [
    ["before it leaves", "onbeforeunload = (event) => event.preventDefault()"],
    ["as it loads", "if (sessionStorage.loads > 1) alert('Hello')"],
  ]) {
    test(`the wait for the app goes on after a dialog that the page opens ${when}`, async () => {
      const tab = await world.open(`${COUNTED}<input>${startingAfter(0, 100)}<script>${code}</script>`);
      const steps = [click("input"), reload, { action: "dialog", accept: true }, click("#go")];
      assert.equal((await tab.call("act", { steps })).changes, "+ It works");
    });
  }

  test("an app that starts with a frame does so in a hidden tab", async () => {
    const url = world.site.page(`<button id=go>Go</button><script>
      onload = () => setTimeout(requestAnimationFrame, 100, () => (go.onclick = () => go.after("It works")))</script>`);
    const { tabId } = await world.user.json("navigate", "open", url);
    const { changes } = await world.user.json("act", JSON.stringify([reload, click("#go")]), "--page", tabId);
    assert.equal(changes, "+ It works");
  });

  test("a page that hangs is left to navigate, which can end it", async () => {
    const tab = await world.open(`<button onclick="for (;;);">Hang</button>`, { host: "hangs.localhost" });
    await assert.rejects(tab.call("act", { steps: [click("button")], timeoutMs: 500 }), /page_busy/);
    await assert.rejects(tab.call("act", { steps: [reload] }), /page_busy.*navigate's reload/);
    await tab.call("navigate", { action: "reload" });
  });

  test("a call's mocks hold for the load and for the steps after it", async () => {
    world.site.file("/stock", "text/plain", "9");
    const tab = await world.open(`<button onclick="ask()">Retry</button>
      <script>ask = async () => console.log("stock " + (await (await fetch("/stock")).text())); onload = ask</script>`);
    await tab.call("logs", { match: "stock 9", waitMs: 5000 });
    const mocks = [{ match: "/stock", body: "0" }];
    const { logs } = await tab.call("act", { steps: [reload, click("button")], with: { mocks } });
    assert.deepEqual(
      logs.map(({ text }) => text),
      ["stock 0", "stock 0"],
    );
  });
});

describe("in Next", () => {
  const app = useApp("next-turbopack");

  test("the click after a reload meets a hydrated page", async () => {
    const tab = await app.open(world.host);
    await tab.call("act", { steps: [click("#add"), click("#add"), reload, click("#add")] });
    assert.equal((await tab.state()).count, 1);
  });
});

onBothPaths(world, ({ act, refused }) => {
  test("steps go on in the new document, and the reply has what both logged", async () => {
    const tab = await world.open(`${COUNTED}<input id=note><button id=save>Save</button><button id=show>Show</button>
      <script>
        save.onclick = () => console.log("saved " + (sessionStorage.note = note.value));
        show.onclick = () => show.after("Kept: " + sessionStorage.note);
      </script>`);
    const { changes, logs, navigated } = await act(tab, fill("#note", "tea"), click("#save"), reload, click("#show"));
    assert.deepEqual([navigated, changes], [true, "+ Kept: tea"]);
    assert.deepEqual(
      logs.map(({ text }) => text),
      ["saved tea", "load 2"],
    );
  });

  test("the next step waits for an app that fetches its code after the load, however long that takes", async () => {
    const tab = await world.open(startingAfter(2500));
    const { changes, notes } = await act(tab, reload, click("#go"));
    assert.deepEqual([changes, notes ?? []], ["+ It works", []]);
  });

  test("a page that never comes to rest is said to be busy", async () => {
    world.site.file("/news", "text/plain", "");
    const tab = await world.open(`<script>(async () => { for (;;) await (await fetch("/news")).text() })()</script>`);
    assert.match((await act(tab, reload)).notes.join(), /Step 1: the page is still busy/);
  });

  test("a server that does not answer in time is named as the cause", async () => {
    let loads = 0;
    world.site.route("/stalls", (_, response) => {
      if (loads++ === 0)
        response.writeHead(200, { "content-type": "text/html", "cache-control": "no-store" }).end("Hi");
    });
    const tab = await world.host.open(world.site.url("/stalls"));
    const call = tab.call("act", { steps: [{ ...reload, timeoutMs: 500 }], timeoutMs: 1000 });
    await assert.rejects(call, /"timeout".*the page had not come when the time was up/);
  });

  test("a server that is down fails the step, and one that is back is loaded again", async () => {
    let isUp = true;
    const site = await Site.start();
    site.route("/", (request, response) =>
      isUp
        ? response.writeHead(200, { "content-type": "text/html", "cache-control": "no-store" }).end("<p>Open")
        : request.socket.destroy(),
    );
    try {
      const tab = await world.host.open(site.url("/"));
      isUp = false;
      const { message, details } = await refused("unsupported", tab, reload, click("p"));
      assert.match(message, /^step 1 \(reload\): .* did not load: the server hung up/);
      assert.equal(details.done, 0);
      isUp = true;
      await act(tab, reload, { action: "wait", text: "Open" });
    } finally {
      site.stop();
    }
  });

  test("a reload that ends on a site that is not allowed fails the step", async () => {
    let loads = 0;
    const login = world.site.page("<p>Sign in", { host: "login.example" });
    world.site.route("/guarded", (_, response) =>
      loads++ === 0
        ? response.writeHead(200, { "content-type": "text/html", "cache-control": "no-store" }).end("<p>Mine")
        : response.writeHead(302, { location: login }).end(),
    );
    const tab = await world.host.open(world.site.url("/guarded"));
    assert.match((await refused("not_allowed", tab, reload)).message, /the tab ended up at http:\/\/login\.example/);
  });

  test("a ref after a reload is refused before any step runs", async () => {
    const tab = await world.open(`${COUNTED}<button>Go</button>`);
    const { message } = await refused("invalid_input", tab, reload, { action: "click", ref: 1 });
    assert.match(message, /^step 2 \(click\): a ref does not outlast the reload/);
    assert.equal(await tab.eval("sessionStorage.loads"), "1");
  });
});
