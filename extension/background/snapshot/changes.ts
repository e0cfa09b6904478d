// What an action did to the page's text.
import { shorten } from "../../shared/snapshot.ts";
import { FrameGone } from "../frame.ts";
import type { Page } from "../tabs.ts";
import { dialogOf, isGone } from "../target.ts";
import { LATE, within } from "../time.ts";
import { contextOf } from "./context.ts";
import { diffLines } from "./diff.ts";
import { readPage } from "./read.ts";

const READ_MS = 5000;
const MAX_CHARS = 6000;
const MAX_LINE = 300;
const UNKNOWN = "(the page could not be read, so its changes are unknown)";

/** The context is what the host needs to mask the changes. */
export interface Changed {
  changes: string;
  context?: string;
}

/** `finish` gives the diff since this call, which is "" if there is none or the document has gone. Neither throws. */
export async function watchChanges(page: Page): Promise<{ finish(): Promise<Changed> }> {
  const before = await linesNow(page);
  return {
    async finish() {
      const after = before && (await linesNow(page));
      if (isGone(page) || after === GONE) return { changes: "" };
      if (!before || before === GONE || !after) return { changes: UNKNOWN };
      const changes = bounded(diffLines(before, after));
      return { changes, context: changes && contextOf(changes.split("\n"), before, after) };
    },
  };
}

const GONE = Symbol("gone");

async function linesNow(page: Page): Promise<string[] | typeof GONE | undefined> {
  if (isGone(page) || dialogOf(page)) return undefined;
  try {
    const text = await within(READ_MS, readPage(page, { reuse: true }));
    return text === LATE ? undefined : [text.title, ...text.lines];
  } catch (thrown) {
    return thrown instanceof FrameGone ? GONE : undefined;
  }
}

/** What came matters more than what went, so that gets the room first. */
function bounded(diff: string[]): string {
  const lines = diff.map((line) => shorten(line, MAX_LINE));
  const isRemoval = (index: number) => Number(lines[index]?.startsWith("-"));
  const kept = new Set<number>();
  let room = MAX_CHARS;
  for (const index of [...lines.keys()].sort((a, b) => isRemoval(a) - isRemoval(b))) {
    room -= (lines[index] as string).length + 1;
    if (room < 0) break;
    kept.add(index);
  }
  const shown = lines.filter((_, index) => kept.has(index));
  if (shown.length < lines.length) shown.push(`(${lines.length - shown.length} more changed lines; take a snapshot)`);
  return shown.join("\n");
}
