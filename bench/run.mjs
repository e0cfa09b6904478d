import fs from "node:fs";
import os from "node:os";
import { Site, User } from "../e2e/harness/index.mjs";
import { missed, table } from "./lib/table.mjs";

const available = fs
  .readdirSync(new URL(".", import.meta.url))
  .filter((file) => file.endsWith(".mjs") && file !== "run.mjs")
  .map((file) => file.slice(0, -".mjs".length));
const names = process.argv.length > 2 ? process.argv.slice(2) : available;
const unknown = names.find((name) => !available.includes(name));
if (unknown) {
  console.error(`There is no benchmark named ${unknown}. There are: ${available.join(", ")}.`);
  process.exit(2);
}

let browserVersion;

async function run(name) {
  const { default: benchmark } = await import(`./${name}.mjs`);
  const user = new User({ race: false });
  const site = await Site.start();
  try {
    const host = await user.startBrowser();
    browserVersion = (await host.browser.cdp.send("Browser.getVersion")).product;
    return await benchmark({ user, site, host });
  } finally {
    site.stop();
    await user.stop();
  }
}

const load = os.loadavg()[0].toFixed(1);
for (const name of names) {
  const rows = await run(name);
  console.log(`### ${name}\n\n${table(rows)}\n`);
  if (rows.some(missed)) process.exitCode = 1;
}
const memory = `${Math.round(os.totalmem() / 2 ** 30)} GB`;
const hardware = `${os.availableParallelism()} cores of ${os.cpus()[0].model}, ${memory}, ${os.type()} ${os.arch()}`;
console.log(`Measured on ${hardware}, with ${browserVersion} and Node ${process.versions.node}, at load ${load}.`);
