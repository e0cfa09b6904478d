import fs from "node:fs";
import { Site } from "../e2e/harness/site.mjs";
import { User } from "../e2e/harness/tabwire.mjs";
import { startAgents } from "./agents.mjs";
import { takeCensus } from "./census.mjs";
import { Crowd } from "./crowd.mjs";
import { mountDisk, unmount } from "./disk.mjs";
import { PRESS_SCRIPT, pageOf } from "./page.mjs";
import { Referee } from "./referee.mjs";
import { size } from "./size.mjs";

/** For the extension and the logs. */
const HOME_ROOM = 24 << 20;
const PROJECT_ROOM = 1 << 20;

/** One user with a browser in a real window, a site, agents, and a `bystander` tab that no mishap touches. */
export class World {
  referee = new Referee();
  /** How many the tabs have loaded. */
  documents = 0;
  #opened = 0;
  #passing = [];
  #crowds = [];
  #agents;

  async start() {
    this.user = new User({ race: size.race });
    const { home, project, binary } = this.user;
    for (const [folder, bytes] of [
      [home, fs.statSync(binary).size + HOME_ROOM],
      [project, PROJECT_ROOM],
    ]) {
      mountDisk(folder, bytes);
      this.user.atStop(() => unmount(folder));
    }
    this.site = await Site.start();
    // Without --test-type, a warning about flags would take the place of the debugging bar.
    this.host = await this.user.startBrowser({ family: "chromium", headed: true, args: ["--test-type"] });
    this.browser = this.host.browser;
    this.bystander = await this.open({ lasting: true });
    // What is set up on first use must not count as a leak.
    await this.tryEverything();
    await this.passTab();
    this.baseline = await takeCensus(this);
  }

  tryEverything() {
    return this.referee.tryEverything({ name: "socket", call: (...call) => this.#post(...call) }, this.bystander);
  }

  /** Closed tabs keep their request listeners until the next is opened, so this leaves those of exactly one. */
  async passTab() {
    await this.open();
    await this.tidy();
  }

  async #post(operation, input) {
    return (await this.host.post(operation, input)).body;
  }

  /**
   * Opens a page that signs all it does. Tabs of one `site` may share a process; by default each has its own.
   * One that is `altered` has a mock and a probe.
   */
  async open({ site, script, lasting = false, altered = false } = {}) {
    this.documents++;
    const number = ++this.#opened;
    const identity = { name: `tab${number}.`, colour: (0x204000 + number * 2).toString(16) };
    this.site.file(`/${identity.name}/data`, "text/plain", identity.name);
    this.site.file(`/${identity.name}/press.js`, "text/javascript", PRESS_SCRIPT);
    this.site.file(`/${identity.name}/price`, "text/plain", "real");
    const url = this.site.page(pageOf(identity, script), { host: `${site ?? `site${number}`}.test` });
    const tab = Object.assign(await this.host.open(url), identity, { url, altered });
    if (altered) {
      await tab.call("mock", { match: "/price", body: `mocked for ${tab.name}` });
      await tab.call("probe", { at: "press.js:2", log: "mark" });
    }
    if (!lasting) this.#passing.push(tab);
    return tab;
  }

  agents() {
    this.#agents ??= startAgents(this.user, size.agents);
    return this.#agents;
  }

  async dismissAgents() {
    const agents = (await this.#agents) ?? [];
    this.#agents = undefined;
    await Promise.all(agents.map((agent) => agent.stop()));
  }

  /** Has all agents call on the tabs until the crowd is stopped. */
  async crowd(tabs, options) {
    const crowd = new Crowd(this.referee, await this.agents(), tabs, options);
    this.#crowds.push(crowd);
    return crowd;
  }

  /** Ends what a scenario started, however it went. */
  async tidy() {
    await Promise.allSettled(this.#crowds.splice(0).map((crowd) => crowd.stop()));
    // One by one, since each further connection would count as left over. The browser may be gone.
    for (const { tabId } of this.#passing.splice(0)) {
      await this.#post("navigate", { action: "close", pageId: tabId }).catch(() => {});
    }
  }

  async stop() {
    await this.dismissAgents();
    this.site?.stop();
    await this.user?.stop();
  }
}
