// Finds the hovers and scrolls that a step needs: those that brought its element into the page, or into sight.
// The page is watched only for a moment after the pointer or the wheel has moved, and never while it handles a press.
import type { Deed, Step } from "../../shared/wire.gen.ts";
import { ancestry } from "../act/elements.ts";
import { hoverTriggersOf } from "../snapshot/hovering.ts";
import { dom, matches } from "../snapshot/members.ts";
import { isWithin, topmostAt } from "../snapshot/tree.ts";
import { deedOf, gapOf, later } from "./outbox.ts";
import { Sighting } from "./sighting.ts";
import { noteLapse } from "./strokes.ts";
import { subjectAt } from "./subject.ts";

const WATCH_MS = 600;
/** What comes later than this after a hover is its doing only if the element says that it opens something. */
const PROMPT_MS = 80;
const MAX_RECORDS = 200;
const OPENER = "[aria-haspopup], [aria-expanded]";
const SHOWING = /(^|[\s_-])(open|opened|show|shown|visible|expanded)\b/;
const HIDING = /\b(hidden|invisible|d-none)\b|display:\s*none/;

interface Pane {
  /** Where it was last seen, and where the user's scrolling since the last step began. */
  at: [number, number];
  from?: [number, number];
  time: number;
}

let hovered: { element: Element; time: number; x: number; y: number } | undefined;
let scrolledAt = 0;
let onScrollbar = false;
/** When the finger that is down began to move. */
let swipedAt = 0;
/** Whether any change was seen since the last step. */
let hasChanged = false;
let shownBy = new WeakMap<Node, Element>();
let scrolledIn = new WeakSet<Node>();
const panes = new WeakMap<Element, Pane>();
/** The panes that the user has scrolled since the last step. */
const moved = new Set<Element>();
let observer: MutationObserver | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
/** An agent has said itself where the pointer is. */
let hoverIsKnown = false;

function watch(): void {
  observer ??= new MutationObserver(onChanges);
  const attributeFilter = ["class", "style", "hidden"];
  observer.observe(document, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeOldValue: true,
    attributeFilter,
  });
  clearTimeout(timer);
  timer = setTimeout(stopWatching, WATCH_MS);
}

export function stopWatching(): void {
  if (!timer) return;
  clearTimeout(timer);
  timer = undefined;
  onChanges(observer?.takeRecords() ?? []);
  observer?.disconnect();
}

function shownIn({ type, target, addedNodes, attributeName, oldValue }: MutationRecord): Node[] {
  if (type !== "attributes") return type === "childList" ? Array.prototype.slice.call(addedNodes, 0, MAX_RECORDS) : [];
  const [was, is] = [oldValue ?? "", dom(target as Element).getAttribute(attributeName ?? "")];
  if (attributeName === "hidden") return is === null ? [target] : [];
  const appears = (text: string) => SHOWING.test(text) || /display:\s*(?!none)\w/.test(text);
  return (HIDING.test(was) && !HIDING.test(is ?? "")) || (appears(is ?? "") && !appears(was)) ? [target] : [];
}

function onChanges(records: MutationRecord[]): void {
  const now = Date.now();
  hasChanged ||= records.length > 0;
  const isScrolling = now - scrolledAt < WATCH_MS;
  const opens = hovered && (now - hovered.time < PROMPT_MS || dom(hovered.element).closest(OPENER));
  // Watching would slow a page that changes this much by itself.
  if (records.length > MAX_RECORDS && !isScrolling) observer?.disconnect();
  for (const record of records.slice(0, MAX_RECORDS)) {
    if (isScrolling && record.type !== "attributes") {
      for (const node of record.type === "childList" ? shownIn(record) : [record.target.parentNode])
        if (node) scrolledIn.add(node);
    } else if (opens && hovered) {
      for (const node of shownIn(record))
        if (!shownBy.has(node) || !isWithin(hovered.element, node as Element)) shownBy.set(node, hovered.element);
    }
  }
}

export function onOver(event: MouseEvent): void {
  const [element] = event.composedPath();
  const { clientX: x, clientY: y, buttons } = event;
  // The browser also sends one when the page changes under a pointer that rests.
  if (!(element instanceof Element) || buttons || (hovered?.x === x && hovered.y === y)) return;
  onChanges(observer?.takeRecords() ?? []);
  hovered = { element, time: Date.now(), x, y };
  onScrollbar = false;
  watch();
}

export function onWheel(): void {
  scrolledAt = Date.now();
  watch();
}

export function onTouchMove({ target }: Event): void {
  // A slider's value is kept.
  if (!(target instanceof HTMLInputElement)) swipedAt ||= Date.now();
  onWheel();
}

