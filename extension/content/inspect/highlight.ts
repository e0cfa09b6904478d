// What the user sees while picking. Styles are set through the object model, which no CSP forbids.
import { labelOf } from "../snapshot/label.ts";
import { OVERLAY_TAG } from "../snapshot/tree.ts";

const ACCENT = "#0b62d6";
const CHIP = `position: fixed; padding: 4px 10px; border-radius: 6px; color: #fff; background: #1b1f24;
  font: 13px/18px system-ui, sans-serif; white-space: nowrap; box-shadow: 0 0 0 1px #fff6;`;
const CHIP_HEIGHT = 26;
const GAP = 4;

function create(tag: string, css: string): HTMLElement {
  const element = document.createElementNS("http://www.w3.org/1999/xhtml", tag) as HTMLElement;
  element.style.cssText = css;
  return element;
}

export class Highlight {
  private readonly host = create(OVERLAY_TAG, "all: initial !important; pointer-events: none !important");
  private readonly layer = create("div", "all: initial; position: fixed; pointer-events: none");
  private readonly outline = create("div", `position: fixed; outline: 2px solid ${ACCENT}; background: ${ACCENT}29`);
  private readonly caption = create("div", `${CHIP} max-width: 80vw; overflow: hidden; text-overflow: ellipsis`);
  private readonly banner = create("div", `${CHIP} bottom: 16px; left: 50%; translate: -50%; padding: 8px 16px`);

  constructor() {
    this.layer.append(this.outline, this.caption, this.banner);
    this.host.attachShadow({ mode: "closed" }).append(this.layer);
    this.show(null);
    this.announce("");
    document.documentElement.append(this.host);
    // The top layer is above the page's dialogs too.
    this.layer.popover = "manual";
    this.layer.showPopover();
  }

  show(element: Element | null): void {
    this.outline.hidden = this.caption.hidden = !element;
    if (!element) return;
    const { x, y, width, height, bottom } = element.getBoundingClientRect();
    Object.assign(this.outline.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
    this.caption.textContent = `${labelOf(element)} · ${Math.round(width)} × ${Math.round(height)}`;
    const above = y - CHIP_HEIGHT - GAP;
    const top = above >= 0 ? above : Math.min(bottom + GAP, innerHeight - CHIP_HEIGHT);
    const left = Math.max(0, Math.min(x, innerWidth - this.caption.offsetWidth));
    Object.assign(this.caption.style, { left: `${left}px`, top: `${top}px` });
  }

  announce(text: string): void {
    this.banner.textContent = text;
    this.banner.hidden = !text;
  }

  remove(): void {
    this.host.remove();
  }
}
