// The bar that says what is going on, with its Stop button.
import type { Point } from "../../shared/act.ts";
import { say } from "../../shared/i18n.ts";
import { DOUBLE_CLICK_MS } from "../layer/input.ts";
import { covers, part } from "../layer/layer.ts";

/** A drag has two ends, and the third place is clear of both. */
const PLACES = ["bottom", "top", "middle"];
const CLEARANCE = 16;

/** Its words are drawn by CSS, so that no search of the page's text finds them. */
export class Bar {
  private readonly caption = part("caption");
  /** It takes no focus, or an agent's Tab and Enter could press it. The panel has a Stop for the keyboard. */
  readonly stop = part("stop");
  readonly element = part("bar", this.caption, this.stop);
  private pressed = Promise.withResolvers<boolean>();
  private pressedAt = 0;
  private avoided: Point[] = [];

  constructor() {
    this.stop.role = "button";
    this.stop.dataset.text = say("stop");
    this.element.dataset.place = "bottom";
  }

  show(asking: boolean): void {
    this.caption.dataset.text = say(asking ? "waitingForAnswer" : "working");
  }

  /** True when the user presses Stop, false when the bar goes. */
  nextStop(): Promise<boolean> {
    return this.pressed.promise;
  }

  avoid(point: Point): void {
    this.avoided = [point, ...this.avoided.filter(({ x, y }) => x !== point.x || y !== point.y)].slice(0, 2);
    for (const place of PLACES) {
      if (!this.avoided.some((each) => covers(this.element, each, CLEARANCE))) return;
      this.element.dataset.place = place;
    }
  }

  /** Gives the time for which a second click may still come. */
  end(): number {
    this.pressed.resolve(false);
    return this.pressedAt + DOUBLE_CLICK_MS - Date.now();
  }

  onPress(event: Event): void {
    if (event instanceof MouseEvent) event.preventDefault();
    if (!(event instanceof PointerEvent) || event.type !== "pointerup" || event.button !== 0) return;
    if (!covers(this.stop, event)) return;
    this.pressedAt = Date.now();
    this.pressed.resolve(true);
    this.pressed = Promise.withResolvers();
  }
}