/** A replay drags with the mouse, which a page that listens for touches does not hear. */
export function onTouchEnd(): void {
  const time = swipedAt;
  swipedAt = 0;
  if (!time) return;
  noteLapse(time, Date.now());
  later(() =>
    hasChanged && moved.size === 0 ? gapOf("a swipe changed the page, and a replay cannot swipe", time) : undefined,
  );
}

export function noteScrollbar(): void {
  onScrollbar = true;
}

export function onScroll({ target }: Event): void {
  const element = target instanceof Element ? target : dom(document).scrollingElement;
  if (!element) return;
  if (onScrollbar) onWheel();
  const pane = panes.get(element) ?? { at: [0, 0], time: 0 };
  panes.set(element, pane);
  if (Date.now() - scrolledAt < WATCH_MS) {
    if (!moved.has(element)) Object.assign(pane, { from: pane.at, time: scrolledAt });
    moved.add(element);
  }
  pane.at = [dom(element).scrollLeft, dom(element).scrollTop];
}

function scrollOf(element: Element, more?: Partial<Deed>): Deed[] {
  const { at, from = at, time } = panes.get(element) as Pane;
  const [dx, dy] = [Math.round(at[0] - from[0]), Math.round(at[1] - from[1])];
  const isUpright = Math.abs(dy) >= Math.abs(dx);
  const direction = isUpright ? (dy < 0 ? "up" : "down") : dx < 0 ? "left" : "right";
  const step: Step = { action: "scroll", direction, pixels: Math.abs(isUpright ? dy : dx) };
  const pane = element !== dom(document).scrollingElement ? element : window === top ? null : dom(document).body;
  return step.pixels
    ? [deedOf(step, pane ? new Sighting(pane) : undefined, { time, end: scrolledAt, run: `scroll-${time}`, ...more })]
    : [];
}

function isReachable(element: Element): boolean {
  const { x, y, width, height } = dom(element).getBoundingClientRect();
  return !matches(element, "html, body") && isWithin(topmostAt(x + width / 2, y + height / 2), element);
}

function hoverOver(element: Element, more: Omit<Deed, "kind">): Deed {
  return deedOf({ action: "hover" }, subjectAt(element, undefined).on, more);
}

/** Sends the steps that a press on an element needs before it, and forgets all others. */
export function takePreludes(hit: Element, subject: Element, time: number): void {
  stopWatching();
  const [shown, brought, scrolled, skipsHover] = [shownBy, scrolledIn, [...moved], hoverIsKnown];
  const above = hasChanged ? ancestry(hit) : [];
  // A menu that a hover opened may be within another.
  const openers: Element[] = [];
  for (let inner: Element[] = above; openers.length < 3; ) {
    const opener = inner.map((each) => shown.get(each)).find((each) => each && !openers.includes(each));
    if (!opener || isWithin(opener, subject) || !isReachable(opener)) break;
    openers.unshift(opener);
    inner = ancestry(opener);
  }
  const hovers = skipsHover ? [] : openers.map((opener) => subjectAt(opener, undefined).on);
  forgetPreludes();
  later(() => {
    const isBrought = above.some((each) => brought.has(each));
    const scrolls = isBrought ? scrolled.filter((pane) => above.includes(pane)).flatMap((pane) => scrollOf(pane)) : [];
    const triggers =
      skipsHover || hovers.length > 0 ? [] : hoverTriggersOf(hit).filter((each) => !isWithin(each, subject));
    return [
      ...scrolls,
      ...hovers.map((on) => deedOf({ action: "hover" }, on, { time })),
      ...triggers.map((each) => hoverOver(each, { time })),
    ];
  });
}

export function forgetPreludes(agentHovers = false): void {
  stopWatching();
  [shownBy, scrolledIn, hoverIsKnown, onScrollbar] = [new WeakMap(), new WeakSet(), agentHovers, false];
  hasChanged = false;
  moved.clear();
}

/** Sends the latest hover or scrolls, which may be what an error has just come of. */
export function offerIdle(): void {
  const [now, latest, scrolled] = [Date.now(), hovered, [...moved]];
  if (scrolled.length > 0 && now - scrolledAt < 1000)
    later(() => scrolled.flatMap((pane) => scrollOf(pane, { idle: true })));
  else if (latest && timer && !hoverIsKnown && latest.time > 0) {
    hovered = { ...latest, time: 0 };
    later(() =>
      isReachable(latest.element) ? hoverOver(latest.element, { time: latest.time, idle: true }) : undefined,
    );
  }
}
