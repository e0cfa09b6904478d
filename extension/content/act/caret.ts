// Moves the caret as a key would. In Firefox the document's selection does not reach into a text control, and knows no
// unit above a line.

import { Failure } from "../../shared/failure.ts";
import { inFirefox } from "../../shared/family.ts";
import { labelOf } from "../snapshot/label.ts";
import { dom } from "../snapshot/members.ts";
import { deepActiveElement } from "../snapshot/tree.ts";
import { isEditable, isTextControl, type TextControl } from "./focus.ts";

/** `direction` and `unit` are those of Selection.modify. */
export function moveCaret(target: HTMLElement, direction: string, unit: string, extend = false): void {
  const selection = getSelection();
  const forward = direction === "forward" || direction === "right";
  if (inFirefox && isTextControl(target)) moveWithin(target, forward, unit, extend);
  else if (inFirefox && unit === "documentboundary") {
    selection?.[extend ? "extend" : "collapse"](target, forward ? dom(target).childNodes.length : 0);
  } else selection?.modify(extend ? "extend" : "move", direction, inFirefox && unit === "paragraph" ? "line" : unit);
}

/**
 * An editor that has rebuilt its blocks may put the caret back by a count of characters that no longer holds. It may
 * also have added an empty block, so this goes to the end of the last text.
 */
export function caretToEnd(): void {
  const editor = deepActiveElement();
  if (!isEditable(editor)) return;
  const isText = (node: Node) =>
    /[^\s\u200b]/.test(node.nodeValue ?? "") && isEditable(node.parentElement)
      ? NodeFilter.FILTER_ACCEPT
      : NodeFilter.FILTER_SKIP;
  const last = dom(document).createTreeWalker(editor, NodeFilter.SHOW_TEXT, isText).lastChild();
  if (!(last instanceof Text)) return;
  getSelection()?.collapse(last, last.length);
  // The browser's own event comes later than the next key may.
  dom(document).dispatchEvent(new Event("selectionchange"));
}

function moveWithin(field: TextControl, forward: boolean, unit: string, extend: boolean): void {
  const { value, selectionStart: start, selectionEnd: end, selectionDirection } = field;
  if (start === null || end === null) {
    const message = `Firefox lets no script move the caret in ${labelOf(field)}`;
    throw new Failure("unsupported", message, "Use fill with the whole value.");
  }
  const [anchor, focus] = selectionDirection === "backward" ? [end, start] : [start, end];
  const collapses = !extend && unit === "character" && start !== end;
  const to = collapses ? (forward ? end : start) : positionAfter(value, focus, forward, unit);
  const from = extend ? anchor : to;
  field.setSelectionRange(Math.min(from, to), Math.max(from, to), to < from ? "backward" : "forward");
}

/** A line ends at a line break, wherever the text wraps. */
function positionAfter(text: string, at: number, forward: boolean, unit: string): number {
  const lineStart = (position: number) => text.slice(0, position).lastIndexOf("\n") + 1;
  const lineEnd = (position: number) => `${text}\n`.indexOf("\n", position);
  const edge = forward ? text.length : 0;
  if (unit === "documentboundary") return edge;
  if (unit === "lineboundary" || unit === "paragraph") return forward ? lineEnd(at) : lineStart(at);
  if (unit === "line") {
    const next = forward ? lineEnd(at) + 1 : lineStart(at) - 1;
    return next < 0 || next > text.length ? edge : Math.min(lineStart(next) + at - lineStart(at), lineEnd(next));
  }
  const segments = new Intl.Segmenter(undefined, { granularity: unit === "word" ? "word" : "grapheme" }).segment(text);
  for (let position = at; ; ) {
    const passed = segments.containing(forward ? position : position - 1);
    if (!passed) return edge;
    position = passed.index + (forward ? passed.segment.length : 0);
    if (passed.isWordLike !== false) return position;
  }
}
