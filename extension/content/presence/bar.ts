// The bar that says what is going on, with its Stop button.
import type { Point } from "../../shared/act.ts";
import { say } from "../../shared/i18n.ts";
import { part } from "./style.ts";

/** A drag has two ends, and the third place is clear of both. */
const PLACES = ["bottom", "top", "middle"];
const CLEARANCE = 16;
const PRESS_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"] as const;

/** Its words are drawn by CSS, so that no search of the page's text finds them. */
export class Bar {
  private readonly caption = part("caption");
  /** It takes no focus, or an agent's Tab and Enter could press it. The panel has a Stop for the keyboard. */
  private readonly stop = part("stop");
  readonly element = part("bar", this.caption, this.stop);
  private pressed = Promise.withResolvers<boolean>();
  private avoided: Point[] = [];

  constructor() {
    this.stop.role = "button";
    this.stop.dataset.text = say("stop");
    this.element.dataset.place = "bottom";
  }

  show(asking: boolean): void {
    this.caption.dataset.text = say(asking ? "waitingForAnswer" : "working");
    // On the window, since a modal dialog makes the button inert. And each time, since document.open() removes them.
    for (const type of PRESS_EVENTS) addEventListener(type, this.onPress, true);
  }

  /** True when the user presses Stop, false when the bar goes. */
  nextStop(): Promise<boolean> {
    return this.pressed.promise;
  }

  seeThrough<T>(look: () => T): T {
    this.stop.style.pointerEvents = "none";
    try {
      return look();
    } finally {
      this.stop.style.pointerEvents = "";
    }
  }

  avoid(point: Point): void {
    this.avoided = [point, ...this.avoided.filter(({ x, y }) => x !== point.x || y !== point.y)].slice(0, 2);
    for (const place of PLACES) {
      if (!this.avoided.some((each) => covers(this.element, each, CLEARANCE))) return;
      this.element.dataset.place = place;
    }
  }

  end(): void {
    for (const type of PRESS_EVENTS) removeEventListener(type, this.onPress, true);
    this.pressed.resolve(false);
  }

  private readonly onPress = (event: MouseEvent): void => {
    const point = { x: event.clientX, y: event.clientY };
    if (!event.isTrusted || !this.stop.checkVisibility({ visibilityProperty: true }) || !covers(this.stop, point))
      return;
    event.preventDefault();
    event.stopImmediatePropagation();
    // Not the click, which the browser also sends for a key or a label.
    if (event.type !== "pointerup" || event.button !== 0) return;
    this.pressed.resolve(true);
    this.pressed = Promise.withResolvers();
  };
}

function covers(element: Element, { x, y }: Point, margin = 0): boolean {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return x >= left - margin && x <= right + margin && y >= top - margin && y <= bottom + margin;
}
