// Tells what can be done with an element whose tag and role do not say so.
import type { Handled } from "./handled.ts";
import { dom, matches, tagOf } from "./members.ts";
import { SECTIONS, TABLES } from "./structure.ts";

/** A listener around more controls than this is there for them. */
const MAX_INNER_CONTROLS = 2;
/** This many children of one kind are a list, whatever their tags. */
const MIN_ALIKE = 3;
/** The hook looks at the common inline handlers, which a script may also have set as properties. */
const RARER_HANDLERS = "[onmouseup], [onpointerup], [oncontextmenu], [ontouchstart], [ondrop]";
const GRABBING = /^(grab|move|[a-z]+-resize)$/;
const MARKED_DRAGGABLE = '[draggable="true"], .ui-sortable-handle, .ui-draggable-handle';

/** What hovering shows within one of these must not cost it its ref. */
const hoverables = new WeakSet<Element>();

/** What an element, or else its parent, gives to go by. */
export interface Signs {
  /** The nearest control whose name or value already has this text. */
  owner?: Element;
  cursor: string;
  /** Whether it is a list whose handler is there for its items. */
  delegates: boolean;
}

/** What a walk has found within an element. */
export interface Content {
  controls: number;
  /** Of the text that belongs to no control. */
  characters: number;
}

/** Gives a role, or "". */
export function affordanceOf(element: Element, isBare: boolean, own: Signs, outer: Signs, handled: Handled): string {
  const isPressed = handled.pressed.has(element) || outer.delegates || (!isBare && matches(element, RARER_HANDLERS));
  if (own.owner) {
    // Within a control, only an icon with a handler of its own is another, such as a tab's close button.
    const isIcon = isPressed && !dom(element).textContent.trim() && dom(own.owner).textContent.trim() !== "";
    return isIcon && matches(own.owner, "[role]:not(a, button, [contenteditable])") ? "clickable" : "";
  }
  const cursor = own.cursor === outer.cursor ? "" : own.cursor;
  const isHovered = handled.hovered.has(element);
  if (isBare && !isPressed && !isHovered && !cursor) return "";
  if (element === dom(document).body || element === dom(document).documentElement) return "";
  if (matches(element, MARKED_DRAGGABLE)) return "draggable";
  if (own.delegates) return "";
  if (GRABBING.test(cursor)) return "draggable";
  if (isPressed || cursor === "pointer") return "clickable";
  if (Number.parseInt(dom(element).getAttribute("tabindex") ?? "", 10) >= 0) return "focusable";
  return isHovered ? "hoverable" : "";
}

/** Whether an element with a handler is a list, each of whose items is what a user would press or drag. */
export function isList(element: Element): boolean {
  if (matches(element, "ul, ol, [role=list], .ui-sortable")) return true;
  if (tagOf(element) === "body") return false;
  const kindOf = (item: Element) => dom(item).classList[0] && `${tagOf(item)}.${dom(item).classList[0]}`;
  const items = [...dom(element).children];
  const first = items[0];
  if (!first || items.length < MIN_ALIKE || !kindOf(first) || matches(first, "tr, td, th, [role]")) return false;
  return items.every((item) => kindOf(item) === kindOf(first)) && !getComputedStyle(first).display.startsWith("inline");
}

/** Tells a control from a wrapper around others, and from a root that handles events for all below it. */
export function isWorthARef(element: Element, role: string, affordance: string, cursor: string, inside: Content) {
  if (affordance === "scrollable" || matches(element, MARKED_DRAGGABLE)) return true;
  if (SECTIONS.has(role) || TABLES.has(role)) return false;
  if (affordance === "hoverable" && hoverables.has(element)) return true;
  // Hovering over a control within it does the same.
  if (inside.controls > 0 && (inside.characters === 0 || affordance === "hoverable")) return false;
  const invites = cursor === "pointer" || affordance === "draggable";
  if (inside.controls > MAX_INNER_CONTROLS && !invites && role !== "row") return false;
  const { width, height } = dom(element).getBoundingClientRect();
  const fits =
    inside.characters === 0 ? width > 0 && height > 0 : invites || width * height < (innerWidth * innerHeight) / 2;
  if (fits && affordance === "hoverable") hoverables.add(element);
  return fits;
}
