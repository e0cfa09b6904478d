import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import react from "@vitejs/plugin-react";
import { transformSync } from "esbuild";
import * as vite from "vite";
import { inFirefox, root, until, useWorld } from "./harness/index.mjs";

const world = useWorld();

/** Minifies a file whose `boom()` throws on the given line, and whose `chat()` logs on the next. */
function compile({ line = 3, name = "../src/app.js", message = "boom" } = {}) {
  const source = `${"\n".repeat(line - 2)}window.boom = () => {
  throw new Error("${message}");
}; window.chat = () => console.log("chat");`;
  const { code, map } = transformSync(source, { minify: true, sourcemap: true, sourcefile: name });
  return { code, map: JSON.parse(map) };
}

let folders = 0;
const newFolder = () => `/s${++folders}`;
const comment = (url) => `//# sourceMappingURL=${url}\n`;
const inline = (map) => comment(`data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString("base64")}`);
const script = (path, code, options) => world.site.file(path, "text/javascript", code, options);
const json = (path, value, options) => world.site.file(path, "application/json", JSON.stringify(value), options);
const openWith = (src, options) => world.open(`<script src="${src}"></script>`, options);
const requestsFor = (path) => world.site.requests.filter((request) => request === `GET ${path}`).length;
const placeOf = ({ url, line }) => `${url}:${line}`;

/** Serves a script and its map side by side, and returns the script's URL. */
function publish(folder, { code, map } = compile(), options = {}) {
  json(`${folder}/app.js.map`, map, options);
  return script(`${folder}/app.js`, code + comment("app.js.map"), options);
}

/** Makes the page throw, and gives the entry as the first reply has it. */
async function crash(tab, call = "boom") {
  const { next } = await tab.call("logs");
  await tab.outside(`setTimeout(${call})`);
  const [entry] = await tab.entries({ since: next, match: "Uncaught", waitMs: 20_000 });
  return entry;
}

/** A busy machine may take longer over a map than one reply waits. */
function mapped(tab, match) {
  return until(`"${match}" is mapped`, async () => {
    const entry = (await tab.entries({ match })).at(-1);
    return entry && !entry.source.url.includes("://") && entry;
  });
}

async function mappedCrash(tab) {
  await crash(tab);
  return mapped(tab, "Uncaught");
}

/** Gives time for a wrong map to arrive: a later script's map takes every step that an earlier one's does. */
async function settled(tab, entry) {
  const src = publish(newFolder(), compile({ message: "later" }));
  await tab.outside(`new Promise((onload) => {
    const { boom } = window;
    document.head.append(Object.assign(document.createElement("script"), { src: "${src}", onload() {
      setTimeout(window.boom); window.boom = boom; onload();
    } }));
  })`);
  await mapped(tab, "later");
  return (await tab.entries({ since: entry.seq - 1 }))[0];
}

const forms = {
  "a comment": (folder) => publish(folder),
  "an inline map": (folder, { code, map }) => script(`${folder}/app.js`, code + inline(map)),
  "the SourceMap header": (folder, { code, map }) =>
    script(`${folder}/app.js`, code, { headers: { sourcemap: json(`${folder}/other.map`, map) } }),
  "an index map": (folder, { code, map }) => {
    const sections = [
      { offset: { line: 0, column: 0 }, map: compile({ name: "wrong.js" }).map },
      { offset: { line: 1, column: 7 }, map },
    ];
    return publish(folder, { code: `0;\nvoid 0;${code}`, map: { version: 3, sections } });
  },
  "a sourceRoot": (folder, { code, map }) =>
    publish(folder, { code, map: { ...map, sourceRoot: "../src", sources: ["app.js"] } }),
  "webpack's names": (folder) => publish(folder, compile({ name: "webpack://shop/./src/app.js?1f3c" })),
  "a script with a BOM and CRLF": (folder, { code, map }) => {
    publish(folder);
    world.site.file(`${folder}/app.js.map`, "application/json", `\ufeff)]}'\r\n${JSON.stringify(map)}`);
    return script(`${folder}/app.js`, `\ufeff${code}${comment("app.js.map")}`.replaceAll("\n", "\r\n"));
  },
  "another origin that allows CORS": (folder, built) =>
    publish(folder, built, { host: "cdn.example", headers: { "access-control-allow-origin": "*" } }),
};

