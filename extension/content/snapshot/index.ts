import type { Handlers } from "../../shared/messages.ts";
import type { SnapshotContentMethods } from "../../shared/snapshot.ts";
import { devOverlayState, watchScripts } from "./devserver.ts";
import { expectKnock, frameOwner, framePath, knock, listenForKnocks, outOfFrame } from "./frames.ts";
import { drawLabels, eraseLabels } from "./overlay.ts";
import { readFrame } from "./read.ts";
import { elementOf, findElement, supplyRefs } from "./refs.ts";
import { watchPasswords } from "./secrecy.ts";
import { matchSelector } from "./select.ts";
import { closest, isOffLimits } from "./tree.ts";

listenForKnocks();
watchPasswords();
watchScripts();

export const snapshotHandlers: Handlers<SnapshotContentMethods> = {
  supplyRefs,
  holdsRef: ({ ref }) => findElement(ref) !== undefined,
  isOffLimits: ({ ref }) => closest(elementOf(ref), isOffLimits) !== null,
  matchSelector,
  readFrame,
  devOverlayState,
  framePath: () => framePath(),
  expectKnock: ({ token }) => expectKnock(token),
  knock: ({ token }) => knock(token),
  frameOwner: ({ key }) => frameOwner(key),
  outOfFrame: ({ ref, box }) => outOfFrame(elementOf(ref), box),
  drawLabels: ({ refs, fullPage }) => drawLabels(refs, fullPage),
  eraseLabels,
};
