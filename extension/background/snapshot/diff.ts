// Says how one snapshot differs from another. It is a patience diff, which stays fast on a long page.
import { REF_MARK, refsIn } from "../../shared/snapshot.ts";

/** Past this depth a stretch counts as replaced, which bounds the work. */
const MAX_DEPTH = 8;

interface Edit {
  added: boolean;
  line: string;
}

/**
 * Lines start with `-` if gone, `+` if new, and `~` if their controls changed or moved. A star marks a new control:
 * one whose ref is past `lastRef`, the last that had been given out before.
 */
export function diffLines(before: string[], after: string[], lastRef: number): string[] {
  const edits: Edit[] = [];
  if (before !== after) compare(before, after, 0, edits);
  const refsOf = (added: boolean) =>
    new Set(edits.filter((edit) => edit.added === added).flatMap(({ line }) => refsIn(line)));
  const [old, present] = [refsOf(false), refsOf(true)];
  return edits.flatMap(({ added, line }) => {
    const refs = refsIn(line);
    const text = line.trimStart();
    if (!added) return refs.length > 0 && refs.every((ref) => present.has(ref)) ? [] : `- ${text}`;
    const marked = text.replace(REF_MARK, (mark, lead, ref) => (Number(ref) <= lastRef ? mark : `${lead}*[${ref}]`));
    return `${refs.some((ref) => old.has(ref)) ? "~" : "+"} ${marked}`;
  });
}

/** A line of a diff as the snapshot has it, less its indent. */
export function withoutMarks(line: string): string {
  return line
    .replace(/^[-+~] /, "")
    .replace(/\*(?=\[\d)/g, "")
    .trim();
}

function compare(wholeBefore: string[], wholeAfter: string[], depth: number, edits: Edit[]): void {
  const shortest = Math.min(wholeBefore.length, wholeAfter.length);
  let head = 0;
  let tail = 0;
  while (head < shortest && wholeBefore[head] === wholeAfter[head]) head++;
  while (head + tail < shortest && wholeBefore.at(-1 - tail) === wholeAfter.at(-1 - tail)) tail++;
  const before = wholeBefore.slice(head, wholeBefore.length - tail);
  const after = wholeAfter.slice(head, wholeAfter.length - tail);

  const anchors = depth < MAX_DEPTH && before.length > 0 && after.length > 0 ? commonLines(before, after) : [];
  if (anchors.length === 0) {
    for (const line of before) edits.push({ added: false, line });
    for (const line of after) edits.push({ added: true, line });
    return;
  }
  let previous: Pair = { from: -1, to: -1 };
  for (const anchor of [...anchors, { from: before.length, to: after.length }]) {
    compare(before.slice(previous.from + 1, anchor.from), after.slice(previous.to + 1, anchor.to), depth + 1, edits);
    previous = anchor;
  }
}

interface Pair {
  from: number;
  to: number;
  previous?: Pair;
}

/** The longest run, in order, of lines that occur once on each side, or failing that of first occurrences. */
function commonLines(before: string[], after: string[]): Pair[] {
  const [inBefore, inAfter] = [positions(before), positions(after)];
  const shared = [...inBefore].filter(([line]) => inAfter.has(line));
  const unique = shared.filter(([line, at]) => at.length === 1 && inAfter.get(line)?.length === 1);
  /** The best last pair for a run of each length. */
  const ends: Pair[] = [];
  for (const [line, [from = 0]] of unique.length > 0 ? unique : shared) {
    const to = inAfter.get(line)?.[0] ?? 0;
    let low = 0;
    for (let high = ends.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((ends[middle] as Pair).to < to) low = middle + 1;
      else high = middle;
    }
    ends[low] = { from, to, previous: ends[low - 1] };
  }
  const run: Pair[] = [];
  for (let pair = ends.at(-1); pair; pair = pair.previous) run.push(pair);
  return run.reverse();
}

function positions(lines: string[]): Map<string, number[]> {
  return Map.groupBy(lines.keys(), (index) => lines[index] as string);
}