for (const [name, serve] of Object.entries(forms)) {
  test(`an error is mapped through ${name}`, async () => {
    const tab = await world.open(`<script crossorigin src="${serve(newFolder(), compile())}"></script>`);
    const { source, stack, code } = await mappedCrash(tab);
    assert.deepEqual(source, { url: "src/app.js", line: 3, column: 9 });
    assert.equal(placeOf(stack[0]), "src/app.js:3");
    assert.equal(code, 'throw new Error("boom");');
  });
}

test("call sites, eval's logs and its errors are mapped, with one fetch of the map", async () => {
  const folder = newFolder();
  const tab = await openWith(publish(folder));
  await tab.outside("chat()");
  assert.equal(placeOf((await mapped(tab, "chat")).source), "src/app.js:4");
  const { message, details } = await tab.fails("eval_error", "eval", { code: "chat();\nboom()" });
  assert.match(message, /at window\.boom src\/app\.js:3:9\n +> throw new Error\("boom"\);\n +at line 2$/);
  assert.equal(placeOf(details.logs[0].source), "src/app.js:4");
  assert.equal(requestsFor(`${folder}/app.js.map`), 1);
});

test("the call site is the first frame that is not a library's", async () => {
  const { code, map } = transformSync("window.logger = (text) => console.warn(text)", { sourcemap: true });
  const library = script("/logger.js", code + inline({ ...JSON.parse(map), sources: ["log.js"], ignoreList: [0] }));
  const own = transformSync("\nlogger('through')", { minify: true, sourcemap: "inline", sourcefile: "src/own.js" });
  const tab = await world.open(
    `<script src="${library}"></script><script src="${script("/own.js", own.code)}"></script>`,
  );
  await until("both frames are mapped", async () => (await mapped(tab, "through")).stack[0].library);
  assert.equal(placeOf((await mapped(tab, "through")).source), "src/own.js:2");
  assert.match(await world.user.run("logs", "--page", tab.tabId), /… 1 library frame\n +at src\/own\.js:2:1/);
});

test("a frame's scripts are mapped, and anew when it reloads", async () => {
  const folder = newFolder();
  const inner = world.site.page(`<script src="${publish(folder)}"></script>`);
  const tab = await world.open(`<iframe src="${inner}"></iframe>`);
  await tab.outside("frames[0].setTimeout(frames[0].boom)");
  assert.equal(placeOf((await mapped(tab, "boom")).source), "src/app.js:3");
  publish(folder, compile({ line: 7, message: "bang" }));
  await tab.outside("new Promise((done) => { frames[0].frameElement.onload = done; frames[0].location.reload() })");
  await tab.outside("frames[0].setTimeout(frames[0].boom)");
  assert.equal(placeOf((await mapped(tab, "bang")).source), "src/app.js:7");
});

test("an error is mapped on arrival, and stays so when its document and its map are gone", async () => {
  const folder = newFolder();
  const tab = await openWith(publish(folder));
  await tab.outside("setTimeout(boom)");
  await until("the map is fetched with nobody reading", () => requestsFor(`${folder}/app.js.map`));
  await mapped(tab, "boom");
  publish(folder, compile({ line: 7, message: "bang" }));
  await tab.leave("location.reload()");
  await crash(tab);
  assert.equal(placeOf((await mapped(tab, "bang")).source), "src/app.js:7");
  assert.equal(placeOf((await mapped(tab, "boom")).source), "src/app.js:3");
});

const servers = {
  "no validators": () => ({}),
  "no-store and no validators": () => ({ "cache-control": "no-store" }),
  "no-store and an ETag": (build) => ({ "cache-control": "no-store", etag: `"${build}"` }),
  "no-cache and a date": (build) => ({
    "cache-control": "no-cache",
    "last-modified": new Date(build * 1000).toUTCString(),
  }),
  "a long max-age": () => ({ "cache-control": "max-age=3600" }),
};

