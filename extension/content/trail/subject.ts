// What a step is about, given the element that the pointer met.
import type { Point } from "../../shared/act.ts";
import { codeInputOf } from "../act/editors.ts";
import { dom, matches, textContentOf } from "../snapshot/members.ts";
import { isControlRole, roleOf } from "../snapshot/role.ts";
import { styleOf } from "../snapshot/style.ts";
import { closest, isWithin, shadowRootOf, topmostAt } from "../snapshot/tree.ts";
import { MAX_NAME, Sighting } from "./sighting.ts";

const MAX_LOOKS = 20;
/** These mean the same wherever they are pressed. */
const WHOLE =
  "a, button, input, textarea, summary, [role=button], [role=link], [role=checkbox], [role=radio], [role=switch]";

export interface Subject {
  on: Sighting;
  /** From its corner, where the spot matters. */
  at?: Point;
}

/** From outside, an event in a closed shadow root seems to be its host's. */
export function hitOf(event: MouseEvent): Element | undefined {
  const [first] = event.composedPath();
  if (!(first instanceof Element)) return undefined;
  const inner = shadowRootOf(first) && topmostAt(event.clientX, event.clientY);
  return inner && isWithin(inner, first) ? inner : first;
}

export function offsetIn(element: Element, { x, y }: Point): Point {
  const box = dom(element).getBoundingClientRect();
  const inside = (offset: number, size: number) => Math.max(0, Math.floor(Math.min(offset, size - 1)));
  return { x: inside(x - box.x, box.width), y: inside(y - box.y, box.height) };
}

function controlAround(hit: Element): Element | undefined {
  const standsForOne = (each: Element) => each instanceof HTMLLabelElement && each.control !== null;
  const found = closest(hit, (each) => isControlRole(roleOf(each)) || standsForOne(each));
  return (found instanceof HTMLLabelElement ? found.control : found) ?? codeInputOf(hit);
}

/** The first element at or below one that says something of its own, and is no part of a control. */
function captionOf(box: Element): Element | undefined {
  const walker = dom(document).createTreeWalker(box, NodeFilter.SHOW_TEXT);
  for (let looks = 0; looks < MAX_LOOKS && walker.nextNode(); looks++) {
    const { data, parentElement: holder } = walker.currentNode as Text;
    if (data.trim() && holder && dom(holder).checkVisibility() && controlAround(holder) === controlAround(box))
      return holder;
  }
  return undefined;
}

function saysSomething(element: Element): boolean {
  let looks = 0;
  for (let node = dom(element).firstChild; node && looks++ < MAX_LOOKS; node = dom(node).nextSibling) {
    if (node instanceof Text && node.data.trim()) return true;
  }
  return false;
}

export function subjectAt(hit: Element, point: Point | undefined): Subject {
  const control = controlAround(hit);
  const on = control && new Sighting(control);
  if (on && (on.name.length <= MAX_NAME || !captionOf(hit))) {
    // An icon within an item is often a control of its own, such as a tab's cross or a tree's arrow.
    const isPart =
      hit !== control && !matches(control, WHOLE) && !textContentOf(hit)?.trim() && dom(control).contains(hit);
    return { on, at: point && (isPart || roleOf(control) === "slider") ? offsetIn(control, point) : undefined };
  }
  const actsAsOne =
    !point || matches(hit, "li, tr, td, th, [draggable=true]") || /pointer|grab|move/.test(styleOf(hit).cursor);
  const caption = saysSomething(hit) && !matches(hit, "body") ? hit : actsAsOne ? captionOf(hit) : undefined;
  if (caption) return { on: new Sighting(caption, true) };
  // A picture's parts have no names, and the middle of a backdrop is taken by what it is behind.
  const box = dom(hit).closest("svg") ?? hit;
  return { on: new Sighting(box), at: point && offsetIn(box, point) };
}
