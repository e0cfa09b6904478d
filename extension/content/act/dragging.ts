// The synthetic form of HTML drag and drop.

import type { Point } from "../../shared/act.ts";
import { dom } from "../snapshot/members.ts";
import { own } from "../trail/own.ts";
import { ancestry } from "./elements.ts";

export class HtmlDrag {
  private over: Element | undefined;
  private accepted = false;

  /** A drag without a source comes from outside the page, as one of files does. */
  constructor(
    private readonly data: DataTransfer,
    private readonly source?: Element,
  ) {}

  /** Begins a drag if the element is draggable and the page agrees. */
  static start(pressed: Element, point: Point): HtmlDrag | undefined {
    const source = ancestry(pressed).find((each) => each instanceof HTMLElement && dom(each).draggable);
    const drag = new HtmlDrag(new DataTransfer(), source);
    return source && drag.fire(source, "dragstart", point) ? drag : undefined;
  }

  moveTo(target: Element, point: Point): void {
    if (this.source) this.fire(this.source, "drag", point);
    if (target !== this.over) {
      this.fire(target, "dragenter", point);
      if (this.over) this.fire(this.over, "dragleave", point);
      this.over = target;
    }
    this.accepted = !this.fire(target, "dragover", point);
  }

  /** Reports whether the page took the drop. */
  drop(point: Point): boolean {
    if (this.over) this.fire(this.over, this.accepted ? "drop" : "dragleave", point);
    if (this.source) this.fire(this.source, "dragend", point);
    return this.accepted;
  }

  cancel(point: Point): void {
    this.accepted = false;
    this.drop(point);
  }

  private fire(target: Element, type: string, { x: clientX, y: clientY }: Point): boolean {
    const init = { bubbles: true, cancelable: true, composed: true, view: window, clientX, clientY };
    return dom(target).dispatchEvent(own(new DragEvent(type, { ...init, dataTransfer: this.data })));
  }
}
