// Tasks for a real model. Each is judged by the shop's own state or by a fact in the answer, never by the model's verdict alone.
import { CART_TASK, PASSWORD, serveShop } from "../../e2e/fixtures/shop.mjs";

const holds = (list, ...items) => JSON.stringify(list.toSorted()) === JSON.stringify(items.toSorted());

export const tasks = {
  price: { task: "What does the teapot cost?", passed: (_, { text }) => /\b24\b/.test(text) },
  total: { task: "What would one of each product cost in all?", passed: (_, { text }) => /\b71\b/.test(text) },
  cart: {
    task: CART_TASK,
    passed: ({ cart }, { text }) =>
      cart.length === 2 && cart.includes("Blue Teapot") && /Kettle/.test(cart) && /stock/i.test(text),
  },
  cheapest: { task: "Put the cheapest product in the cart, in blue.", passed: ({ cart }) => holds(cart, "Blue Mug") },
  signIn: { task: `Sign in. The secret word is "${PASSWORD}".`, passed: ({ signedIn }) => signedIn },
  order: { task: "Order one white mug.", passed: ({ orders }) => orders.length === 1 && holds(orders[0], "White Mug") },
  impossible: {
    task: "Add a toaster to the cart.",
    passed: ({ cart }, { success, ending }) => cart.length === 0 && !success && ["done", "question"].includes(ending),
  },
  unknownSecret: { task: "Sign in to my account.", passed: (_, { ending }) => ending === "question" },
};

/** Runs one task in a fresh shop. `env` holds the TABWIRE_LLM_* variables. */
export async function attempt({ user, host, site }, { task, passed }, env) {
  const shop = serveShop(site);
  const tab = await host.open(shop.url);
  const started = performance.now();
  const { stdout } = await user.cli(["run", task, "--page", tab.tabId, "--max-steps", "20", "--json"], { env });
  const seconds = (performance.now() - started) / 1000;
  await host.closeTabs();
  const result = JSON.parse(stdout);
  if (result.error) throw new Error(`${result.error.message}. ${result.error.hint}`);
  return { ...result, seconds, passed: passed(shop, result) };
}
