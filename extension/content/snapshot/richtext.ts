// The text of editable content, a line for each block. innerText would add blank lines between paragraphs.
import { matches, tagOf } from "./members.ts";
import { isDotted } from "./secrecy.ts";
import { childrenOf, isOffLimits, shadowRootOf } from "./tree.ts";

const EDGE = Symbol("the edge of a block");
const NO_TEXT = "select, textarea, svg, [data-slate-placeholder]";

export function richText(editor: Element): string {
  const lines: string[] = [];
  let line = "";
  const pending: (Element | typeof EDGE | { text: string; collapses: boolean })[] = [EDGE, editor];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (next === EDGE || (next instanceof Element && tagOf(next) === "br")) {
      // A break that ends a block, or is all that it holds, adds no line of its own.
      if (line || next !== EDGE) lines.push(line.trimEnd());
      line = "";
    } else if (next instanceof Element) {
      const style = getComputedStyle(next);
      if (style.display === "none" || isOffLimits(next) || matches(next, NO_TEXT)) continue;
      const collapses = !/^(pre|break)/.test(style.whiteSpace);
      const shows = style.visibility === "visible" && !isDotted(style);
      const isBlock = !/^(inline|contents|ruby)/.test(style.display);
      if (isBlock) pending.push(EDGE);
      for (const child of childrenOf(next, shadowRootOf(next)).reverse()) {
        if (typeof child !== "string") pending.push(child);
        else if (shows) pending.push({ text: child, collapses });
      }
      if (isBlock) pending.push(EDGE);
    } else {
      const text = next.collapses ? next.text.replace(/[ \t\n]+/g, " ") : next.text;
      line += next.collapses && (line === "" || line.endsWith(" ")) ? text.replace(/^ /, "") : text;
    }
  }
  return lines.join("\n").replaceAll("\u00a0", " ").replaceAll("\ufeff", "").trimEnd();
}
