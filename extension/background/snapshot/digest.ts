// Makes a diff affordable: what matters comes first, and what is bulk is counted.
import { REF_MARK, refsIn, shortenWords } from "../../shared/snapshot.ts";
import { isRow } from "./context.ts";
import { withoutMarks } from "./diff.ts";

const MAX_CHARS = 1400;
/** For each of the kinds that lead, so that none crowds out the next. */
const MAX_LEADING = 800;
const MAX_TEXT = 200;
/** Up to this many rows, or lines that went, are listed. Of more, the first rows stand for the others. */
const FEW = 5;
const SAMPLE_ROWS = 2;
/** These say which row it is. */
const NAMING_CELLS = 2;

export interface Interest {
  /** The refs that input was aimed at. */
  targets: number[];
  /** The lines in dialogs, alerts and live regions. */
  announced: Set<string>;
  /** The control with the focus, and if that is news, a line that says so. */
  focus?: { ref: number; line: string };
  /** The lines from before a modal that has now closed. */
  uncovered: Set<string>;
  /** The whole text as it was. */
  before: string[];
}

export interface Digest {
  text: string;
  /** The lines of the diff that the text has, uncut. */
  shown: string[];
}

export function digest(diff: string[], { targets, announced, focus, uncovered, before }: Interest): Digest {
  const draft = new Draft(withoutOldRows(diff), before);
  const has = (refs: number[]) => (line: string) => !isGone(line) && refsIn(line).some((ref) => refs.includes(ref));
  draft.add(has(targets), MAX_LEADING);
  // A grid may be a live region as a whole.
  draft.add((line) => !isGone(line) && !isRow(line) && announced.has(withoutMarks(line)), MAX_LEADING);
  draft.add(has(focus ? [focus.ref] : []), MAX_LEADING);
  if (focus?.line) draft.lines.push(focus.line);

  const back = draft.setAside((line) => line.startsWith("+") && uncovered.has(withoutMarks(line)), 0);
  const rows = draft.setAside((line) => !isGone(line) && isRow(line), SAMPLE_ROWS);
  const goneRows = draft.setAside((line) => isGone(line) && isRow(line), 0, rows > 0 ? 0 : FEW);
  let gone = draft.setAside(isGone, 0);
  draft.add(() => true, MAX_CHARS);
  gone += draft.rest.filter(isGone).length;

  const counts = [
    count(rows, "row", "changed"),
    count(rows > 0 ? 0 : goneRows, "row", "went"),
    count(draft.rest.filter((line) => !isGone(line)).length, "more line", "changed"),
    count(gone, "line", "went"),
    count(back, "line", "came back as before"),
  ].filter(Boolean);
  if (counts.length > 0) draft.lines.push(`(${counts.join(", ")}; take a snapshot for the rest)`);
  return { text: draft.lines.join("\n"), shown: draft.shown };
}

/** A row that lost a control is in a diff twice, and its new line says it all. */
function withoutOldRows(diff: string[]): string[] {
  const kept = new Set(diff.filter((line) => line.startsWith("~") && isRow(line)).flatMap(refsIn));
  return diff.filter((line) => !(isGone(line) && isRow(line) && refsIn(line).some((ref) => kept.has(ref))));
}

class Draft {
  readonly lines: string[] = [];
  readonly shown: string[] = [];
  private room = MAX_CHARS;

  constructor(
    public rest: string[],
    private readonly before: string[],
  ) {}

  /** Moves the lines that pass a test into the text, while they fit. What came gets the room before what went. */
  add(test: (line: string) => boolean, limit: number): void {
    const { rest } = this;
    const wanted = [...rest.keys()].filter((index) => test(rest[index] as string));
    const fitted = new Map<number, string>();
    let room = Math.min(limit, this.room);
    for (const index of wanted.sort((a, b) => Number(isGone(rest[a])) - Number(isGone(rest[b])))) {
      const changed = changedCells(rest[index] as string, this.before);
      const line = abridged(changed, this.lines.length + fitted.size === 0 ? room : Infinity);
      if (line.length >= room) break;
      room -= line.length + 1;
      this.room -= line.length + 1;
      fitted.set(index, line);
    }
    for (const index of [...fitted.keys()].sort((a, b) => a - b)) {
      this.lines.push(fitted.get(index) as string);
      this.shown.push(rest[index] as string);
    }
    this.rest = rest.filter((_, index) => !fitted.has(index));
  }

  /** If more than `few` lines pass a test, drops all of them but the first `samples`, and says how many passed. */
  setAside(test: (line: string) => boolean, samples: number, few = FEW): number {
    const passing = this.rest.filter(test);
    if (passing.length <= few) return 0;
    let seen = 0;
    this.rest = this.rest.filter((line) => !test(line) || seen++ < samples);
    return passing.length;
  }
}

function isGone(line = ""): boolean {
  return line.startsWith("-");
}

function count(number: number, noun: string, verb: string): string {
  return number > 0 ? `${number} ${noun}${number === 1 ? "" : "s"} ${verb}` : "";
}

/** Leaves only "…" of the cells of a long row that are as they were, so that the one that changed stands out. */
function changedCells(line: string, before: string[]): string {
  if (line.length <= MAX_TEXT || !line.startsWith("~") || !isRow(line)) return line;
  const [ref = 0] = refsIn(line);
  const cells = line.split(" | ");
  const old = before.find((each) => each.includes(`[${ref}]`) && refsIn(each).includes(ref))?.split(" | ");
  // A bar within a name or a value ends no cell, and the host can mask only whole quotes.
  const splitsQuote = cells.some((cell) => cell.replace(/\\./g, "").split('"').length % 2 === 0);
  if (old?.length !== cells.length || splitsQuote) return line;
  return cells.map((cell, index) => (index >= NAMING_CELLS && cell === old[index] ? "…" : cell)).join(" | ");
}

/** Cuts long text out of a line, and leaves its refs, roles and states. Past `room`, whole controls go, and are counted. */
function abridged(line: string, room: number): string {
  if (line.length <= MAX_TEXT) return line;
  const starts = [...line.matchAll(REF_MARK)].map(({ index, 1: lead = "" }) => index + lead.length);
  const pieces = [0, ...starts].map((start, index) => {
    const piece = line.slice(start, starts[index]);
    const [gap = ""] = / (\| )?\*?$/.exec(piece) ?? [];
    const text = piece.slice(0, piece.length - gap.length);
    if (index === 0) return shortenWords(text, MAX_TEXT) + gap;
    const cut = text.replace(/"((?:[^"\\]|\\.)*)"/g, (_, quoted: string) => `"${shortenQuoted(quoted)}"`);
    return shortenWords(cut, 3 * MAX_TEXT) + gap;
  });
  const note = (left: number) => (left > 0 ? ` (and ${left} more controls)` : "");
  let text = "";
  for (const [index, piece] of pieces.entries()) {
    const fits = (text + piece + note(pieces.length - index - 1)).length < room;
    if (!fits && index > 0) return text.replace(/ \*?$/, "") + note(pieces.length - index);
    text += piece;
  }
  return text;
}

/** Without half an escape at the end. */
function shortenQuoted(text: string): string {
  return shortenWords(text, MAX_TEXT).replace(/(?<!\\)((?:\\\\)*)\\(?:u[\da-f]{0,3})?…$/, "$1…");
}
