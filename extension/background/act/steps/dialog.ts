import { Failure } from "../../../shared/failure.ts";
import type { Dialog, Step } from "../../../shared/wire.gen.ts";
import { MAX_WAIT_MS } from "../aim.ts";
import { type Batch, Blocked } from "../batch.ts";

export async function dialog(batch: Batch, { accept = false, text, timeoutMs = MAX_WAIT_MS }: Step): Promise<void> {
  const { dialogs, answered } = batch;
  const verb = accept ? "accepted" : "dismissed";
  await batch
    .when(dialogs.passed, () => answered.length > 0, Date.now() + timeoutMs)
    .catch((thrown) => {
      if (!(thrown instanceof Blocked)) throw thrown;
    });
  const early = answered.shift();
  if (early) return batch.note(`${verb} ${early}`);
  await dialogs.awaitDebugger();
  const open = dialogs.current;
  if (!open) throw new Failure("not_actionable", "no dialog is open", "Put this step after the one that opens it.");
  if (!open.answerable) throw unanswerable(batch, open);
  await batch.caller.refresh();
  batch.requireWanted();
  batch.activity.beginInput();
  await dialogs.answer({ accept, text });
  batch.progress = "all";
  batch.note(`${verb} ${open.type}: ${open.message}`);
  if (open.type === "beforeunload" && !accept) batch.resume = undefined;
  await batch.resume?.();
}

function unanswerable(batch: Batch, { type }: Dialog): Failure {
  if (batch.dialogs.seenByDebugger) {
    return new Failure(
      "not_allowed",
      `the ${type} belongs to a site that is not allowed`,
      "Ask the user to answer it.",
    );
  }
  const hint =
    "Ask the user to answer it, or reload the tab. Next time put the dialog step into the same call, " +
    "straight after the step that opens it.";
  const reason = `the ${type} opened while the debugger was not attached, and the browser lets only the user answer such a one`;
  return new Failure("dialog_open", reason, hint);
}
