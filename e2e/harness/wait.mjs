import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";

/** Polls until `condition` gives something truthy, and returns that. A condition that throws is tried again. */
export async function until(what, condition, timeoutMs = 20_000) {
  let last = "";
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await pause(15)) {
    try {
      const value = await condition();
      if (value) return value;
    } catch (error) {
      last = `: ${error.message}`;
    }
  }
  assert.fail(`gave up waiting until ${what}${last}`);
}
