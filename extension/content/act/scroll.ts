import type { ActContentMethods, Obstacle } from "../../shared/act.ts";
import { labelOf } from "../snapshot/label.ts";
import { dom } from "../snapshot/members.ts";
import { deepElementFromPoint } from "../snapshot/tree.ts";
import { isVisible, lineage } from "./elements.ts";

type Request = ActContentMethods["actScroll"]["params"];

const EDGES = { up: "top", down: "bottom", left: "left edge", right: "right edge" };

function viewport(): Element {
  return dom(document).scrollingElement ?? dom(document).documentElement;
}

function overflows(element: Element, vertical: boolean): boolean {
  return vertical
    ? dom(element).scrollHeight > dom(element).clientHeight
    : dom(element).scrollWidth > dom(element).clientWidth;
}

function scrolls(element: Element, vertical: boolean): boolean {
  // The overflow of the root, or else of the body, is the viewport's.
  const { documentElement: root, body } = dom(document);
  if (element === root || (element === body && getComputedStyle(root).overflow === "visible")) return false;
  const { overflowX, overflowY } = getComputedStyle(element);
  return /auto|scroll/.test(vertical ? overflowY : overflowX) && overflows(element, vertical);
}

/** Many apps keep the document still and scroll a pane, which then stands for the page. */
function scrollerFor(element: Element | undefined, vertical: boolean): Element {
  if (!element && overflows(viewport(), vertical)) return viewport();
  const around = lineage(element ?? deepElementFromPoint(innerWidth / 2, innerHeight / 2));
  const candidates = element ? around : around.toReversed();
  return candidates.find((each) => scrolls(each, vertical)) ?? viewport();
}

export function scroll(element: Element | undefined, { direction, pages = 1, pixels }: Request): string | Obstacle {
  if (element && !isVisible(element)) return { obstacle: `${labelOf(element)} is not visible` };
  if (!direction) {
    dom(element)?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    return "";
  }
  const vertical = direction === "up" || direction === "down";
  const scroller = scrollerFor(element, vertical);
  const sign = direction === "up" || direction === "left" ? -1 : 1;
  const distance = sign * (pixels ?? pages * (vertical ? dom(scroller).clientHeight : dom(scroller).clientWidth));
  const [deltaX, deltaY] = vertical ? [0, distance] : [distance, 0];
  const wheel = new WheelEvent("wheel", { bubbles: true, cancelable: true, composed: true, deltaX, deltaY });
  if (!dom(element ?? scroller).dispatchEvent(wheel)) return "the page handled the wheel itself";

  const [x, y] = [dom(scroller).scrollLeft, dom(scroller).scrollTop];
  dom(scroller).scrollBy({ left: deltaX, top: deltaY, behavior: "instant" });
  const moved = Math.round(Math.abs(dom(scroller).scrollLeft - x + dom(scroller).scrollTop - y));
  const isPage = scroller === viewport();
  const name = isPage ? "the page" : labelOf(scroller);
  if (moved === 0) return `nothing moved: ${name} is at its ${EDGES[direction]}`;
  // The browser's own scroll event comes with the next frame, which a hidden tab does not have.
  if (dom(document).hidden) dom(isPage ? document : scroller).dispatchEvent(new Event("scroll", { bubbles: isPage }));
  const short = moved < Math.abs(distance) - 1;
  return `scrolled ${name} ${direction} by ${moved} px${short ? `, to its ${EDGES[direction]}` : ""}`;
}
