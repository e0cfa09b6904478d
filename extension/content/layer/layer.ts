// Where Tabwire's own controls live in a page: above all of it, and within the user's reach.
import type { Point } from "../../shared/act.ts";
import { inFirefox } from "../../shared/family.ts";
import { LEASE_MS } from "../../shared/presence.ts";
import { dom, matches } from "../snapshot/members.ts";
import {
  closest,
  deepActiveElement,
  deepElementFromPoint,
  OVERLAY_TAG,
  SEE_THROUGH,
  shadowRootOf,
  topmostAt,
} from "../snapshot/tree.ts";
import { claims, guardInput, PRESS_EVENTS } from "./input.ts";

/** What happens in a shadow root, and the removal of a dialog, send the window no event. */
const CHECK_MS = 250;
const RESTACKING_EVENTS = ["toggle", "close", "fullscreenchange", "focusin", "DOMContentLoaded"];
const FRAMES = "iframe, frame, object, embed";
/** These show no children, also in full screen. */
const CHILDLESS = `${FRAMES}, audio, canvas, img, input, select, svg, svg *, textarea, video`;

/** A constructed sheet without URLs passes any Content Security Policy. */
const CSS = `
[popover] {
  position: fixed; inset: 0; width: auto; height: auto; margin: 0; padding: 0; border: 0;
  overflow: clip; background: none; direction: ltr; pointer-events: none;
}
.${SEE_THROUGH} * { pointer-events: none !important }
@media print { [popover] { display: none !important } }`;

export interface LayerOptions {
  css: string;
  content: Node[];
  /** The parts that take the pointer. */
  controls: HTMLElement[];
  /** Gets the events of each press that began on one of them. The page gets none. */
  onPress(event: Event): void;
}

export class Layer {
  readonly host = dom(document).createElement(OVERLAY_TAG);
  readonly root = this.host.attachShadow({ mode: "closed" });
  /** A popover gets above any z-index. Inside the root, the page's ::backdrop rules don't reach it. */
  readonly element = dom(document).createElement("div");
  private readonly listening = new AbortController();
  private readonly timer = setInterval(() => this.raise(), CHECK_MS);
  private modal: Element | undefined;
  private pressed = false;
  private opening = { key: "", animations: [] as Animation[] };
  private expiry: Animation | undefined;

  constructor(private readonly options: LayerOptions) {
    this.host.style.cssText = "all: initial !important; display: contents !important";
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(CSS + options.css);
    this.root.adoptedStyleSheets = [sheet];
    this.element.popover = "manual";
    this.element.append(...options.content);
    this.root.append(this.element);
    claims.add(this.claim);
    this.raise();
  }

  /** Whether the browser keeps all input from the layer, so that only `onPress` works. It then has the class `inert`. */
  get isInert(): boolean {
    return matches(this.modal, CHILDLESS);
  }

  /** Puts the layer back on top, if the page has removed it or opened something above it. */
  raise(restack = false): void {
    if (this.listening.signal.aborted) return;
    this.listen();
    if (inFirefox) this.renewExpiry();
    if (!dom(document).body) return;
    const [focused, modal] = [this.root.activeElement, topModal()];
    restack ||= modal !== this.modal;
    this.modal = modal;
    this.element.classList.toggle("inert", this.isInert);
    this.host.inert = false; // A modal of the page's own making sets this on all around it.
    // Everything outside a modal dialog or a full screen is inert, and the pointer goes through it.
    const parent = modal && !this.isInert ? (shadowRootOf(modal) ?? modal) : dom(document).documentElement;
    if (this.host.parentNode !== parent) dom(parent).append(this.host);
    else if (restack || this.isCovered()) this.element.togglePopover(false);
    this.element.togglePopover(true);
    if (focused instanceof HTMLElement && focused !== this.root.activeElement) focused.focus({ preventScroll: true });
    this.openFullScreenFrame();
  }

  remove(): void {
    clearInterval(this.timer);
    this.listening.abort();
    claims.delete(this.claim);
    for (const animation of this.opening.animations) animation.cancel();
    this.host.remove();
  }

