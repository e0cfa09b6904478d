// What Tabwire adds to loading a real app from its dev server, and to a hot update.
import { setTimeout as pause } from "node:timers/promises";
import { App } from "../e2e/harness/apps.mjs";
import { FLOOR, startFloorBrowser } from "./lib/floor.mjs";
import { interleave, rounds } from "./lib/measure.mjs";

const MODULES = 500;
const PATIENCE_MS = 60_000;
const SAVE_GAP_MS = 150;

const numbers = [...Array(MODULES).keys()];
const part = (n) => `export default function Part${n}() {\n  return <li>Part ${n}</li>;\n}\n`;
const PARTS = {
  ...Object.fromEntries(numbers.map((n) => [`src/Part${n}.jsx`, part(n)])),
  "src/main.jsx": `import { createRoot } from "react-dom/client";
    import Shop from "./Shop.jsx";
    ${numbers.map((n) => `import Part${n} from "./Part${n}.jsx";`).join("\n")}
    createRoot(document.getElementById("app")).render(<><Shop />${numbers.map((n) => `<Part${n} />`).join("")}</>);`,
};
const APPS = [
  { title: `a Vite app of ${MODULES} modules`, name: "react", files: PARTS, edited: "src/Shop.jsx" },
  { title: "the Next app", name: "next-turbopack", files: {}, edited: "app/page.js" },
];

// The page times itself, since asking it again and again would take the processor from it.
const CLOCK = `
  running = new Promise((resolve) => Object.defineProperty(window, "app", { set: () => resolve(performance.now()) }));
  shows = (text) => new Promise((resolve) => {
    const look = () => document.querySelector("h1").textContent === text && resolve(Date.now());
    new MutationObserver(look).observe(document.body, { subtree: true, childList: true, characterData: true });
  });`;

export default async function ({ user, host }) {
  const { browser: plain } = await user.startBrowser({ loadExtension: false });
  const listening = await startFloorBrowser(user);
  const rows = [];
  for (const { title, name, files, edited } of APPS) {
    const app = await new App(name).start(files);
    const compare = async (measure, count, sample) => {
      const samplers = {
        ours: () => sample(host.browser),
        without: () => sample(plain),
        floor: () => sample(listening),
      };
      const { ours, without, floor } = await interleave(samplers, rounds(count));
      const compared = { unit: "ms", baseline: without, against: "no extension" };
      rows.push({ measure, value: ours, ...compared, maxRatio: 1.2 }, { measure: FLOOR, value: floor, ...compared });
    };
    try {
      await compare(`Cold load of ${title}`, 5, (browser) => inApp(browser, app, (_, loadMs) => loadMs));
      await compare(`Hot update of ${title}`, 2, (browser) =>
        inApp(browser, app, (page) => updates(page, app, edited)),
      );
    } finally {
      await app.stop();
    }
  }
  return rows;
}

/** Loads the app with an empty cache, in a tab that lasts for `work`. So only one browser at a time hears an update. */
async function inApp(browser, app, work) {
  const target = await browser.open("about:blank");
  const page = await browser.attach(target);
  try {
    await page.send("Network.clearBrowserCache");
    await page.send("Page.enable");
    await page.send("Page.addScriptToEvaluateOnNewDocument", { source: CLOCK });
    await page.send("Page.navigate", { url: app.url() });
    return await work(page, await page.eval(inTime("running")));
  } finally {
    await browser.close(target);
  }
}

function inTime(promise) {
  return `Promise.race([${promise}, new Promise((_, reject) => setTimeout(reject, ${PATIENCE_MS}, "it took too long"))])`;
}

/** The median time from saving a file until the page shows its new heading. */
async function updates(page, app, file) {
  const { ms } = await interleave(
    {
      async ms() {
        // A watcher ignores a change that follows another at once.
        await pause(SAVE_GAP_MS);
        const text = `Shop ${Date.now()}`;
        await page.eval(`void (shown = shows("${text}"))`);
        const savedAt = Date.now();
        app.write(file, app.read(file).replace(/<h1>.*<\/h1>/, `<h1>${text}</h1>`));
        return (await page.eval(inTime("shown"))) - savedAt;
      },
    },
    { rounds: 5 },
  );
  return ms;
}