for (const [name, headers] of Object.entries(servers)) {
  test(`a document that outlives its build never gets the next one's map, with ${name}`, async () => {
    const folder = newFolder();
    const src = publish(folder, compile(), { headers: headers(1) });
    const tab = await openWith(src);
    await settled(tab, { seq: 1 });
    // The same size, so that only its content gives it away.
    publish(folder, compile({ line: 7, message: "bang" }), { headers: headers(2) });
    const entry = await settled(tab, await crash(tab));
    assert.equal(placeOf(entry.source), `${src}:1`);
    assert.equal(entry.code, undefined);
  });

  test(`a script is mapped with ${name}, also after a reload`, async () => {
    const tab = await openWith(publish(newFolder(), compile(), { headers: headers(1) }));
    assert.equal(placeOf((await mappedCrash(tab)).source), "src/app.js:3");
    await tab.leave("location.reload()");
    assert.equal(placeOf((await mappedCrash(tab)).source), "src/app.js:3");
  });
}

test("a rebuild that changes only the map is told by the script's validator", async () => {
  const folder = newFolder();
  const src = publish(folder, compile(), { headers: { etag: '"1"' } });
  const tab = await openWith(src);
  publish(folder, compile({ line: 7 }), { headers: { etag: '"2"' } });
  assert.equal(placeOf((await settled(tab, await crash(tab))).source), `${src}:1`);
});

test("a document that runs two builds of one URL gets the map of neither", async () => {
  const folder = newFolder();
  const headers = (etag) => ({ "cache-control": "no-store", etag });
  const src = publish(folder, compile(), { headers: headers('"1"') });
  const tab = await openWith(src);
  await mappedCrash(tab);
  publish(folder, compile({ line: 7, message: "bang" }), { headers: headers('"2"') });
  await tab.outside(`new Promise((onload) =>
    document.head.append(Object.assign(document.createElement("script"), { src: "${src}", onload })))`);
  assert.equal(placeOf((await settled(tab, await crash(tab))).source), `${src}:1`);
  assert.equal(placeOf((await mapped(tab, "boom")).source), "src/app.js:3");
});

test("a missing or broken map leaves the raw position, and is asked for once", async () => {
  for (const [status, body] of [
    [404, ""],
    [200, "<!doctype html>"],
    [200, '{"version":3,"sources":[],"mappings":"AkBAA"}'],
  ]) {
    const folder = newFolder();
    const src = publish(folder);
    world.site.file(`${folder}/app.js.map`, "application/json", body, { status });
    const tab = await openWith(src);
    await settled(tab, await crash(tab));
    assert.equal(placeOf((await settled(tab, await crash(tab))).source), `${src}:1`);
    assert.equal(requestsFor(`${folder}/app.js.map`), 1);
  }
});

test("replies do not wait for a slow map, which applies once it arrives", async () => {
  const folder = newFolder();
  const src = publish(folder);
  const asked = {};
  world.site.route(`${folder}/app.js.map`, (_, response) => Object.assign(asked, { response }));
  const tab = await openWith(src);
  assert.equal(placeOf((await crash(tab)).source), `${src}:1`);
  assert.match((await tab.fails("eval_error", "eval", { code: "boom()" })).message, /app\.js:1:\d+/);
  (await until("the map is asked for", () => asked.response)).end(JSON.stringify(compile().map));
  assert.equal(placeOf((await mapped(tab, "boom")).source), "src/app.js:3");
});

test("maps are fetched with the document's cookies, and under CORS", async () => {
  const { code, map } = compile();
  world.site.route("/private.map", ({ headers }, response) =>
    headers.cookie?.includes("staff=1") ? response.end(JSON.stringify(map)) : response.writeHead(403).end(),
  );
  const headers = { "set-cookie": "staff=1; HttpOnly; SameSite=Strict" };
  const tab = await openWith(script("/private.js", code + comment("private.map")), { headers });
  assert.equal((await mappedCrash(tab)).source.line, 3);

  const src = script("/foreign.js", code + comment(json("/foreign.map", map, { host: "other.localhost" })));
  const other = await openWith(src);
  assert.equal(placeOf((await settled(other, await crash(other))).source), `${src}:1`);
  // In Firefox no cookies go to another origin, so there is one way only.
  await until("the refused map was tried", () => requestsFor("/foreign.map") === (inFirefox ? 1 : 2));
  assert.deepEqual(await other.texts({ history: !inFirefox, match: "foreign.map" }), []);
  assert.deepEqual((await other.call("network", { type: "fetch" })).requests, []);
});

