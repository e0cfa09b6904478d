import { Failure } from "../../shared/failure.ts";
import type { Numbered, ReadParams, ReadResult } from "../../shared/snapshot.ts";
import { afterAnswer } from "../afterwards.ts";
import { screenBox } from "../screen.ts";
import { attentionAfter } from "./attention.ts";
import { findDevOverlays } from "./devserver.ts";
import { handledElements } from "./handled.ts";
import { layOut } from "./lines.ts";
import { dom } from "./members.ts";
import { declaresModal, findModal } from "./modal.ts";
import { elementOf, withRefs } from "./refs.ts";
import { scrollRoom } from "./state.ts";
import { closest, isOffLimits, parentOf } from "./tree.ts";
import { Walk, type WalkOptions } from "./walk.ts";
import { isUnchanged, watch } from "./watch.ts";

/** With its list of controls, a reading of this size still fits in a message to the background. */
const MAX_CHARS = 12_000_000;

export function readFrame({ viewport, roots, known, targets }: ReadParams): Numbered<ReadResult> {
  const attention = () => targets && attentionAfter(targets);
  if (known && isUnchanged(known)) return { value: { attention: attention() } };
  const options = {
    viewport,
    roots: roots && outermost(roots.map(elementOf)),
    handled: handledElements(),
    modal: null,
    overlays: roots ? [] : findDevOverlays(),
  };
  const { walk, note } = walkInFront(options);
  const version = `${Math.random()}`;
  if (!roots && !viewport) afterAnswer(() => watch(version, walk));

  const { tokens } = walk;
  const controls: Element[] = [];
  for (const token of tokens)
    if (typeof token !== "string" && token.kind === "control") controls.push(token.control.element);
  return withRefs(controls, () => {
    const content = layOut(tokens);
    if (content.lines.reduce((sum, line) => sum + line.length, 0) > MAX_CHARS) {
      const hint = "Read it in parts, with selector or the scope viewport.";
      throw new Failure("too_large", `the page has more than ${MAX_CHARS} characters of text`, hint);
    }
    const reading = {
      ...content,
      version,
      modal: walk.hidBehindModal,
      title: dom(document).title.toWellFormed(),
      scroll: scrollText(),
      note,
    };
    return { reading, attention: attention() };
  });
}

/** Only a first walk can find a modal, since it may be in any shadow root. */
function walkInFront(options: WalkOptions): { walk: Walk; note: string } {
  const whole = new Walk(options);
  const modal = options.roots ? null : findModal(whole.modals);
  if (!modal) return { walk: whole, note: "" };
  const walk = new Walk({ ...options, modal });
  // A bare layer is a spinner or a mistake, and then the page under it is what matters.
  if (!declaresModal(modal) && !walk.foundControl)
    return { walk: whole, note: "A layer covers the viewport, and takes all clicks." };
  return { walk, note: walk.hidBehindModal ? "What lies behind the modal is left out; a selector reaches it." : "" };
}

/** Leaves out the elements that are within another of the list, or within something that is not shown. */
function outermost(elements: Element[]): Set<Element> {
  const all = new Set(elements);
  const encloses = (ancestor: Element) =>
    all.has(ancestor) || isOffLimits(ancestor) || getComputedStyle(ancestor).display === "none";
  return new Set(elements.filter((element) => !closest(parentOf(element), encloses)));
}

function scrollText(): string {
  const { scrollingElement } = dom(document);
  const room = scrollingElement && scrollRoom(scrollingElement);
  const { width, height } = screenBox();
  return `Viewport ${Math.round(width)}x${Math.round(height)}, ${room ? `can scroll ${room}` : "no scrolling"}`;
}
