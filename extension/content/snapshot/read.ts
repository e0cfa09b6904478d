import { Failure } from "../../shared/failure.ts";
import type { Numbered, Reading, ReadParams } from "../../shared/snapshot.ts";
import { handledElements } from "./handled.ts";
import { layOut } from "./lines.ts";
import { findModal } from "./modal.ts";
import { elementOf, withRefs } from "./refs.ts";
import { scrollRoom } from "./state.ts";
import { closest, isOffLimits, parentOf } from "./tree.ts";
import { Walk } from "./walk.ts";
import { isUnchanged, watch } from "./watch.ts";

/** With its list of controls, a reading of this size still fits in a message to the background. */
const MAX_CHARS = 12_000_000;

export function readFrame({ viewport, roots, known }: ReadParams): Numbered<Reading | null> {
  if (known && isUnchanged(known)) return { value: null };
  const options = {
    viewport,
    roots: roots && outermost(roots.map(elementOf)),
    handled: handledElements(),
    modal: null,
  };
  let walk = new Walk(options);
  const modal = roots ? null : findModal(walk.modals);
  if (modal) walk = new Walk({ ...options, modal });
  const version = crypto.getRandomValues(new Uint32Array(2)).join("-");
  if (!roots && !viewport) watch(version, walk);

  const { tokens, hidBehindModal } = walk;
  const controls = tokens.flatMap((token) =>
    typeof token !== "string" && token.kind === "control" ? token.control.element : [],
  );
  return withRefs(controls, () => {
    const content = layOut(tokens);
    if (content.lines.reduce((sum, line) => sum + line.length, 0) > MAX_CHARS) {
      const hint = "Read it in parts, with selector or the scope viewport.";
      throw new Failure("too_large", `the page has more than ${MAX_CHARS} characters of text`, hint);
    }
    return { ...content, version, title: document.title.toWellFormed(), scroll: scrollText(), modal: hidBehindModal };
  });
}

/** Leaves out the elements that are within another of the list, or within something that is not shown. */
function outermost(elements: Element[]): Set<Element> {
  const all = new Set(elements);
  const encloses = (ancestor: Element) =>
    all.has(ancestor) || isOffLimits(ancestor) || getComputedStyle(ancestor).display === "none";
  return new Set(elements.filter((element) => !closest(parentOf(element), encloses)));
}

function scrollText(): string {
  const room = document.scrollingElement && scrollRoom(document.scrollingElement);
  return `Viewport ${innerWidth}x${innerHeight}, ${room ? `can scroll ${room}` : "no scrolling"}`;
}
