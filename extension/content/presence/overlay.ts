// The glow, the cursor and the bar.
import type { Point } from "../../shared/act.ts";
import { Layer, part } from "../layer/layer.ts";
import { Bar } from "./bar.ts";
import { Glow } from "./glow.ts";
import { PRESENCE_CSS } from "./style.ts";

const CURSOR_MARGIN = 12;

export class Overlay {
  readonly bar = new Bar();
  private readonly glow = new Glow();
  private readonly cursor = part("cursor");
  private readonly layer = new Layer({
    css: PRESENCE_CSS,
    content: [this.glow.element, this.bar.element, this.cursor],
    controls: [this.bar.stop],
    onPress: (event) => this.bar.onPress(event),
  });

  show(asking: boolean, concealed: boolean): void {
    this.bar.show(asking);
    this.layer.element.classList.toggle("concealed", concealed);
    this.layer.raise();
  }

  /** A target that is out of view draws the cursor to the nearest edge. */
  pointAt({ x, y }: Point): void {
    const inside = (value: number, size: number) => Math.max(0, Math.min(value, size - CURSOR_MARGIN));
    this.cursor.style.translate = `${inside(x, innerWidth)}px ${inside(y, innerHeight)}px`;
  }

  makeWayFor(point: Point): void {
    this.bar.avoid(point);
    if (this.layer.isInert) this.layer.raise();
    this.pointAt(point);
  }

  /** Unseen, Stop stays for the second half of a double click. */
  remove(): void {
    this.glow.end();
    const rest = this.bar.end();
    // Firefox sends the pointer through what is wholly transparent to a frame beneath.
    this.layer.element.style.opacity = "0.01";
    if (rest > 0) setTimeout(() => this.layer.remove(), rest);
    else this.layer.remove();
  }
}
