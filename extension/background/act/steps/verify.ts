// What steps that set a value share.
import { isObstacle } from "../../../shared/act.ts";
import { Failure } from "../../../shared/failure.ts";
import type { Step } from "../../../shared/wire.gen.ts";
import type { Located } from "../../snapshot/frames.ts";
import { find } from "../aim.ts";
import type { Batch } from "../batch.ts";

/** Runs input that the content script may turn down before it changes anything. */
export async function tryInput<T>(batch: Batch, { frame }: Located, input: () => Promise<T>): Promise<T> {
  batch.lastInput();
  const answer = await batch.commit(frame, input);
  if (isObstacle(answer)) batch.retract("none");
  return answer;
}

/** Reads an element once the page has had its turn. Gives undefined, with a note, if the element is gone by then. */
export async function readBack<T>(batch: Batch, step: Step, element: Located, read: (at: Located) => Promise<T>) {
  await batch.ask(element.frame, "actYield", null);
  const isGone = (thrown: unknown) => thrown instanceof Failure && /stale_ref|not_actionable/.test(thrown.code);
  try {
    return await read(element).catch(async (thrown) => {
      if (!isGone(thrown) || !(step.selector || step.role || step.name)) throw thrown;
      return read(await find(batch, step));
    });
  } catch (thrown) {
    if (!isGone(thrown)) throw thrown;
    batch.note(`the element went away, so ${batch.unverified} could not be read back`);
    return undefined;
  }
}

/** The browser's own pickers are out of the debugger's reach, and a page can tell. */
export function noteScripted(batch: Batch): void {
  if (batch.trusted) batch.note("set by script, so its events are not trusted");
}
