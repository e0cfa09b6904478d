import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { transformSync } from "esbuild";

const source = fs.readFileSync(new URL("../src/browser/code.ts", import.meta.url), "utf8");
const { code } = transformSync(source, { loader: "ts" });
const { findLine } = await import(`data:text/javascript,${encodeURIComponent(code)}`);

test("the line that a page ran is found where it is now, or not at all", () => {
  const text = ["\uFEFFfail();", "", '  login("ada", { password: "hunter2" });', "fail();", "a(b, c, d);"].join("\r\n");
  for (const [ran, near, line] of [
    ["fail();", 1, 1],
    ["fail();", 3, 4],
    ['login("ada", {password: "***"});', 9, 3],
    ["a(b, …", 5, 5],
    ["fail", 1, undefined],
    ['login("bob", { password: "***" });', 3, undefined],
  ]) {
    assert.equal(findLine(text, ran, near), line, ran);
  }
});
