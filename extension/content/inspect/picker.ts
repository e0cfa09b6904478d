// What the user sees and touches while picking an element. A shield over the whole page takes the pointer, so that
// it reaches nothing, in whatever frame. The background finds what lies beneath.
import { Failure } from "../../shared/failure.ts";
import { say } from "../../shared/i18n.ts";
import type { Gesture, Outline } from "../../shared/inspect.ts";
import { claims, DOUBLE_CLICK_MS } from "../layer/input.ts";
import { Layer, part } from "../layer/layer.ts";
import { deepActiveElement } from "../snapshot/tree.ts";

const CONFIRM_MS = 1500;
const CHIP_HEIGHT = 26;
const GAP = 4;
const LINE_PX = 16;

const CSS = `
[popover] > * { position: absolute }
.shield { inset: 0; outline: 0; cursor: crosshair; pointer-events: auto }
.outline { outline: 2px solid #0b62d6; background: #0b62d629 }
.chip {
  padding: 4px 10px; border-radius: 6px; color: #fff; background: #1b1f24; box-shadow: 0 0 0 1px #fff6;
  font: 13px/18px system-ui, sans-serif; white-space: nowrap;
}
.caption { max-width: 80vw; overflow: hidden; text-overflow: ellipsis }
.banner { bottom: 16px; left: 50%; translate: -50%; padding: 8px 16px }`;

let picker: Picker | undefined;

class Picker {
  /** Whether the user has picked or cancelled. */
  over = false;
  private readonly shield = part("shield");
  private readonly outline = part("outline");
  private readonly caption = part("chip caption");
  private readonly banner = part("chip banner");
  private readonly layer = new Layer({
    css: CSS,
    content: [this.shield, this.outline, this.caption, this.banner],
    controls: [this.shield],
    onPress: (event) => this.onPress(event),
  });
  private readonly listening = new AbortController();
  private readonly focused = deepActiveElement();
  private readonly gestures: Gesture[] = [];
  private wake = () => {};

  constructor() {
    this.show(null);
    this.banner.textContent = say("picking");
    claims.add(this.claimEscape);
    const options = { capture: true, passive: false, signal: this.listening.signal };
    addEventListener("pointermove", (event) => this.onMove(event), options);
    addEventListener("wheel", (event) => this.onMove(event), options);
    addEventListener("pagehide", () => this.remove(), options);
    // Escape would go to the frame. Any other element keeps the focus, and so its menu stays open.
    this.shield.tabIndex = -1;
    if (this.focused instanceof HTMLIFrameElement) this.shield.focus();
  }

  async next(): Promise<Gesture | null> {
    if (this.gestures.length === 0 && !this.over) await new Promise<void>((resolve) => (this.wake = resolve));
    return this.gestures.shift() ?? null;
  }

  show(target: Outline | null, picked = false): void {
    if (picked) this.banner.textContent = say("picked");
    this.outline.hidden = this.caption.hidden = !target;
    if (!target) return;
    const { x, y, width, height } = target.box;
    Object.assign(this.outline.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
    this.caption.textContent = `${target.label} · ${Math.round(width)} × ${Math.round(height)}`;
    const above = y - CHIP_HEIGHT - GAP;
    const top = above >= 0 ? above : Math.min(y + height + GAP, innerHeight - CHIP_HEIGHT);
    const left = Math.max(0, Math.min(x, innerWidth - this.caption.offsetWidth));
    Object.assign(this.caption.style, { left: `${left}px`, top: `${top}px` });
  }

  remove(): void {
    if (picker === this) picker = undefined;
    this.finish();
    if (this.layer.root.activeElement) (this.focused as HTMLElement).focus({ preventScroll: true });
    this.layer.remove();
  }

  private finish(): void {
    this.over = true;
    this.listening.abort();
    claims.delete(this.claimEscape);
    this.wake();
  }

  private report(gesture: Gesture): void {
    // Only the pointer's latest place matters.
    if (this.gestures.at(-1)?.kind === "point") this.gestures.pop();
    this.gestures.push(gesture);
    this.wake();
  }

  private onMove(event: MouseEvent): void {
    if (!event.isTrusted) return;
    event.stopImmediatePropagation();
    const point = { x: event.clientX, y: event.clientY };
    // With Control, a wheel zooms.
    if (event instanceof WheelEvent && !event.ctrlKey) {
      event.preventDefault();
      const unit = [1, LINE_PX, innerHeight][event.deltaMode] ?? 1;
      this.report({ kind: "scroll", point, by: { x: event.deltaX * unit, y: event.deltaY * unit } });
    }
    this.report({ kind: "point", point });
  }

  private onPress(event: Event): void {
    if (event instanceof MouseEvent) event.preventDefault();
    if (this.over || !(event instanceof PointerEvent) || event.type !== "pointerup" || event.button !== 0) return;
    this.report({ kind: "pick", point: { x: event.clientX, y: event.clientY } });
    this.finish();
    setTimeout(() => (this.shield.hidden = true), DOUBLE_CLICK_MS);
    setTimeout(() => this.remove(), CONFIRM_MS);
  }

  /** It ends the picking once it comes up, so that the page sees neither half. */
  private readonly claimEscape = (event: Event): boolean => {
    if (!(event instanceof KeyboardEvent) || event.key !== "Escape") return false;
    event.preventDefault();
    if (event.type === "keyup") this.remove();
    return true;
  };
}

export function isPicking(): boolean {
  return picker?.over === false;
}

export function startPicking(): null {
  if (!(document.documentElement instanceof HTMLHtmlElement)) {
    throw new Failure("unsupported", "The picker works only in HTML documents.");
  }
  picker?.remove();
  picker = new Picker();
  return null;
}

export function cancelPicking(): null {
  if (isPicking()) picker?.remove();
  return null;
}

export function nextGesture(): Promise<Gesture | null> | null {
  return picker?.next() ?? null;
}

export function showOutline({ target, picked }: { target: Outline | null; picked: boolean }): null {
  picker?.show(target, picked);
  return null;
}
