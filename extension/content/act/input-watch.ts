// Sees where input really lands. The page can change between the last check and the press, so a press that
// would hit something else is swallowed, which also makes it safe to try again.
import type { Point, Verdict } from "../../shared/act.ts";
import { guardInput } from "../layer/input.ts";
import { pointerTargetAt } from "../snapshot/areas.ts";
import { labelOf } from "../snapshot/label.ts";
import { dom, matches } from "../snapshot/members.ts";
import { reaches } from "./aim.ts";
import { isDisabled, isVisible } from "./elements.ts";

/** Should the background go away mid-step, the user's own clicks must not be swallowed for long. */
const ARMED_MS = 3000;
/** On a page that is not made for phones, a tap's click waits to see whether a second tap comes. */
const TAP_MS = 500;
const TOUCH_EVENTS = ["touchstart", "touchend"];
const PRESS_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "contextmenu"] as const;
const UNSEEN: Verdict = { pressed: false, missed: "", slipped: false, dragging: false, dropped: false };

interface Watch {
  element: Element;
  expires: number;
  verdict: Verdict;
  wasCollapsed: boolean;
  dragStart?: Event;
  touches: Event[];
  clicked: PromiseWithResolvers<void>;
}

let watch: Watch | undefined;
let lastMove: Point | null = null;
let keys = 0;

function onPress(event: MouseEvent): void {
  if (!watch || Date.now() > watch.expires) return;
  const { element, verdict } = watch;
  const hit = () => pointerTargetAt(event.clientX, event.clientY);
  if (event.type === "pointerdown" && !verdict.pressed) {
    verdict.pressed = true;
    const under = hit();
    if (!reaches(under, element)) {
      verdict.missed = `${under ? labelOf(under) : "nothing"} came between the pointer and the element`;
    } else if (isDisabled(element)) verdict.missed = `${labelOf(element)} is disabled`;
  }
  if (event.type === "click") watch.clicked.resolve();
  if (event.type === "pointerup") verdict.slipped = !reaches(hit(), element) && !tookPress(element);
  if (!verdict.missed) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Many dropdowns open on the press, and many of their options close them on it. */
function tookPress(element: Element): boolean {
  if (matches(element, "[role=option]")) return !isVisible(element);
  return watch?.wasCollapsed === true && isExpanded(element);
}

function isExpanded(element: Element): boolean {
  return dom(element).closest("[aria-expanded]")?.ariaExpanded === "true";
}

function onTouch(event: Event): void {
  if (!watch || Date.now() > watch.expires) return;
  watch.touches.push(event);
  if (watch.verdict.missed) event.stopImmediatePropagation();
}

/** The browser makes a tap's click after it has confirmed the touch, unless the page has cancelled that. */
export async function tapEnded(): Promise<null> {
  if (!watch || watch.touches.some(({ defaultPrevented }) => defaultPrevented)) return null;
  await Promise.race([watch.clicked.promise, new Promise((resolve) => setTimeout(resolve, TAP_MS))]);
  return null;
}

function onKey(event: Event): void {
  if (event.isTrusted) keys++;
}

function onMove({ isTrusted, clientX: x, clientY: y }: MouseEvent): void {
  if (isTrusted) lastMove = { x, y };
}

function onDrag(event: Event): void {
  if (watch && event.type === "dragstart") watch.dragStart = event;
  else if (watch) watch.verdict.dropped = true;
}

/** The browser's own menu would stay open on the user's screen. */
function suppressMenu(event: Event): void {
  if (watch && Date.now() <= watch.expires) event.preventDefault();
}

/** Runs before the page's scripts, to be ahead of their listeners, and again since document.open() removes ours. */
export function listen(): void {
  guardInput(); // First, so that the user's press on Stop is not taken for an agent's that missed.
  for (const type of PRESS_EVENTS) addEventListener(type, onPress, true);
  // These stay, since adding or removing one makes the browser draw a frame, and a click would wait for the next.
  for (const type of TOUCH_EVENTS) addEventListener(type, onTouch, { capture: true, passive: true });
  addEventListener("keydown", onKey, true);
  addEventListener("dragstart", onDrag, true);
  addEventListener("drop", onDrag, true);
}

export function followMoves(): void {
  addEventListener("pointermove", onMove, true);
}

export function arm(element: Element): Point | null {
  listen();
  addEventListener("contextmenu", suppressMenu);
  const wasCollapsed = !isExpanded(element);
  const clicked = Promise.withResolvers<void>();
  watch = { element, wasCollapsed, expires: Date.now() + ARMED_MS, verdict: { ...UNSEEN }, touches: [], clicked };
  return lastMove;
}

export function verdict(disarm: boolean): Verdict {
  const seen = watch ? { ...watch.verdict, dragging: watch.dragStart?.defaultPrevented === false } : UNSEEN;
  if (disarm) {
    watch = undefined;
    lastMove = null;
    removeEventListener("contextmenu", suppressMenu);
    removeEventListener("pointermove", onMove, true);
  }
  return seen;
}

export function keysSeen(): number {
  listen();
  return keys;
}
