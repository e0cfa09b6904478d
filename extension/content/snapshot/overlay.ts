// Draws refs over a page, for a screenshot.

import { isEmpty } from "../../shared/rect.ts";
import { unclippedBox } from "./clipping.ts";
import { dom } from "./members.ts";
import { findElement } from "./refs.ts";
import { OVERLAY_TAG } from "./tree.ts";

/** The labels go by themselves if the background never says so. */
const MAX_SHOWN_MS = 30_000;
const PAINT_MS = 100;
const TAG_HEIGHT = 14;
const COLOR = "#d6006e";

let layer: HTMLElement | undefined;

export async function drawLabels(refs: number[], fullPage: boolean): Promise<void> {
  eraseLabels();
  const { scrollWidth, scrollHeight } = dom(document).scrollingElement ?? dom(document).documentElement;
  const [dx, dy] = fullPage ? [scrollX, scrollY] : [0, 0];
  const size = fullPage ? `absolute;width:${scrollWidth}px;height:${scrollHeight}px` : "fixed;width:100%;height:100%";
  const drawn = styled(OVERLAY_TAG, `all:initial;position:${size};left:0;top:0;overflow:clip;pointer-events:none`);
  const root = drawn.attachShadow({ mode: "closed" });
  const corners = new Map<string, number>();
  for (const ref of refs) {
    const element = findElement(ref);
    const box = element && unclippedBox(element);
    if (!box || isEmpty(box)) continue;
    // A pane and its first control share a corner, so the second tag moves aside.
    const corner = `${Math.round(box.x / TAG_HEIGHT)} ${Math.round(box.y / TAG_HEIGHT)}`;
    const indent = corners.get(corner) ?? 0;
    corners.set(corner, indent + String(ref).length + 1);
    root.append(label(ref, new DOMRect(box.x + dx, box.y + dy, box.width, box.height), indent));
  }
  // Only a popover gets above a modal dialog.
  drawn.popover = "manual";
  dom(document).documentElement.append(drawn);
  drawn.showPopover();
  layer = drawn;
  setTimeout(() => drawn.remove(), MAX_SHOWN_MS);
  if (!dom(document).hidden) await painted();
}

export function eraseLabels(): void {
  layer?.remove();
  layer = undefined;
}

function label(ref: number, { x, y, width, height }: DOMRect, indent: number): HTMLElement {
  const outline = styled(
    "div",
    `position:absolute;left:${x}px;top:${y}px;width:${width}px;height:${height}px;outline:1px solid ${COLOR}`,
  );
  const top = Math.max(-TAG_HEIGHT / 2, -y);
  const tag = styled(
    "div",
    `position:absolute;left:${Math.max(0, -x)}px;top:${top}px;margin-left:${indent}ch;padding:0 2px;font:bold 11px/${TAG_HEIGHT}px sans-serif;color:#fff;background:${COLOR}`,
  );
  tag.textContent = String(ref);
  outline.append(tag);
  return outline;
}

/** Styles set through the object model pass any Content Security Policy, and important ones beat the page's. */
function styled(tag: string, css: string): HTMLElement {
  const element = dom(document).createElement(tag);
  element.style.cssText = `${css};`.replaceAll(";", " !important;");
  return element;
}

function painted(): Promise<unknown> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => requestAnimationFrame(resolve));
    setTimeout(resolve, PAINT_MS);
  });
}
