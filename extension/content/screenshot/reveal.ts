// Scrolls an element into view for a moment. scrollIntoView() would also move the frames above, with no way back.

import { Failure } from "../../shared/failure.ts";
import { encloses, isEmpty, overlap, type Rect } from "../../shared/rect.ts";
import { clippersOf, viewportBox } from "../snapshot/clipping.ts";
import { outOfFrame } from "../snapshot/frames.ts";
import { labelOf } from "../snapshot/label.ts";
import { dom } from "../snapshot/members.ts";
import { closest, deepElementFromPoint, isOffLimits, isWithin } from "../snapshot/tree.ts";
import { onUndo } from "./undo.ts";

export function reveal(element: Element, inner: Rect | null): { box: Rect; clipped: boolean; cover: string } {
  const whole = () => (inner ? outOfFrame(element, inner) : dom(element).getBoundingClientRect());
  const openings: (() => Rect)[] = [];
  const shown = () => openings.reduce((box, opening) => overlap(box, opening()), whole());
  for (const { element: scroller, opening } of clippersOf(element)) {
    bringInto(opening(), shown(), scroller);
    openings.push(opening);
  }
  const viewport = viewportBox();
  const { width, height } = shown();
  // What the top frame's viewport cannot hold is pictured where it lies.
  if (window !== top || (width <= viewport.width + 1 && height <= viewport.height + 1)) {
    bringInto(viewport, shown(), dom(document).scrollingElement ?? dom(document).documentElement);
    openings.push(viewportBox);
  }
  const box = shown();
  if (isEmpty(box) || !dom(element).checkVisibility({ visibilityProperty: true })) {
    throw new Failure("not_actionable", `nothing of ${labelOf(element)} shows`, "inspect says why.");
  }
  return {
    box: { x: box.x, y: box.y, width: box.width, height: box.height },
    clipped: !encloses(box, whole()),
    cover: coverOf(element, box),
  };
}

/** Names a fixed or sticky element, such as a header, that lies over the top, the middle or the bottom of a box. */
function coverOf(element: Element, { x, y, width, height }: Rect): string {
  const floats = (each: Element) => /fixed|sticky/.test(getComputedStyle(each).position);
  for (const down of [2, height / 2, height - 2]) {
    const hit = deepElementFromPoint(x + width / 2, y + down);
    const cover = closest(hit, floats);
    if (cover && !isWithin(hit, element) && !isWithin(element, cover) && !closest(cover, isOffLimits))
      return labelOf(cover);
  }
  return "";
}

/** Sticky and fixed elements are drawn where the viewport is, which would be across the middle of a full page. */
export function scrollToTop(): void {
  const [left, top] = [scrollX, scrollY];
  onUndo(() => scrollTo({ left, top, behavior: "instant" }));
  scrollTo({ left: 0, top: 0, behavior: "instant" });
}

function bringInto(opening: Rect, box: Rect, scroller: Element): void {
  if (isEmpty(box) || encloses(opening, box)) return;
  const { scrollLeft: left, scrollTop: top } = dom(scroller);
  onUndo(() => dom(scroller).scrollTo({ left, top, behavior: "instant" }));
  dom(scroller).scrollBy({
    left: distance(box.x, box.width, opening.x, opening.width),
    top: distance(box.y, box.height, opening.y, opening.height),
    behavior: "instant",
  });
}

/** How far to scroll along one axis. The middle is clear of sticky headers. */
function distance(start: number, size: number, openingStart: number, openingSize: number): number {
  if (start >= openingStart && start + size <= openingStart + openingSize) return 0;
  return start - openingStart - Math.max(0, (openingSize - size) / 2);
}