test("a worker's errors and a blob's are mapped", async () => {
  const { code, map } = compile();
  const worker = publish(newFolder(), {
    code: `self.window = self; setTimeout(() => boom());\n${code}`,
    map: { ...map, mappings: `;${map.mappings}` },
  });
  const tab = await world.open(`<script>new Worker("${worker}")</script>`);
  assert.equal(placeOf((await mapped(tab, "boom")).source), "src/app.js:3");

  const other = compile({ line: 7, message: "bang" });
  const blob = `new Blob([${JSON.stringify(`${other.code}boom()\n${inline(other.map)}`)}])`;
  await tab.outside(
    `document.head.append(Object.assign(document.createElement("script"), { src: URL.createObjectURL(${blob}) }))`,
  );
  assert.equal(placeOf((await mapped(tab, "bang")).source), "src/app.js:7");
});

test("a service worker sees none of the fetches, and its stale copy of a script gets no newer map", async () => {
  const folder = newFolder();
  const src = publish(folder);
  script(
    `${folder}/worker.js`,
    `const seen = [];
    oninstall = (event) => event.waitUntil(caches.open("app").then((cache) => cache.add("app.js")));
    onfetch = (event) => {
      const { url, destination } = event.request;
      if (url.endsWith("/seen")) return event.respondWith(Response.json(seen));
      if (destination === "") seen.push(url);
      event.respondWith(caches.match(url).then((kept) => kept ?? fetch(event.request)));
    }`,
  );
  const tab = await world.host.open(world.site.file(`${folder}/`, "text/html", `<script src="app.js"></script>`));
  await tab.outside(
    `navigator.serviceWorker.register("worker.js").then(() => navigator.serviceWorker.ready).then(() => 0)`,
  );
  await tab.leave("location.reload()");
  // Firefox tells nothing of a script that a service worker gave, so nothing proves which build it is.
  // That goes for the later script of `settled` too, so there another tab takes the time.
  const unmappedCrash = async () => {
    const entry = await crash(tab);
    if (!inFirefox) return settled(tab, entry);
    await settled(await world.open(""), { seq: 1 });
    return (await tab.entries({ since: entry.seq - 1 }))[0];
  };
  const entry = await (inFirefox ? unmappedCrash() : mappedCrash(tab));
  assert.equal(placeOf(entry.source), inFirefox ? `${src}:1` : "src/app.js:3");
  assert.deepEqual(await tab.outside(`fetch("seen").then((response) => response.json())`), []);

  publish(folder, compile({ line: 7, message: "a later build" }));
  await tab.leave("location.reload()");
  assert.equal(placeOf((await unmappedCrash()).source), `${src}:1`);
});

test("a URL that the document never loaded as a script is not fetched", async () => {
  const url = world.site.page(`<script>boom = () => {
    throw Object.assign(new Error("forged"), { stack: "Error: forged\\n at " + origin + "/logout:1:1\\n at " + location + ":1:1" });
  }</script>`);
  const tab = await world.host.open(url);
  await settled(tab, await crash(tab));
  assert.deepEqual([requestsFor("/logout"), requestsFor(new URL(url).pathname)], [0, 1]);
});

