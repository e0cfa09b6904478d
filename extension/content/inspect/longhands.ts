// Tells which properties a declaration competes for.
import { dom } from "../snapshot/members.ts";

const INHERITED =
  /^(--|font|list-style|white-space|word-|text-(align|indent|transform|shadow|wrap|rendering)|fill|stroke|(color|color-scheme|accent-color|caret-color|cursor|direction|hyphens|letter-spacing|line-height|overflow-wrap|pointer-events|tab-size|visibility|writing-mode|border-collapse|border-spacing)$)/;

export function isInherited(longhand: string): boolean {
  return INHERITED.test(longhand);
}

/** The browser's own parser drops what is invalid, and expands shorthands. */
export function longhandsOf(declaration: string): string[] {
  const { style } = dom(document).createElementNS("http://www.w3.org/1999/xhtml", "div") as HTMLElement;
  style.cssText = declaration;
  return [...style];
}

/** The property that a logical one stands for, as `margin-left` for `margin-inline-start`. */
export function physical(longhand: string, { writingMode, direction }: CSSStyleDeclaration): string {
  if (longhand.startsWith("--")) return longhand;
  const horizontal = writingMode === "horizontal-tb";
  const [down, across] = [
    ["top", "bottom"],
    ["left", "right"],
  ] as const;
  const block = horizontal ? down : writingMode.endsWith("-rl") ? across.toReversed() : across;
  const line = horizontal ? across : down;
  const inline = (direction === "rtl") === (writingMode === "sideways-lr") ? line : line.toReversed();
  return longhand
    .replace(
      /(?:^inset-)?(block|inline)-(start|end)/,
      (_, axis, end) => `${(axis === "block" ? block : inline)[end === "start" ? 0 : 1]}`,
    )
    .replace(/(block|inline)-size$/, (_, axis) => ((axis === "inline") === horizontal ? "width" : "height"));
}
