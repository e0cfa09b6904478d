import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { OPERATIONS } from "./referee.mjs";

/** Agents that go through the tabs and the operations, each with one call under way, until they are stopped. */
export class Crowd {
  #faults = [];
  #turn = 0;
  #stopped = false;
  #working;

  /** `rulesFor(tab)` gives the referee's options. `paceMs` leaves the machine time for the abuse itself. */
  constructor(referee, agents, tabs, { rulesFor = () => ({}), operations = OPERATIONS, paceMs = 20 } = {}) {
    const work = async (agent, seat) => {
      for (let step = seat; !this.#stopped; step++) {
        const tab = tabs[this.#turn++ % tabs.length];
        const operation = operations[step % operations.length];
        await referee.probe(agent, tab, operation, rulesFor(tab)).catch((fault) => this.#faults.push(fault.message));
        await pause(paceMs);
      }
    };
    this.#working = Promise.all(agents.map(work));
  }

  /** Waits for the calls under way, and fails if any call ended wrongly. */
  async stop() {
    this.#stopped = true;
    await this.#working;
    assert.ok(this.#faults.length === 0, `${this.#faults.length} wrong:\n${this.#faults.slice(0, 8).join("\n")}`);
  }
}