  /** Each time, since document.open() removes listeners. */
  private listen(): void {
    guardInput();
    const options = { capture: true, signal: this.listening.signal };
    for (const type of RESTACKING_EVENTS) addEventListener(type, this.onRestacking, options);
  }

  /** A page's script may be in the middle of opening its dialog. */
  private readonly onRestacking = ({ type, isTrusted }: Event): void => {
    if (isTrusted) queueMicrotask(() => this.raise(type === "toggle"));
  };

  /** By place, since the layer may be inert. A click without a count comes from a key or a label. */
  private readonly claim = (event: Event): boolean => {
    if (!PRESS_EVENTS.includes(event.type)) return false;
    if (event instanceof PointerEvent && event.type === "pointerdown") {
      this.pressed = this.shownControls().some((control) => covers(control, event));
    }
    const isOurs =
      event.type === "click" && (event as MouseEvent).detail === 0 ? this.root.activeElement : this.pressed;
    if (isOurs) this.options.onPress(event);
    return Boolean(isOurs);
  };

  private shownControls(): HTMLElement[] {
    return this.options.controls.filter((control) => dom(control).checkVisibility({ visibilityProperty: true }));
  }

  private isCovered(): boolean {
    if (this.isInert) return false;
    return this.shownControls().some((control) => {
      const { x, y, width, height } = dom(control).getBoundingClientRect();
      const hit = topmostAt(x + width / 2, y + height / 2);
      return hit !== null && !matches(hit, OVERLAY_TAG);
    });
  }

  /** A press on a frame never comes to this document, so one under an inert layer is cut away from the controls. */
  private openFullScreenFrame(): void {
    const boxes = matches(this.modal, FRAMES)
      ? this.shownControls().map((each) => dom(each).getBoundingClientRect())
      : [];
    const key = JSON.stringify(boxes);
    if (key === this.opening.key) return;
    for (const animation of this.opening.animations) animation.cancel();
    this.opening = { key, animations: [] };
    if (!this.modal || boxes.length === 0) return;
    const outline = (box: DOMRect) => `M${box.x} ${box.y}h${box.width}v${box.height}h${-box.width}z`;
    const screen = this.element.getBoundingClientRect();
    const through = { pointerEvents: "none" };
    // Firefox sends a press to a frame by its rectangle, whatever is cut out of it.
    const style =
      inFirefox || boxes.some(({ width }) => width >= screen.width)
        ? through
        : { clipPath: `path(evenodd, "${[screen, ...boxes].map(outline).join("")}")` };
    // An animation changes no node, and passes any policy. The frame's backdrop would take the press for it.
    this.opening.animations = [
      this.modal.animate([style, style], { fill: "both" }),
      this.modal.animate([through, through], { fill: "both", pseudoElement: "::backdrop" }),
    ];
  }

  /** Firefox ends a content script with its extension, timers and all. An animation needs no script to run. */
  private renewExpiry(): void {
    this.expiry?.cancel();
    const timing = { id: "expiry", delay: LEASE_MS, fill: "forwards" } as const;
    this.expiry = this.element.animate({ visibility: ["hidden", "hidden"] }, timing);
  }
}

/** Nothing tells the order of the top layer, but only the topmost modal takes the pointer and the focus. */
function topModal(): Element | undefined {
  const around = (element: Element | null) => closest(element, (each) => matches(each, ":modal"));
  return (
    around(deepElementFromPoint(0, 0)) ??
    around(deepActiveElement()) ??
    [...dom(document).querySelectorAll(":modal")].at(-1)
  );
}

export function covers(element: Element, { x, y }: Point, margin = 0): boolean {
  const { left, top, right, bottom } = dom(element).getBoundingClientRect();
  return x >= left - margin && x <= right + margin && y >= top - margin && y <= bottom + margin;
}

export function part(name: string, ...children: Node[]): HTMLElement {
  const element = dom(document).createElement("div");
  element.className = name;
  element.append(...children);
  return element;
}
