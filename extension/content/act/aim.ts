// Finds the point at which an element takes the pointer, or what keeps it from that.

import type { Aim, Needs, Obstacle, Point } from "../../shared/act.ts";
import { NO_SIZE } from "../../shared/failure.ts";
import { imageOf, pointerTargetAt } from "../snapshot/areas.ts";
import { outOfFrame } from "../snapshot/frames.ts";
import { labelOf } from "../snapshot/label.ts";
import { dom, matches } from "../snapshot/members.ts";
import { isClickable } from "../snapshot/refs.ts";
import { isCalm } from "../snapshot/watch.ts";
import { boxesOf, holds, isDisabled, isFrame, isVisible, labelsOf, lineage } from "./elements.ts";

const ALIGNMENTS: ScrollLogicalPosition[] = ["center", "end", "start"];
/** Where to try within a box, as fractions of its sides. */
// biome-ignore format: a table
const SPOTS = [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.15], [0.5, 0.85]] as const;
/** For an element whose usual spots all belong to controls within it. */
// biome-ignore format: a table
const MARGINS = [[0.02, 0.5], [0.98, 0.5], [0.02, 0.05], [0.98, 0.95], [0.3, 0.5], [0.7, 0.5]] as const;
const CONTROLS = "a[href], button, input, select, textarea, summary, [role=button], [role=link], [role=checkbox]";

/** Whether the pointer on `hit` acts on `element`. A link within its label takes the click for itself. */
export function reaches(hit: Element | null, element: Element): boolean {
  if (!hit || isFrame(hit)) return false;
  if (holds(element, hit)) return true;
  const control = lineage(hit).find((each) => matches(each, CONTROLS));
  if (labelsOf(element).some((label) => holds(label, hit) && !(control && holds(label, control)))) return true;
  if (isCaptionOf(hit, element)) return true;
  // The icon or caption of a button often lets the pointer through to the button.
  return control === hit && holds(hit, element) && getComputedStyle(element).pointerEvents === "none";
}

/** A custom dropdown draws its value over its input, within one box of about the input's height. */
function isCaptionOf(hit: Element, element: Element): boolean {
  if (!matches(element, "input[role=combobox]") || !dom(hit).textContent?.trim()) return false;
  const box = lineage(element)
    .slice(1, 4)
    .find((each) => holds(each, hit));
  const compact = box && dom(box).getBoundingClientRect().height <= 2 * dom(element).getBoundingClientRect().height;
  return !!compact && dom(box).querySelectorAll(CONTROLS).length === 1;
}

/** The control within `element` that would take a click at `hit` for itself, such as a row's Delete button. */
function rivalAt(hit: Element | null, element: Element): Element | undefined {
  const above = lineage(hit);
  const between = above.slice(0, Math.max(0, above.indexOf(element)));
  const rival = between.findLast((each) => matches(each, `${CONTROLS}, [onclick]`) || isClickable(each));
  if (!rival || (element instanceof HTMLLabelElement && element.control === rival)) return undefined;
  // A mere wrapper stands for its control.
  return dom(element).textContent.trim() === dom(rival).textContent.trim() ? undefined : rival;
}

function pointsIn(box: DOMRect, spots: readonly (readonly [number, number])[]): Point[] {
  const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
  const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
  if (width <= 0 || height <= 0) return [];
  return spots.map(([across, down]) => ({ x: left + width * across, y: top + height * down }));
}

function search(element: Element, faces: Element[], needs: Needs): Pick<Aim, "point" | "rival"> | Obstacle {
  const boxes = faces.flatMap(boxesOf);
  const points = boxes.flatMap((box) => pointsIn(box, SPOTS));
  const [first] = points;
  if (innerWidth === 0 && window === top) return { obstacle: NO_SIZE };
  if (!first) return { obstacle: `${labelOf(element)} is outside the viewport, and scrolling does not bring it in` };
  const free = points.find(({ x, y }) => reaches(pointerTargetAt(x, y), element));
  if (free) {
    const rival = rivalAt(pointerTargetAt(free.x, free.y), element);
    if (!rival) return { point: free };
    const own = [...points, ...boxes.flatMap((box) => pointsIn(box, MARGINS))].find(({ x, y }) => {
      const hit = pointerTargetAt(x, y);
      return reaches(hit, element) && !rivalAt(hit, element);
    });
    return own ? { point: own } : { point: free, rival: labelOf(rival) };
  }
  const hit = pointerTargetAt(first.x, first.y);
  if (!needs.onTop && !isFrame(hit)) return { point: first };
  return { obstacle: `${labelOf(element)} ${whyUnreached(element, hit)}`, frame: isFrame(hit) && holds(element, hit) };
}

function whyUnreached(element: Element, hit: Element | null): string {
  if (isFrame(hit) && holds(element, hit)) return "shows a frame";
  if (hit && !holds(hit, element)) return `is covered by ${labelOf(hit)}`;
  if (lineage(element).some((each) => dom(each).hasAttribute("inert"))) return "is inert";
  if (getComputedStyle(element).pointerEvents === "none") return "has pointer-events: none";
  return hit ? `is clipped or covered by ${labelOf(hit)}` : "is out of the pointer's reach";
}

export function aim(element: Element, needs: Needs, attempt: number): Aim | Obstacle {
  // A styled checkbox hides its input and shows the label.
  const isToggle = matches(element, "input[type=checkbox], input[type=radio]");
  const faces = [element, ...(isToggle ? labelsOf(element) : [])].filter(isVisible);
  if (faces.length === 0 && matches(element, "select option")) {
    return { obstacle: `${labelOf(element)} is in the browser's own menu, which takes a select step on its select` };
  }
  if (faces.length === 0) return { obstacle: `${labelOf(element)} is not visible` };
  if (needs.enabled && isDisabled(element)) return { obstacle: `${labelOf(element)} is disabled` };
  let found = search(element, faces, { ...needs, onTop: true });
  // What hides a frame's element may lie outside the frame, so a further attempt there always scrolls.
  if ("point" in found && (attempt === 0 || window === top)) {
    return { ...found, scrolled: false, calm: window === top && isCalm() };
  }
  const block = ALIGNMENTS[attempt % ALIGNMENTS.length];
  dom(boxFor(faces.at(-1) ?? element))?.scrollIntoView({ block, inline: block, behavior: "instant" });
  found = search(element, faces, needs);
  return "point" in found ? { ...found, scrolled: true } : found;
}

/** What to scroll to for an element, which may have no box of its own. */
function boxFor(element: Element): Element | null | undefined {
  if (element instanceof HTMLAreaElement) return imageOf(element);
  return getComputedStyle(element).display === "contents" ? dom(element).firstElementChild : element;
}

export function through(frame: Element, inner: Point): Aim | Obstacle {
  const { x, y } = outOfFrame(frame, { ...inner, width: 0, height: 0 });
  const hit = pointerTargetAt(x, y);
  if (hit === frame) return { point: { x, y }, scrolled: false };
  // The browser does not always carry a frame's scrollIntoView to another site's document.
  if (!hit) frame.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  return { obstacle: `the frame ${labelOf(frame)} ${whyUnreached(frame, hit)}` };
}

export function probe({ x, y }: Point): Obstacle | null {
  const hit = pointerTargetAt(x, y);
  if (!hit) return { obstacle: "the pointer would leave the viewport" };
  return isFrame(hit) ? { obstacle: `the pointer would enter the frame ${labelOf(hit)}`, frame: true } : null;
}
