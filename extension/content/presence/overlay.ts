// The glow, the cursor and the bar, in a closed shadow root.
import type { Point } from "../../shared/act.ts";
import { inFirefox } from "../../shared/family.ts";
import { LEASE_MS } from "../../shared/presence.ts";
import { OVERLAY_TAG } from "../snapshot/tree.ts";
import { Bar } from "./bar.ts";
import { Glow } from "./glow.ts";
import { part, styleSheet } from "./style.ts";

const CURSOR_MARGIN = 12;

export class Overlay {
  readonly bar = new Bar();
  private readonly glow = new Glow();
  private readonly host = document.createElement(OVERLAY_TAG);
  private readonly cursor = part("cursor");
  private readonly layer = part("layer", this.glow.element, this.bar.element, this.cursor);
  private modal: Element | undefined;
  private expiry: Animation | undefined;

  constructor() {
    this.host.style.cssText = "all: initial !important; display: contents !important";
    const root = this.host.attachShadow({ mode: "closed" });
    root.adoptedStyleSheets = [styleSheet()];
    // A popover gets above any z-index. Inside the root, the page's ::backdrop rules don't reach it.
    this.layer.popover = "manual";
    root.append(this.layer);
  }

  show(asking: boolean, concealed: boolean): void {
    this.bar.show(asking);
    this.layer.classList.toggle("concealed", concealed);
    if (inFirefox) this.renewExpiry();
    if (document.body) this.raise();
    else addEventListener("DOMContentLoaded", this.raise);
  }

  /** Firefox ends a content script with its extension, timers and all. An animation needs no script to run. */
  private renewExpiry(): void {
    this.expiry?.cancel();
    const timing = { id: "expiry", delay: LEASE_MS, fill: "forwards" } as const;
    this.expiry = this.layer.animate({ visibility: ["hidden", "hidden"] }, timing);
  }

  /** Also puts the overlay back if the page has removed it, or opened a modal dialog above it. */
  private readonly raise = (): void => {
    if (!this.host.isConnected) document.documentElement.append(this.host);
    const modal = [...document.querySelectorAll(":modal")].at(-1);
    if (modal && modal !== this.modal) this.layer.togglePopover(false);
    this.modal = modal;
    this.layer.togglePopover(true);
  };

  /** A target that is out of view draws the cursor to the nearest edge. */
  pointAt({ x, y }: Point): void {
    const inside = (value: number, size: number) => Math.max(0, Math.min(value, size - CURSOR_MARGIN));
    this.cursor.style.translate = `${inside(x, innerWidth)}px ${inside(y, innerHeight)}px`;
  }

  makeWayFor(point: Point): void {
    this.bar.avoid(point);
    this.pointAt(point);
  }

  remove(): void {
    removeEventListener("DOMContentLoaded", this.raise);
    this.host.remove();
    this.glow.end();
    this.bar.end();
  }
}
