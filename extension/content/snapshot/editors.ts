// The text of code editors. They draw only the lines near the view, and most keep them apart from the field that takes keys.
import { dom, matches } from "./members.ts";
import { IGNORE_ATTRIBUTE } from "./tree.ts";

export interface EditorText {
  text: string;
  /** Whether the editor holds lines that it has not drawn. */
  partial: boolean;
}

interface Kind {
  field: string;
  root: string;
  /** The element around the lines, which the field's value stands for. */
  lines: string;
  read(root: Element, lines: Element): EditorText;
}

/** What an editor draws within a line that is not in its document. */
const ADORNMENTS = `.cm-placeholder, .cm-widgetBuffer, [class*="ghost-text"], [class*="dyn-rule-"], [${IGNORE_ATTRIBUTE}]`;
const MAX_PADDING = 32;

const KINDS: Kind[] = [
  {
    field: ".monaco-editor :is(.native-edit-context, textarea.inputarea)",
    root: ".monaco-editor",
    lines: ".view-lines",
    read: readMonaco,
  },
  {
    field: ".cm-content",
    root: ".cm-editor",
    lines: ".cm-content",
    read: (_, lines) => ({
      text: textOfLines(lines, ".cm-line"),
      partial: lines.querySelector(".cm-gap, .cm-foldPlaceholder") !== null,
    }),
  },
  {
    field: ".CodeMirror > div > textarea",
    root: ".CodeMirror",
    lines: ".CodeMirror-code",
    read: (root, lines) => ({
      // An empty line holds a space without width.
      text: textOfLines(lines, ".CodeMirror-line").replaceAll("\u200b", "").replaceAll("\u00a0", " "),
      partial:
        isShorter(lines, root.querySelector(".CodeMirror-sizer")) ||
        root.querySelector(".CodeMirror-foldmarker") !== null,
    }),
  },
  {
    field: ".ace_text-input",
    root: ".ace_editor",
    lines: ".ace_text-layer",
    read: (root, lines) => ({
      // Each child is a line, or the group of rows that one is wrapped into.
      text: [...lines.children].map(textOfAceLine).join("\n"),
      partial: scrolls(root.querySelector(".ace_scrollbar-v")) || lines.querySelector(".ace_fold") !== null,
    }),
  },
];
/** What takes the keys in Monaco, CodeMirror 6 and 5, and Ace. */
export const EDITOR_FIELDS = KINDS.map(({ field }) => field).join();
export const EDITOR_ROOTS = KINDS.map(({ root }) => root).join();

/** Undefined for an element that is not the field of a code editor. */
export function editorText(field: Element): EditorText | undefined {
  if (!matches(field, EDITOR_FIELDS)) return undefined;
  const kind = KINDS.find((each) => matches(field, each.field)) as Kind;
  const root = dom(field).closest(kind.root);
  const lines = root?.querySelector(kind.lines);
  return root && lines ? kind.read(root, lines) : undefined;
}

function textOfLines(holder: Element, line: string): string {
  return [...holder.querySelectorAll(line)].map(textOfLine).join("\n");
}

function textOfLine(line: Element): string {
  const walker = dom(document).createTreeWalker(line, NodeFilter.SHOW_TEXT);
  let text = "";
  while (walker.nextNode()) {
    if (!walker.currentNode.parentElement?.closest(ADORNMENTS)) text += (walker.currentNode as Text).data;
  }
  return text;
}

function textOfAceLine(line: Element): string {
  const rows = matches(line, ".ace_line_group") ? [...line.children] : [line];
  const pieces = rows.map((row, index) => (index === 0 ? textOfLine(row) : textOfLine(row).trimStart()));
  return pieces.join("").replaceAll("\u00a0", " ");
}

/** Whether the drawn lines fall short of the room for all, by more than its padding. */
function isShorter(lines: Element, room: HTMLElement | null): boolean {
  return Number.parseFloat(room?.style.minHeight ?? "") - lines.clientHeight > MAX_PADDING;
}

function scrolls(bar: Element | null): boolean {
  return bar !== null && bar.scrollHeight > bar.clientHeight;
}

/** Its rows are in the order in which they were drawn. One that goes on from the row above has no number. */
function readMonaco(root: Element, lines: Element): EditorText {
  const topOf = (row: Element | null) => Number.parseFloat((row as HTMLElement).style.top);
  const rows = [...lines.children].sort((a, b) => topOf(a) - topOf(b));
  const numbers = root.querySelector(".margin-view-overlays")?.querySelectorAll(".line-numbers") ?? [];
  const starts = new Set([...numbers].filter((each) => each.textContent).map((each) => topOf(each.parentElement)));
  const pieces = rows.map((row, index) => {
    const piece = textOfLine(row).replace(/[\u00a0]|\u00b7\u200c/g, " ");
    if (index === 0) return piece;
    return starts.size === 0 || starts.has(topOf(row)) ? `\n${piece}` : piece.trimStart();
  });
  const [first, last] = [rows[0], rows.at(-1)];
  const { bottom } = root.getBoundingClientRect();
  const more =
    last !== undefined &&
    last.getBoundingClientRect().bottom >= bottom &&
    lines.clientHeight > topOf(last) + 2 * last.clientHeight;
  const showsLineOne = [...numbers].some((each) => each.textContent === "1");
  const above = first !== undefined && topOf(first) >= first.clientHeight && !showsLineOne;
  return { text: pieces.join(""), partial: above || more || root.querySelector(".inline-folded") !== null };
}
