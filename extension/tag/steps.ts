// Hands an act over to the server when the document goes, so that the remaining steps run in the next one.
import { type Batch, runningBatches } from "../background/act/batch.ts";
import { actHandlers } from "../background/act/index.ts";
import type { ActParams, ActResult } from "../shared/wire.gen.ts";
import { chrome as api } from "./chrome.ts";
import type { Progress } from "./protocol.ts";
import type { Socket } from "./socket.ts";

let lastName = "";
const handedOver = new WeakSet<Batch>();

export function act(params: ActParams): Promise<ActResult> {
  lastName = params.batch;
  return actHandlers.act(params);
}

/** The server sends one at a time. */
function currentBatch(): Batch | undefined {
  return [...runningBatches].find((batch) => !handedOver.has(batch));
}

function progressOf(batch: Batch | undefined): Progress {
  return { done: batch ? batch.done + (batch.progress === "all" ? 1 : 0) : 0, midStep: batch?.progress === "some" };
}

/** Also stops the steps, or they would go on when the back/forward cache revives the document. */
export function handOverSteps(): Progress {
  const batch = currentBatch();
  if (batch) handedOver.add(batch);
  void actHandlers.abandonAct({ batch: lastName });
  return progressOf(batch);
}

/** Firefox closes a page's sockets when a navigation starts, which is before the page can say that it is leaving. */
export function handOverEarly(socket: Socket): void {
  api.webNavigation.onBeforeNavigate?.addListener(() => {
    const batch = currentBatch();
    // Later steps wait for the navigation. One that has yet to send its input would not, and must not run twice.
    const holdsStill = batch && (batch.progress !== "none" || batch.steps[batch.done]?.action === "wait");
    if (holdsStill) socket.tell("navigating", progressOf(batch));
  });
  api.webNavigation.onErrorOccurred?.addListener(() => socket.tell("navigating", null));
  socket.changed.listen(() => socket.up || handOverSteps());
}
