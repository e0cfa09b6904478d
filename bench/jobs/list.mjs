// The jobs. `ask` is all that a script may know, and is the same for every tool. `prepare` is what happened before
// the agent was asked, and costs nothing. `answer` gives what the replies must hold, from the app's state or source.
// Every click is real input. With `element.click()`, any tool that evaluates would do most jobs in one call.
import assert from "node:assert/strict";
import { until } from "../../e2e/harness/wait.mjs";

const CHECKOUT = "src/Checkout.jsx";
const checkout = ({ shop }) => shop.url("/checkout.html");
const sum = (items, field) => items.reduce((total, item) => total + item[field], 0);
const shows = (tool, text) =>
  until(`the page shows ${text}`, async () => (await tool.read("app.state().message")) === text);

export const jobs = {
  errorLine: {
    title: "Find an error's original line",
    page: ({ shop }) => shop.url("/"),
    // Which line of my source throws when this button is pressed?
    ask: () => ({ button: "Crash" }),
    answer: ({ shop }) => `${shop.placeOf("src/Shop.jsx", "the cart broke").replace("src/", "")}:`,
  },

  failedRequest: {
    title: "Find why a request failed",
    page: checkout,
    async prepare({ tool }) {
      await tool.press("button", "Redeem points");
      await shows(tool, "Something went wrong.");
    },
    // A request has just failed. What reason did the server give?
    ask: () => ({}),
    answer: ({ shop }) => shop.api.refusal,
  },

  form: {
    title: "Fill a form and confirm it",
    page: checkout,
    prepare: ({ shop }) => shop.api.orders.splice(0),
    // Order with these details. What does the page say then?
    ask: () => ({
      fields: { Name: "Test Buyer", Email: "buyer@shop.example", City: "Oslo" },
      checkbox: "Gift wrap",
      button: "Place order",
    }),
    async answer({ shop, tool }) {
      assert.deepEqual(shop.api.orders, [
        { name: "Test Buyer", email: "buyer@shop.example", city: "Oslo", wrap: "on" },
      ]);
      await shows(tool, "Thank you. Your order is A-7301.");
      return "A-7301";
    },
  },

  grid: {
    title: "Sort a grid",
    page: ({ widgets }) => widgets.url("/grid.html"),
    // Sort by this column. Which way is the grid sorted then?
    ask: () => ({ column: "Price" }),
    async answer({ tool }) {
      assert.deepEqual(await tool.read("app.state().sort"), { price: "asc" });
      assert.equal(await tool.read("app.state().rows[0].price"), 1);
      return "ascending";
    },
  },

  phone: {
    title: "Check a page on a phone",
    page: checkout,
    // How wide is the page on this phone? Leave the window as it was.
    ask: async ({ tool }) => ({
      device: "iPhone 16",
      screen: { width: 393, height: 852 },
      window: await tool.read("({ width: innerWidth, height: innerHeight })"),
    }),
    async answer({ shop, tool }, { window }) {
      await until("the window is as it was", async () => (await tool.read("innerWidth")) === window.width);
      return /width: (\d+)px/.exec(shop.read("checkout.html"))[1];
    },
  },

  errorState: {
    title: "Check an error state",
    page: checkout,
    prepare: ({ shop }) => shop.api.orders.splice(0),
    // What does the page say when this button's request gets a 500? Leave the API working.
    ask: () => ({ button: "Place order", path: "/api/orders" }),
    async answer({ shop, tool }) {
      const message = await tool.read("app.state().message");
      assert.deepEqual([message, shop.api.orders], ["We could not take your order.", []]);
      await tool.press("button", "Place order");
      await shows(tool, "Thank you. Your order is A-7301.");
      return message;
    },
  },

  variable: {
    title: "Read a variable",
    page: checkout,
    // What does this local variable hold at this line when the button is pressed? Edit nothing, and leave nothing set.
    ask({ shop }) {
      const code = "return grams";
      return { button: "Show shipping", variable: "grams", file: CHECKOUT, at: shop.placeOf(CHECKOUT, code), code };
    },
    answer: ({ shop }) => String(sum(shop.api.items, "grams")),
  },

  fix: {
    title: "Confirm a fix",
    page: checkout,
    async prepare({ shop, tool }) {
      await tool.press("checkbox", "Gift wrap");
      await tool.press("button", "Show total");
      assert.equal(await tool.read("app.state().message"), "");
      await tool.read("Object.assign(window, { before: app }) && true");
      shop.edit(CHECKOUT, "cart.extras", "cart.options");
      await until("the hot update has run", () => tool.read("app !== before"));
    },
    // These two clicks threw, and the source is now fixed. From a new load, do they show this text, and no error?
    ask: ({ shop }) => ({
      checkbox: "Gift wrap",
      button: "Show total",
      text: `Total: ${sum(shop.api.items, "price") + shop.api.wrap} EUR`,
    }),
    /** The script gives a verdict, so it runs a second time with the bug back in, and must then give the other. */
    breakAgain: ({ shop }) => shop.edit(CHECKOUT, "cart.options", "cart.extras"),
  },
};
