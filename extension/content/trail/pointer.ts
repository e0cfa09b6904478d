// Makes clicks, checks and drags of what the pointer does. A step runs from the press to the release, since many
// widgets act on the press and leave no click to be seen.
import type { Point } from "../../shared/act.ts";
import type { Deed, Step } from "../../shared/wire.gen.ts";
import { isDisabled, labelsOf } from "../act/elements.ts";
import { isField } from "../act/focus.ts";
import { dom, matches } from "../snapshot/members.ts";
import { roleOf } from "../snapshot/role.ts";
import { isWithin } from "../snapshot/tree.ts";
import { followsKey, modifiersOf } from "./keys.ts";
import { deedOf, finish, later, newRun, noteGap, unfinished } from "./outbox.ts";
import { noteScrollbar, takePreludes } from "./preludes.ts";
import { TOGGLE } from "./rivals.ts";
import { hitOf, offsetIn, type Subject, subjectAt } from "./subject.ts";
import { forgetName, runOf } from "./typing.ts";

const DRAG_PX = 8;
/** A tap's click comes after its release, or never if the page takes the touch. */
const TAP_MS = 400;
const BUTTONS = [undefined, "middle", "right"] as const;
/** The browser's own widgets, of which only the value that they end with counts. */
const BY_VALUE =
  "select, select *, input:is([type=file i], [type=range i], [type=color i], [type^=date i], [type=time i], [type=month i], [type=week i])";
const ARIA_TOGGLE = ":is([role=checkbox], [role=switch], [role=radio])[aria-checked]";

interface Press extends Subject {
  hit: Element;
  point: Point;
  /** Where the pressed element was. */
  box: DOMRect;
  time: number;
  step: Step;
  wasChecked?: boolean;
  menu?: Event;
  /** Set for a tap whose click is yet to come. */
  liftedAt?: number;
  /** How many clicks in a row it is the last of. */
  count: number;
  run: string;
}

let press: Press | undefined;
/** The last click, while no other step has come since. */
let clicked: Press | undefined;

unfinished.add(endTap);

function endTap(): void {
  if (press?.liftedAt) endPress();
}

function pointOf({ clientX: x, clientY: y }: MouseEvent): Point {
  return { x, y };
}

function checkedOf(element: Element): boolean | undefined {
  if (matches(element, TOGGLE)) return (element as HTMLInputElement).checked;
  return matches(element, ARIA_TOGGLE) ? element.ariaChecked === "true" : undefined;
}

function isOnScrollbar(hit: Element, { offsetX, offsetY }: MouseEvent): boolean {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight } = dom(hit);
  const isBeside = (offset: number, size: number) => size > 0 && offset >= size;
  return (
    (scrollHeight > clientHeight && isBeside(offsetX, clientWidth)) ||
    (scrollWidth > clientWidth && !matches(hit, "html") && isBeside(offsetY, clientHeight))
  );
}

export function onPress(event: MouseEvent): void {
  endTap();
  press = undefined;
  const hit = hitOf(event);
  if (!hit || event.button >= BUTTONS.length) return;
  finish();
  if (event.isTrusted && isOnScrollbar(hit, event)) {
    noteScrollbar();
    return;
  }
  const point = pointOf(event);
  const subject = subjectAt(hit, event.type === "click" ? undefined : point);
  const { element } = subject.on;
  forgetName(element);
  if (matches(element, BY_VALUE) || isDisabled(element)) return;
  const [time, modifiers] = [Date.now(), modifiersOf(event)];
  const step: Step = {
    action: "click",
    button: BUTTONS[event.button],
    modifiers: modifiers.length > 0 ? modifiers : undefined,
  };
  const box = dom(hit).getBoundingClientRect();
  press = { ...subject, hit, point, box, time, step, wasChecked: checkedOf(element), count: 1, run: newRun() };
  takePreludes(hit, element, time);
  // A person holds the button for long enough that this is done before the page sees a click.
  later(() => void subject.on.places());
}

export function onRelease(event: PointerEvent): void {
  const held = press;
  if (!held || held.step.button === "right") return;
  const [to, { point, on }] = [pointOf(event), held];
  const isFar = Math.hypot(to.x - point.x, to.y - point.y) > DRAG_PX;
  const staysOnButton =
    matches(on.element, "a, button") && !hasMoved(held) && isWithin(hitOf(event) ?? null, on.element);
  if (isFar && !staysOnButton) {
    press = undefined;
    const selectsText = isField(on.element) || (getSelection()?.type === "Range" && !hasMoved(held) && !held.at);
    if (!selectsText) dragBy(held, to);
  } else if (event.pointerType === "touch") {
    held.liftedAt = Date.now();
    setTimeout(() => press === held && endPress(), TAP_MS);
  } else endPress();
}

