import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useApp } from "./harness/apps.mjs";
import { useWorld } from "./harness/index.mjs";

const world = useWorld();

const pages = {
  react: ["/"],
  vue: ["/"],
  svelte: ["/"],
  "next-turbopack": ["/"],
  "next-webpack": ["/"],
  widgets: [
    "/monaco.html",
    "/monaco.html?textarea",
    "/codemirror.html",
    "/tiptap.html",
    "/lexical.html",
    "/grid.html",
    "/sortable.html",
  ],
};

for (const [name, paths] of Object.entries(pages)) {
  describe(name, () => {
    const app = useApp(name);
    for (const path of paths) {
      test(`${path} has no error, no failed request and no gap`, async () => {
        const tab = await app.open(world.host, path);
        assert.ok(await tab.state());
        const { entries, capture } = await tab.call("logs", { level: "error" });
        assert.deepEqual(entries, []);
        // Monaco starts a worker, whose console the hook cannot hear.
        const gaps = capture.gaps.filter((gap) => !(path.startsWith("/monaco") && gap.endsWith("from its workers")));
        assert.deepEqual(gaps, []);
        assert.deepEqual((await tab.call("network", { failed: true })).requests, []);
      });
    }
  });
}
