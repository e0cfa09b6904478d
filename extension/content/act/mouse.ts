// The synthetic mouse: the events that a browser sends for a real one, in its order.

import type { Click, Point } from "../../shared/act.ts";
import { pointerTargetAt } from "../snapshot/areas.ts";
import { dom } from "../snapshot/members.ts";
import { own } from "../trail/own.ts";
import { HtmlDrag } from "./dragging.ts";
import { ancestry } from "./elements.ts";
import { focusableAt, moveFocus } from "./focus.ts";
import { verdict } from "./input-watch.ts";

const BUTTONS = {
  left: { button: 0, buttons: 1 },
  middle: { button: 1, buttons: 4 },
  right: { button: 2, buttons: 2 },
};

interface Press {
  target: Element;
  buttons: number;
  /** A cancelled pointerdown holds back the mouse events until the release. */
  pointerOnly: boolean;
  mayDrag: boolean;
  captor?: Element;
  drag?: HtmlDrag;
}

let hovered: Element | null = null;
let position: Point = { x: 0, y: 0 };
let press: Press | undefined;

function fire(target: Element, type: string, init: PointerEventInit = {}): boolean {
  const spreads = !/enter|leave/.test(type);
  const Kind = /^mouse|dblclick/.test(type) ? MouseEvent : PointerEvent;
  const buttons = press?.buttons ?? 0;
  return dom(target).dispatchEvent(
    own(
      new Kind(type, {
        ...{ bubbles: spreads, cancelable: spreads, composed: spreads, view: window },
        ...{ clientX: position.x, clientY: position.y, screenX: screenX + position.x, screenY: screenY + position.y },
        ...{ pointerId: 1, pointerType: "mouse", isPrimary: true, buttons, pressure: buttons ? 0.5 : 0 },
        ...init,
      }),
    ),
  );
}

function targetAt({ x, y }: Point): Element {
  return press?.captor ?? pointerTargetAt(x, y) ?? dom(document).documentElement;
}

function cross(to: Element): void {
  const from = dom(hovered)?.isConnected ? hovered : null;
  hovered = to;
  if (from === to) return;
  const [left, entered] = [ancestry(from), ancestry(to)];
  for (const kind of ["pointer", "mouse"]) {
    if (from) fire(from, `${kind}out`, { relatedTarget: to });
    for (const each of left) if (!entered.includes(each)) fire(each, `${kind}leave`, { relatedTarget: to });
    fire(to, `${kind}over`, { relatedTarget: from });
    for (const each of entered.toReversed()) {
      if (!left.includes(each)) fire(each, `${kind}enter`, { relatedTarget: from });
    }
  }
}

export function move(point: Point): void {
  const movement = { movementX: point.x - position.x, movementY: point.y - position.y };
  if (press?.mayDrag) {
    press.mayDrag = false;
    press.drag = HtmlDrag.start(press.target, position);
    if (press.drag) fire(press.target, "pointercancel");
  }
  position = point;
  const target = targetAt(point);
  if (press?.drag) {
    press.drag.moveTo(target, point);
    return;
  }
  cross(target);
  fire(target, "pointermove", { ...movement, button: -1 });
  if (!press?.pointerOnly) fire(target, "mousemove", movement);
}

export function down(point: Point, { button, detail, modifiers }: Click): void {
  position = point;
  press = undefined;
  const target = targetAt(point);
  const init = { ...BUTTONS[button], ...modifiers };
  const held: Press = { target, buttons: init.buttons, pointerOnly: false, mayDrag: false };
  press = held;
  const listening = new AbortController();
  for (const each of ancestry(target)) {
    const capture = () => {
      held.captor ??= each;
    };
    dom(each).addEventListener("gotpointercapture", capture, { signal: listening.signal });
  }
  held.pointerOnly = !fire(target, "pointerdown", init);
  listening.abort();
  if (verdict(false).missed) return;
  if (held.pointerOnly || fire(target, "mousedown", { ...init, detail })) {
    held.mayDrag = button === "left";
    moveFocus(focusableAt(target));
  }
  if (button === "right") fire(target, "contextmenu", init);
}

/** Ends an HTML drag without a drop, as Escape does. */
export function cancelDrag(): void {
  if (!press?.drag) return;
  press.drag.cancel(position);
  press = undefined;
}

export function up(point: Point, { button, detail, modifiers }: Click): void {
  position = point;
  const [target, held] = [targetAt(point), press];
  press = undefined;
  if (!held) return;
  if (held.drag) {
    held.drag.drop(point);
    return;
  }
  const init = { button: BUTTONS[button].button, ...modifiers };
  fire(target, "pointerup", init);
  if (!held.pointerOnly) fire(target, "mouseup", { ...init, detail });
  if (held.captor) fire(held.captor, "lostpointercapture");
  const pressed = ancestry(held.target);
  const common = ancestry(target).find((each) => pressed.includes(each));
  if (!common) return;
  fire(common, button === "left" ? "click" : "auxclick", { ...init, detail });
  if (button === "left" && detail === 2) fire(common, "dblclick", { ...init, detail });
}
