import { Failure } from "../../shared/failure.ts";
import type { ActParams, ActResult, BatchRef, Step } from "../../shared/wire.gen.ts";
import type { Tab } from "../tabs.ts";
import { currentPage, findPage, goneFailure, isGone } from "../target.ts";
import { LATE, until } from "../time.ts";
import { chordOf, modifiersOf } from "./keys.ts";
import { runBatch } from "./run.ts";
import { followTraffic } from "./traffic.ts";

/** For each tab, the end of the last batch in line. */
const lines = new WeakMap<Tab, Promise<unknown>>();

/** The batches that wait or run, by name. */
const unfinished = new Map<string, AbortController>();

export const actHandlers = { act, abandonAct };

export function startAct(): void {
  followTraffic();
}

function act(params: ActParams): Promise<ActResult> {
  const caller = new AbortController();
  unfinished.set(params.batch, caller);
  return actInTurn(params, caller.signal).finally(() => unfinished.delete(params.batch));
}

async function abandonAct({ batch }: BatchRef): Promise<Record<string, never>> {
  unfinished.get(batch)?.abort();
  return {};
}

async function actInTurn({ id, steps, deadline }: ActParams, abandoned: AbortSignal): Promise<ActResult> {
  steps.forEach(checkKeys);
  const named = await findPage(id);
  const { tab } = named;
  const ahead = lines.get(tab) ?? Promise.resolve();
  const finished = Promise.withResolvers<void>();
  lines.set(
    tab,
    ahead.then(() => finished.promise),
  );
  try {
    if ((await until(deadline, ahead)) === LATE) {
      const details = { pageId: named.id, tabId: tab.id, done: 0 };
      throw new Failure("timeout", "another call was acting on this tab all the while, so no step ran", "", details);
    }
    const page = id.startsWith("page-") ? named : await currentPage(tab);
    if (!isGone(page)) return await runBatch(page, steps, deadline, abandoned);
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