function hasMoved({ hit, box }: Press): boolean {
  const now = dom(hit).getBoundingClientRect();
  return now.x !== box.x || now.y !== box.y;
}

/** Ends a press as a click. A page may leave, or open a dialog, before the release. */
export function endPress(): void {
  const held = press;
  press = undefined;
  if (!held) return;
  const before = clicked;
  clicked = held;
  // Not later, since the keys may have gone on to another field by the time the page has a turn.
  if (isPlainField(held.on.element)) held.run = runOf(held.on.element);
  const end = held.liftedAt ?? Date.now();
  later(() => clickOf(held, before, end));
}

function isPlainField(element: Element): boolean {
  return isField(element) && roleOf(element) !== "combobox" && !matches(element, "[aria-haspopup]");
}

function clickOf(held: Press, before: Press | undefined, end: number): Deed | undefined {
  const { on, at, step, time, wasChecked } = held;
  // Where the page has no menu of its own, the user only opened the browser's.
  if (step.button === "right" && !held.menu?.defaultPrevented) return undefined;
  const checked = checkedOf(on.element);
  if (checked !== wasChecked && !step.button && !step.modifiers) {
    return deedOf({ action: "check", checked }, on, { time, end });
  }
  if (!isPlainField(on.element)) {
    if (held.count > 1 && held.count <= 3 && before?.count === held.count - 1 && before.on.name === on.name) {
      Object.assign(held, { run: before.run, on: before.on });
    } else held.count = 1;
  }
  const count = held.count > 1 ? held.count : undefined;
  const isOutsideBody = matches(on.element, "html") && window === top;
  const place = isOutsideBody ? { x: Math.floor(held.point.x), y: Math.floor(held.point.y) } : at;
  return deedOf({ ...step, ...place, count }, isOutsideBody ? undefined : held.on, { time, end, run: held.run });
}

/** Only a mouse event counts the clicks in a row. */
export function onMouseDown({ detail }: MouseEvent): void {
  if (press) press.count = detail;
}

/** A click without a press or a key comes from assistive technology, unless a label has passed it on. */
export function onClick(event: MouseEvent): void {
  endTap();
  // A page that cancels the press gets no mousedown to count by.
  if (clicked && event.detail > 1) clicked.count = event.detail;
  const hit = event.detail === 0 && !followsKey() ? hitOf(event) : undefined;
  if (!hit || labelsOf(hit).length > 0) return;
  onPress(event);
  endPress();
}

export function onContextMenu(event: Event): void {
  if (!press) return;
  press.menu = event;
  press.step = { action: "click", button: "right" };
  endPress();
}

export function breakClicks(): void {
  clicked = undefined;
}

/** The pressed element of an HTML drag. */
let carried: Press | undefined;

export function onDragStart(): void {
  carried = press;
}

/** The browser has taken the pointer, for a scroll or an HTML drag. */
export function onCancel(): void {
  press = undefined;
}

export function onDrop(event: DragEvent): void {
  const [held, hit, point] = [carried, hitOf(event), pointOf(event)];
  carried = undefined;
  if (!held) {
    noteGap("something from outside the document, such as a file, was dropped on it");
    return;
  }
  // A list that sorts itself on the way has put the dragged item under the pointer.
  if (!hit || hasMoved(held)) {
    dragBy(held, point);
    return;
  }
  const [target, end] = [subjectAt(hit, point), Date.now()];
  later(() => deedOf({ action: "drag", to: target.at }, held.on, { time: held.time, end }, target.on));
}

export function onDragEnd(): void {
  carried = undefined;
}

function dragBy({ on, at, hit, box, point, time }: Press, to: Point): void {
  const [dx, dy, end] = [Math.round(to.x - point.x), Math.round(to.y - point.y), Date.now()];
  const now = dom(hit).getBoundingClientRect();
  const from = at ?? offsetIn(on.element, { x: point.x + now.x - box.x, y: point.y + now.y - box.y });
  clicked = undefined;
  if (dx || dy) later(() => deedOf({ action: "drag", ...from, to: { dx, dy } }, on, { time, end }));
}
