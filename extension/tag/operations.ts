// The background's operations that work inside a page.
import { runningBatches } from "../background/act/batch.ts";
import { actHandlers } from "../background/act/index.ts";
import { networkHandlers } from "../background/network/index.ts";
import { evaluate } from "../background/operations/eval.ts";
import { sync } from "../background/operations/sync.ts";
import { snapshotHandlers } from "../background/snapshot/index.ts";
import { sourcesHandlers } from "../background/sources/index.ts";
import type { Tab } from "../background/tabs.ts";
import { noteTask } from "../background/tasks/running.ts";
import { Failure } from "../shared/failure.ts";
import type { Handlers } from "../shared/messages.ts";
import type { ToBrowser } from "../shared/wire.gen.ts";
import { parsed } from "./navigation.ts";
import type { Panel } from "./panel.ts";
import type { ToTag } from "./protocol.ts";

let lastBatch = "";

/**
 * Stops the steps that are running, and says how far they got. The server runs the rest in the next document,
 * so they must not go on when the back/forward cache revives this one.
 */
export function handOverSteps(): { done: number; midStep: boolean } {
  const [batch] = runningBatches;
  void actHandlers.abandonAct({ batch: lastBatch });
  return { done: batch ? batch.done + (batch.progress === "all" ? 1 : 0) : 0, midStep: batch?.progress === "some" };
}

export function handlersFor(tab: Tab, panel: Panel): Partial<Handlers<ToBrowser>> & Handlers<ToTag> {
  return {
    awaitParsed: () => parsed,
    ...networkHandlers,
    ...sourcesHandlers,
    ...actHandlers,
    sync,
    eval: (params) => evaluate(params).catch(explainStrictPolicy),
    snapshot: (params) => panel.seeThrough(async () => snapshotHandlers.snapshot(params)),
    act(params) {
      lastBatch = params.batch;
      return panel.seeThrough(async () => actHandlers.act(params));
    },
    showTask(task) {
      noteTask({ ...task, tabId: tab.id });
      return { watched: panel.isOpen };
    },
  };
}

/** The extension turns to the debugger here, and its advice on getting one does not apply. */
function explainStrictPolicy(thrown: unknown): never {
  if (!(thrown instanceof Failure) || thrown.code !== "unsupported" || !thrown.message.includes("debugger"))
    throw thrown;
  throw new Failure(
    "unsupported",
    "the page's Content Security Policy forbids eval, and a script tag has no debugger to get past it",
    "Use snapshot, logs and act, or ask the user to add unsafe-eval to script-src while developing.",
  );
}
