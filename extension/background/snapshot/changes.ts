// What an action did to the page's text.
import { type Focused, quote, refsIn, shortenWords } from "../../shared/snapshot.ts";
import { LATE, within } from "../../shared/time.ts";
import type { Control } from "../../shared/wire.gen.ts";
import { FrameGone } from "../core/frame.ts";
import type { Page } from "../core/tabs.ts";
import { dialogOf, isGone } from "../core/target.ts";
import { contextOf } from "./context.ts";
import { overlayText, splitOverlay } from "./devserver.ts";
import { diffLines } from "./diff.ts";
import { digest } from "./digest.ts";
import { controlsOf, readPage } from "./read.ts";

const READ_MS = 5000;
const MAX_NAME = 60;
const UNKNOWN = "(the page could not be read, so its changes are unknown)";
const GONE = Symbol("gone");

/** The context is what the host needs to mask the changes. */
export interface Changed {
  changes: string;
  context?: string;
  overlay?: string;
}

interface View {
  lines: string[];
  overlay: string[];
  announced: string[];
  modal: boolean;
  targets: number[];
  focus: (Focused & Control) | undefined;
  /** The last ref that had been given out. */
  lastRef: number;
}

/** What each page showed before it was covered. */
const beneathCover = new WeakMap<Page, string[]>();

/**
 * `finish` gives the changes since this call, which are "" if there are none or the document has gone. It takes the
 * refs that input was aimed at. Neither throws.
 */
export async function watchChanges(page: Page): Promise<{ finish(targets: number[]): Promise<Changed> }> {
  const before = await viewOf(page, []);
  return {
    async finish(targets) {
      const after = before && (await viewOf(page, targets));
      if (isGone(page) || after === GONE) return { changes: "" };
      if (!before || before === GONE || !after) return { changes: UNKNOWN };
      return compare(page, before, after);
    },
  };
}

function compare(page: Page, before: View, after: View): Changed {
  const uncovered = new Set(uncoveredLines(page, before, after).map((line) => line.trim()));
  const { focus } = after;
  const hasMoved = focus && !focus.isTarget && focus.ref !== before.focus?.ref;
  const { text, shown } = digest(diffLines(before.lines, after.lines, before.lastRef), {
    targets: after.targets,
    announced: new Set(after.announced),
    focus: focus && { ref: focus.ref, line: hasMoved ? focusLine(focus) : "" },
    uncovered,
    before: before.lines,
  });
  // The name of a cell is masked by its column.
  if (hasMoved) shown.push(after.lines.find((line) => refsIn(line).includes(focus.ref)) ?? "");
  const closed = before.overlay.length > 0 && after.overlay.length === 0 ? `- ${before.overlay[0]}` : "";
  return {
    changes: [closed, text].filter(Boolean).join("\n"),
    context: contextOf(shown, before.lines, after.lines),
    overlay: overlayText(after.overlay),
  };
}

/** A modal need not say that it is one. Radix's menus and dialogs only hide the rest of the page from readers. */
function uncoveredLines(page: Page, before: View, after: View): string[] {
  const covers = (lines: string[]) => after.modal || after.lines.length < lines.length / 2;
  const beneath = beneathCover.get(page) ?? [];
  if (!before.modal && covers(before.lines)) beneathCover.set(page, before.lines);
  else if (!covers(beneath) && beneathCover.delete(page)) return beneath;
  return [];
}

function focusLine({ ref, role, name }: Control): string {
  return `(the focus is on [${ref}] ${role}${name && ` ${quote(shortenWords(name, MAX_NAME))}`})`;
}

async function viewOf(page: Page, targets: number[]): Promise<View | typeof GONE | undefined> {
  if (isGone(page) || dialogOf(page)) return undefined;
  try {
    const view = await within(READ_MS, read(page, targets));
    return view === LATE ? undefined : view;
  } catch (thrown) {
    return thrown instanceof FrameGone ? GONE : undefined;
  }
}

async function read(page: Page, targets: number[]): Promise<View> {
  const text = await readPage(page, { reuse: true, targets });
  const { title, lines, parts } = text;
  const { overlay, others } = splitOverlay(lines);
  const lastRef = page.tab.refSequence.last;
  const attention = parts.flatMap((part) => part.attention ?? []);
  const focus = attention.find((each) => each.focus)?.focus ?? undefined;
  const control = focus && controlsOf(text).find(({ ref }) => ref === focus.ref);
  return {
    lines: [title, ...others],
    overlay,
    announced: parts.flatMap(({ reading }) => reading.announced),
    modal: parts.some(({ reading }) => reading.modal),
    targets: attention.flatMap((each) => each.targets),
    focus: control && { ...control, ...focus },
    lastRef,
  };
}
