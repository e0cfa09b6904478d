import fs from "node:fs";
import { json } from "node:stream/consumers";
import { App } from "../../e2e/harness/apps.mjs";

const source = (name) => fs.readFileSync(new URL(`checkout/${name}`, import.meta.url), "utf8");

/** The React app with a checkout page, whose API is `site`. What the API holds, no page shows. */
export async function startShop(site) {
  const items = [
    { name: "Tea", price: 7, grams: 263 },
    { name: "Jam", price: 5, grams: 419 },
    { name: "Teapot", price: 31, grams: 1175 },
  ];
  const api = { items, wrap: 3, orders: [], refusal: "the points expired on 1 March" };
  const answer = (path, status, body) =>
    site.route(path, async (request, response) => {
      const text = JSON.stringify(await body(request));
      response.writeHead(status, { "content-type": "application/json" }).end(text);
    });
  answer("/api/cart", 200, () => ({ id: 12, items, options: { wrap: api.wrap } }));
  answer("/api/points", 422, () => ({ error: api.refusal }));
  answer("/api/orders", 201, async (request) => ({ number: `A-${7300 + api.orders.push(await json(request))}` }));

  const app = await new App("react").start({
    "checkout.html": source("checkout.html"),
    "src/Checkout.jsx": source("Checkout.jsx"),
    "src/mount.jsx": source("mount.jsx"),
    "vite.config.js": `import react from "@vitejs/plugin-react";
      export default { plugins: [react()], server: { proxy: { "/api": "${site.url("", "127.0.0.1")}" } } };`,
  });
  return Object.assign(app, { api });
}
