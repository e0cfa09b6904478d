import assert from "node:assert/strict";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { transformSync } from "esbuild";

const source = fs.readFileSync(new URL("../src/browser/files.ts", import.meta.url), "utf8");
const { code } = transformSync(source, { loader: "ts" });
const { findFile } = await import(`data:text/javascript,${encodeURIComponent(code)}`);

test("a position's URL gives a file of the workspace, or none", async (t) => {
  const dir = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "tw-")));
  t.after(() => fs.rmSync(dir, { recursive: true }));
  const at = (name) => join(dir, name);
  const inside = ["src/a.ts", "index.html", "public/购 物.js", "..dots.js", "web/src/b.ts"].map(
    (name) => `app/${name}`,
  );
  for (const name of [...inside, "app-2/c.js", "lib/d.ts", "outside.js"]) {
    fs.mkdirSync(dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), "");
  }
  const links = {
    opened: "app",
    "app/out.js": "outside.js",
    "app/up": ".",
    "app/in": "app/src",
    "app/loop": "app/loop",
  };
  for (const [link, target] of Object.entries(links)) fs.symlinkSync(at(target), at(link));

  const site = "http://localhost:3000";
  const folders = [
    { path: at("opened"), webRoots: [".", "public", "web", "..", dir] },
    { path: at("lib"), webRoots: ["."] },
  ];
  const found = {
    "src/a.ts": "opened/src/a.ts",
    "src/b.ts": "opened/web/src/b.ts",
    "in/a.ts": "opened/src/a.ts",
    "..dots.js": "opened/..dots.js",
    "d.ts": "lib/d.ts",
    "../lib/d.ts": "lib/d.ts",
    [at("app/src/a.ts")]: "opened/src/a.ts",
    [`${site}/?q=1`]: "opened/index.html",
    [`${site}/${encodeURI("购 物.js")}?t=1#top`]: "opened/public/购 物.js",
    [`file://${at("app/index.html")}`]: "opened/index.html",
  };
  for (const [url, file] of Object.entries(found)) assert.equal(await findFile(url, [site], folders), at(file), url);

  for (const url of [
    ...["", ".", "src", "missing.js", "loop", "src/a.ts\0", "x".repeat(5000)],
    ...["outside.js", "../outside.js", "src/../../outside.js", "../app-2/c.js", "out.js", "up/outside.js"],
    ...[at("outside.js"), at("app-2/c.js"), at("app/out.js"), `file://${at("outside.js")}`],
    ...[`${site}/..%2foutside.js`, `${site}/${at("outside.js")}`, `${site}/out.js`, `${site}/%zz.js`],
    // Compiled before it ran, another site's file, and no file at all.
    ...[`${site}/src/a.ts`, "http://cdn.example/index.html", `blob:${site}/index.html`, "data:,index.html"],
  ]) {
    assert.equal(await findFile(url, [site], folders), undefined, url);
  }
});
