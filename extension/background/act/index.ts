import { Failure } from "../../shared/failure.ts";
import { Queues } from "../../shared/queues.ts";
import { LATE, until } from "../../shared/time.ts";
import type { ActParams, ActResult, Step } from "../../shared/wire.gen.ts";
import type { Caller } from "../core/caller.ts";
import type { Tab } from "../core/tabs.ts";
import { currentPage, findPage, goneFailure, isGone } from "../core/target.ts";
import { profiled } from "../profile/index.ts";
import { chordOf, modifiersOf } from "./keys.ts";
import { runBatch } from "./run.ts";

export { followTraffic as startAct } from "./traffic.ts";

/** A tab runs one batch at a time. */
const lines = new Queues<Tab>();

export async function act({ id, steps, deadline, profile }: ActParams, caller: Caller): Promise<ActResult> {
  steps.forEach(checkKeys);
  const named = await findPage(id);
  const { tab } = named;
  const ahead = lines.run(tab, () => {});
  const finished = Promise.withResolvers<void>();
  void lines.run(tab, () => finished.promise);
  try {
    if ((await until(deadline, caller.during(ahead))) === LATE) {
      const details = { pageId: named.id, tabId: tab.id, done: 0 };
      throw new Failure("timeout", "another call was acting on this tab all the while, so no step ran", "", details);
    }
    const page = id.startsWith("page-") ? named : await currentPage(tab);
    const run = () => runBatch(page, steps, deadline, caller);
    if (!isGone(page)) return await (profile ? profiled(page, { deadline }, run) : run());
    const gone = await goneFailure(page);
    gone.details.done = 0;
    throw gone;
  } finally {
    finished.resolve();
  }
}

/** A misspelt key is refused before any step runs. */
function checkKeys({ action, key, modifiers }: Step, index: number): void {
  try {
    modifiersOf(modifiers);
    if (key !== undefined) chordOf(key);
  } catch (thrown) {
    if (thrown instanceof Failure) thrown.message = `step ${index + 1} (${action}): ${thrown.message}`;
    throw thrown;
  }
}