test("the page notices nothing of the fetches, and they stay out of its logs and requests", async () => {
  const folder = newFolder();
  const missing = script(
    `${folder}/missing.js`,
    `window.lost = () => { throw new Error("lost") }\n${comment("no.map")}`,
  );
  const tab = await world.open(
    `<link rel=icon href="data:,"><script>
      noticed = [];
      for (const type of ["securitypolicyviolation", "unhandledrejection"]) addEventListener(type, () => noticed.push(type));
      addEventListener("error", ({ message }) => /boom|lost/.test(message) || noticed.push(message), true);
      new PerformanceObserver((list) => noticed.push(...list.getEntries().filter((e) => e.initiatorType !== "script").map((e) => e.name)))
        .observe({ type: "resource" });
      fetch = () => noticed.push("fetch");
    </script><script src="${missing}"></script><script src="${publish(folder)}"></script>`,
    { headers: { "content-security-policy": `connect-src 'none'; report-uri ${folder}/report` } },
  );
  await crash(tab, "lost");
  await until("the missing map is asked for", () => requestsFor(`${folder}/no.map`));
  await mappedCrash(tab);
  assert.deepEqual(await tab.outside("noticed"), []);
  assert.ok(!world.site.requests.includes(`POST ${folder}/report`));
  assert.deepEqual(await tab.texts({ history: !inFirefox }), ["Uncaught Error: lost", "Uncaught Error: boom"]);
  const { requests } = await tab.call("network");
  assert.deepEqual(requests.map(({ type }) => type).sort(), ["document", "script", "script"]);
});

test("secrets are masked in text, URLs and code, and the script is still mapped", async () => {
  const secret = `ghp_${"a1B2c3".repeat(6)}`;
  const folder = newFolder();
  const { code, map } = compile({ message: secret });
  world.site.route(`${folder}/app.js`, ({ url }, response) =>
    url.endsWith("hunter2") ? response.end(code + inline(map)) : response.writeHead(403).end(),
  );
  const plain = script(`${folder}/plain.js`, `console.warn("x".repeat(1985) + " ${secret}")`);
  const tab = await world.open(
    `<script src="${folder}/app.js?token=hunter2"></script><script src="${plain}?token=hunter2"></script>`,
  );
  assert.match((await mappedCrash(tab)).code, /^throw new Error/);
  const entries = await tab.entries();
  assert.match(entries[0].source.url, /plain\.js\?token=/);
  assert.doesNotMatch(JSON.stringify(entries), /hunter2|a1B2c3/);
});

const CART = join(root, "e2e/fixtures/cart");

function cartConfig(t) {
  // Under node_modules, as in a real project, but apart from other runs.
  const cacheDir = fs.mkdtempSync(join(root, "node_modules/.vite-"));
  t.after(() => fs.rmSync(cacheDir, { recursive: true, force: true, maxRetries: 5 }));
  return { root: CART, cacheDir, configFile: false, logLevel: "silent", plugins: [react()] };
}

async function checkCart(url) {
  const tab = await world.host.open(url);
  assert.equal(placeOf((await mapped(tab, "rendering the cart")).source), "src/App.jsx:4");
  await until("the button is there", () => tab.outside(`document.querySelector("button").click(), true`));
  const { source, stack, code } = await until("every frame is mapped", async () => {
    const entry = await mapped(tab, "TypeError");
    entry.stack = entry.stack.filter((frame) => frame.url !== url); // Firefox places the test's own click in the page.
    return entry.stack.every((frame) => !frame.url.startsWith("http")) && entry;
  });
  assert.equal(placeOf(source), "src/total.ts:8");
  assert.equal(code, "for (const item of items) cents += item.price.cents;");
  assert.deepEqual(stack.filter(({ library }) => !library).map(placeOf), ["src/total.ts:8", "src/App.jsx:6"]);
  assert.match(stack[2].url, /node_modules\/react-dom\//);
  const text = await world.user.run("logs", "--page", tab.tabId, "--level", "error");
  assert.match(text, /src\/total\.ts:8:\d+\n +> for \(const item.*\n.* src\/App\.jsx:6:\d+\n +… \d+ library frames\n/);
}

test("a React app in Vite's production build", async (t) => {
  const { output } = await vite.build({ ...cartConfig(t), build: { sourcemap: true, write: false } });
  for (const { fileName, code, source } of output) {
    world.site.file(`/${fileName}`, fileName.endsWith(".html") ? "text/html" : "text/javascript", code ?? source);
  }
  await checkCart(world.site.url("/index.html"));
});

test("a React app on Vite's development server", async (t) => {
  process.env.NODE_ENV = "development"; // A build leaves it at "production".
  const server = await vite.createServer({ ...cartConfig(t), server: { host: "127.0.0.1", port: 0, watch: null } });
  t.after(() => server.close());
  await server.listen();
  await checkCart(server.resolvedUrls.local[0]);
});
