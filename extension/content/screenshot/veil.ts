// Blanks the frames that an agent may not see. Animations do it, since they change no node and pass any CSP.

import { Failure } from "../../shared/failure.ts";
import { tagOf } from "../snapshot/members.ts";
import { allElements } from "../snapshot/tree.ts";
import { onUndo } from "./undo.ts";

/** As computed styles spell them. The first gives a flat grey; the others are for when `!important` defeats it. */
const VEILS: Record<string, string>[] = [
  { filter: "contrast(0)", backgroundColor: "rgb(128, 128, 128)" },
  { opacity: "0" },
  { clipPath: "inset(50%)" },
];

export function veilFrames(keep: Element[]): number {
  const frames = [...allElements()].filter((element) => holdsFrame(element) && !keep.includes(element));
  for (const frame of frames) {
    if (!VEILS.some((veil) => apply(frame, veil))) {
      const hint = "Ask the user to allow the frame's site, which pages lists.";
      throw new Failure("not_allowed", "the page's CSS keeps a frame that is not allowed from being blanked", hint);
    }
  }
  return frames.filter((frame) => frame.checkVisibility()).length;
}

function apply(frame: Element, veil: Record<string, string>): boolean {
  const animation = frame.animate([veil, veil], { fill: "both" });
  animation.persist();
  onUndo(() => animation.cancel());
  const computed = getComputedStyle(frame);
  return Object.entries(veil).every(([name, value]) => Reflect.get(computed, name) === value);
}

function holdsFrame(element: Element): boolean {
  if (element instanceof HTMLObjectElement) return element.contentWindow !== null;
  return ["iframe", "frame", "embed", "fencedframe"].includes(tagOf(element));
}
