// The areas of an image map. They have no boxes of their own, and show wherever an image uses their map.
import { inFirefox } from "../../shared/family.ts";
import { dom } from "./members.ts";
import { deepElementFromPoint } from "./tree.ts";

function mapOf(image: HTMLImageElement): HTMLMapElement | undefined {
  const name = image.useMap.slice(image.useMap.indexOf("#") + 1);
  const maps = name ? [...dom(image.getRootNode() as ParentNode).querySelectorAll("map")] : [];
  return maps.find((map) => map.name === name || map.id === name);
}

export function areasOf(image: HTMLImageElement): HTMLAreaElement[] {
  return [...(mapOf(image)?.querySelectorAll<HTMLAreaElement>("area[href]") ?? [])];
}

/** The first visible image that shows an area. */
export function imageOf(area: HTMLAreaElement): HTMLImageElement | undefined {
  const images = dom(area.getRootNode() as ParentNode).querySelectorAll<HTMLImageElement>("img[usemap]");
  return [...images].find(
    (image) => image.checkVisibility({ visibilityProperty: true }) && mapOf(image)?.contains(area),
  );
}

/** The rectangle around an area's shape, in the viewport. */
export function boxOfArea(area: HTMLAreaElement): DOMRect | undefined {
  const image = imageOf(area)?.getBoundingClientRect();
  const shape = area.shape.toLowerCase();
  if (!image || shape === "default") return image;
  const numbers = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  const [x = 0, y = 0, radius = 0] = numbers;
  const corners = shape.startsWith("circ") ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const span = (axis: number) => {
    const values = corners.filter((_, index) => index % 2 === axis).sort((a, b) => a - b);
    return { start: values[0] ?? 0, length: (values.at(-1) ?? 0) - (values[0] ?? 0) };
  };
  const [across, down] = [span(0), span(1)];
  return new DOMRect(image.x + across.start, image.y + down.start, across.length, down.length);
}

/** What the pointer meets at a point. Firefox names the image where Chromium names its area. */
export function pointerTargetAt(x: number, y: number): Element | null {
  const hit = deepElementFromPoint(x, y);
  if (!inFirefox || !(hit instanceof HTMLImageElement)) return hit;
  const holds = (box?: DOMRect) => box && x >= box.left && x < box.right && y >= box.top && y < box.bottom;
  return areasOf(hit).find((area) => holds(boxOfArea(area))) ?? hit;
}
