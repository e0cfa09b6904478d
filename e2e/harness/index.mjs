import { after, afterEach, before } from "node:test";
import { Site } from "./site.mjs";
import { User } from "./tabwire.mjs";

export { root } from "./binary.mjs";
export { blocksOnXhr, browserPage, chromiumOnly, inFirefox, needsDebugger } from "./family.mjs";
export { refusedUrl, Site } from "./site.mjs";
export { User } from "./tabwire.mjs";
export { until } from "./wait.mjs";

/**
 * Gives the tests of a file one user, one browser (`host`) and one site, and closes their tabs after each test.
 * `world.open(html)` serves a page and opens it.
 */
export function useWorld(options) {
  const world = { open: (html, pageOptions) => world.host.open(world.site.page(html, pageOptions)) };
  before(async () => {
    world.user = new User();
    world.site = await Site.start();
    world.host = await world.user.startBrowser(options);
  });
  afterEach(() => world.host.closeTabs());
  after(async () => {
    world.site?.stop();
    await world.user?.stop();
  });
  return world;
}

for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
