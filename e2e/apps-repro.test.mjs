// Bugs in the real apps, from a user's input to a proven fix. bench/repros.mjs takes all of them the whole way.
import assert from "node:assert/strict";
import { test } from "node:test";
import next from "./fixtures/bugs/next.mjs";
import { Project } from "./fixtures/bugs/project.mjs";
import vite from "./fixtures/bugs/vite.mjs";
import { needsDebugger, useWorld } from "./harness/index.mjs";

const world = useWorld();

async function goRound(t, planted, names, without = []) {
  const bugs = planted.bugs.filter(({ name }) => names.includes(name));
  const project = await new Project(world, { ...planted, bugs }).start();
  t.after(() => project.stop());
  assert.deepEqual(await project.round(bugs, { without }), Object.fromEntries(names.map((name) => [name, {}])));
}

const SLOW = ["bisect", "export", "testFails", "testPasses"];

test("on Vite, a bug is saved, fails, is bisected, exported, fixed and proven", (t) => goRound(t, vite, ["debounce"]));

test("a bug of the browser's own device mode fails until it is fixed", needsDebugger, (t) =>
  goRound(t, vite, ["phone"], SLOW),
);

test("on Next, bugs behind a login and on a page that hydrates late fail until they are fixed", (t) =>
  goRound(t, next, ["login", "hydration"], SLOW));
