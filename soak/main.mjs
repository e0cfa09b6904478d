// The scenarios share one browser. Those that end the host come last, since a new host would hide a leak.
import { after, afterEach, before, test } from "node:test";
import { checkCalls, checkLeftovers, checkProcesses } from "./census.mjs";
import { fullDisk, readOnlyHome } from "./disk.mjs";
import { hostileScenarios } from "./hostile.mjs";
import { flood, reloads, stallSubscribers, subscribersAreDropped } from "./load.mjs";
import { browserClosed, linkMishaps, tabMishaps } from "./mishaps.mjs";
import { size } from "./size.mjs";
import { World } from "./world.mjs";

const world = new World();
before(() => world.start());
afterEach(() => world.tidy());
after(() => world.stop());
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));

const scenarios = {
  "a call leaves no object in the background": checkCalls,
  "subscribers that stop reading hold up nobody": stallSubscribers,
  [`${size.tabs} tabs log ${size.entries} entries under ${size.agents} agents`]: flood,
  [`${size.reloads} reloads`]: reloads,
  ...tabMishaps,
  ...hostileScenarios,
  "the disk is full": fullDisk,
  "the subscribers that stopped reading are let go": subscribersAreDropped,
  "no goroutine, file, listener or debugger session is left over": checkLeftovers,
  ...linkMishaps,
  "the home is read-only": readOnlyHome,
  "the browser is closed": browserClosed,
  "no process is left over": checkProcesses,
};
for (const [name, run] of Object.entries(scenarios)) test(name, (t) => run(world, t));

test("every call ended in a right answer or a named error", (t) => world.referee.report(t));
