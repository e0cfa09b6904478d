export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** What two rectangles share, which may have no area. */
export function overlap(a: Rect, b: Rect): Rect {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.max(0, Math.min(a.x + a.width, b.x + b.width) - x);
  const height = Math.max(0, Math.min(a.y + a.height, b.y + b.height) - y);
  return { x, y, width, height };
}

export function isEmpty(rect: Rect): boolean {
  return rect.width <= 0 || rect.height <= 0;
}

/** Forgives the pixel that layout's rounding can cost. */
export function encloses(outer: Rect, inner: Rect): boolean {
  const shared = overlap(outer, inner);
  return shared.width >= inner.width - 1 && shared.height >= inner.height - 1 && !isEmpty(shared);
}
