// A replay on pages that Vue and Svelte render on the server, whose controls do nothing until they are hydrated.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { useApp } from "./harness/apps.mjs";
import { useWorld } from "./harness/index.mjs";

const world = useWorld();

/** `?late=PLACE` holds the page up there, without a request that a replay would wait for. */
const HOLD = `export const hold = (place) =>
  new Promise((go) => setTimeout(go, globalThis.location?.search === "?late=" + place ? 2000 : 0));`;

const served = (plugin, start, { server, client }) => ({
  "src/hold.js": HOLD,
  "src/server.js": server,
  "src/client.js": client,
  "src/main.js": `import { hold } from "./hold.js";
    for (const part of [1, 2, 3, 4]) await hold("chain").then(() => import(/* @vite-ignore */ "/src/hold.js?" + part));
    if (location.search !== "?never") hold("import").then(() => import("./client.js"));`,
  "vite.config.js": `${plugin}
    const transformIndexHtml = async (html, { server }) =>
      html.replace('"app">', '"app">' + (await (await server.ssrLoadModule("/src/server.js")).html()));
    export default { plugins: [${start}, { name: "render", transformIndexHtml }] };`,
});

const APPS = {
  vue: {
    places: ["import", "setup", "component", "timer"],
    files: {
      ...served(`import vue from "@vitejs/plugin-vue";`, "vue()", {
        server: `import { renderToString } from "vue/server-renderer"; import { app } from "./app.js";
          export const html = () => renderToString(app());`,
        client: `import { app } from "./app.js"; app().mount("#app");`,
      }),
      "src/app.js": `import { createSSRApp, defineAsyncComponent, h, Suspense } from "vue";
        import { hold } from "./hold.js"; import Shop from "./Shop.vue";
        const Lazy = defineAsyncComponent({
          loader: () => hold("component").then(() => Shop),
          hydrate: (go) => void hold("timer").then(go),
        });
        const Page = { setup: () => hold("setup").then(() => () => [h("p", "Open"), h(Lazy)]) };
        export const app = () => createSSRApp({ render: () => h(Suspense, () => h(Page)) });`,
    },
  },
  svelte: {
    places: ["chain", "start"],
    files: served(`import { svelte } from "@sveltejs/vite-plugin-svelte";`, "svelte()", {
      server: `import { render } from "svelte/server"; import Shop from "./Shop.svelte";
        export const html = () => render(Shop).body;`,
      client: `import { hydrate } from "svelte"; import { hold } from "./hold.js"; import Shop from "./Shop.svelte";
        hold("start").then(() => hydrate(Shop, { target: document.getElementById("app") }));`,
    }),
  },
};

async function verdictOf(url, name, ignore) {
  const steps = [{ action: "click", role: "button", name }];
  const repro = { version: 1, url, steps, symptoms: [{ text: "the cart broke", step: 1 }], ignore };
  fs.writeFileSync(join(world.user.project, "shop.json"), JSON.stringify(repro));
  return (await world.user.cli(["repro", "run", "shop.json"])).stdout;
}

for (const [name, { places, files }] of Object.entries(APPS)) {
  describe(name, () => {
    const app = useApp(name, files);

    for (const place of places) {
      test(`a bug comes back on a page whose ${place} is late`, async () => {
        assert.match(await verdictOf(app.url(`/?late=${place}`), "Crash"), /^fail: .*\nA symptom came back/);
      });
    }

    if (name === "svelte") {
      test("a page that is never hydrated gets its verdict, if the file says so", async () => {
        assert.match(await verdictOf(app.url("/?never"), "Add", ["never hydrates"]), /^pass/);
      });
    }
  });
}
