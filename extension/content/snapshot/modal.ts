// Finds the modal that keeps the user from the rest of a page, and what is on top of it.
import { dom, matches, tagOf } from "./members.ts";
import { closest, deepElementFromPoint, isOffLimits, isWithin } from "./tree.ts";

const INSET = 2;

export function declaresModal(element: Element): boolean {
  return (
    dom(element).getAttribute("aria-modal") === "true" || (tagOf(element) === "dialog" && matches(element, ":modal"))
  );
}

/** Picks the topmost of the visible elements that say they are modal, or else a layer that covers the viewport. */
export function findModal(declared: Element[]): Element | null {
  const open = declared.filter((element) => middleOf(element));
  return open.findLast(isOnTop) ?? open.at(-1) ?? coveringLayer();
}

function coveringLayer(): Element | null {
  const { clientWidth, clientHeight } = dom(document).scrollingElement ?? dom(document).documentElement;
  const layer = closest(deepElementFromPoint(INSET, INSET), (element) => {
    const { position, zIndex } = getComputedStyle(element);
    if (position !== "fixed" || !(Number(zIndex) > 0)) return false;
    const { left, top, right, bottom } = dom(element).getBoundingClientRect();
    return left <= INSET && top <= INSET && right >= clientWidth - INSET && bottom >= clientHeight - INSET;
  });
  return closest(layer, isOffLimits) ? null : layer;
}

/** Whether an element outside the modal is in front of it, as the menu of a select in a dialog is. */
export function risesAbove(modal: Element, element: Element, style: CSSStyleDeclaration): boolean {
  const { position, zIndex } = style;
  const floats = position === "fixed" || position === "absolute" || (position !== "static" && !declaresModal(modal));
  if (!floats || isWithin(modal, element)) return false;
  if (middleOf(element)) return isOnTop(element);
  // Content that scrolls over a fixed background.
  return !declaresModal(modal) && Number(zIndex) > Number(getComputedStyle(modal).zIndex) && hasArea(element);
}

function hasArea(element: Element): boolean {
  return dom(element).clientWidth > 0 && dom(element).clientHeight > 0;
}

function isOnTop(element: Element): boolean {
  const middle = middleOf(element);
  return middle !== undefined && isWithin(deepElementFromPoint(...middle), element);
}

/** The middle of the part of an element that is in the viewport. */
function middleOf(element: Element): [number, number] | undefined {
  const box = dom(element).getBoundingClientRect();
  const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
  const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
  return left < right && top <= bottom ? [(left + right) / 2, (top + bottom) / 2] : undefined;
}
