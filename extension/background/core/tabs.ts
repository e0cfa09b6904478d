// What the background remembers of tabs and of the documents they have held.
import { Failure } from "../../shared/failure.ts";
import type { Code, Details } from "../../shared/wire.gen.ts";
import type { Frame } from "./frame.ts";
import { pageIdOf, tabIdOf } from "./identity.ts";
import { Sequence } from "./sequence.ts";

const MAX_PAGES_PER_TAB = 200;
const MAX_CLOSED_TABS = 200;
const MAX_FRAME_GAPS = 10;

/** One top-level document. */
export class Page {
  readonly id: string;
  /** The address that the access rules judge. */
  site: string;
  /** The URL as of the last navigation entry. */
  announcedUrl: string;
  /** When the hook arrived; 0 before that. */
  since = 0;
  /** Whether the page ran before the hook did. */
  late = false;
  captured = 0;
  /** Whether this background saw it load. */
  loadSeen = false;
  /** When a host first got a request of it; 0 before that. */
  firstRequestSentAt = 0;
  /** Gaps in the capture of the document as a whole, by cause. */
  readonly ownGaps = new Map<string, string>();
  /** Gaps in the capture of its frames, by origin. Bounded apart, so that a crowd of frames hides no other gap. */
  readonly frameGaps = new Map<string, string>();
  /** The times when capture was switched off, which `history` leaves out too. */
  readonly pauses: { from: number; to: number }[] = [];
  /** The browser shows its own error page instead. */
  failed = false;

  constructor(
    readonly tab: Tab,
    readonly documentId: string,
    public url: string,
  ) {
    this.id = pageIdOf(tab.number, documentId);
    this.site = this.announcedUrl = url;
  }

  get details(): Details {
    return { pageId: this.id, tabId: this.tab.id, url: this.url };
  }

  failure(code: Code, message: string, hint = ""): Failure {
    return new Failure(code, message, hint, this.details);
  }

  /** All lasting gaps, the gravest first. */
  get gaps(): ReadonlyMap<string, string> {
    return new Map([...this.ownGaps, ...this.frameGaps]);
  }

  noteCaptureStart(since: number, late: boolean): void {
    this.since = since;
    this.late = late;
  }

  noteGap(cause: string, text: string): void {
    this.ownGaps.set(cause, text);
  }

  noteFrameGap(origin: string, text: string): void {
    if (this.frameGaps.size < MAX_FRAME_GAPS || this.frameGaps.has(origin)) this.frameGaps.set(origin, text);
  }
}

export class Tab {
  readonly id: string;
  /** Numbers its entries. */
  readonly sequence: Sequence;
  readonly requestSequence: Sequence;
  readonly refSequence: Sequence;
  readonly pages = new Map<string, Page>();
  /** The frames that have a port, of any of its documents. */
  readonly frames = new Set<Frame>();
  readonly formerNumbers: number[] = [];
  current: Page | undefined;
  closed = false;
  /** Whether `pages` holds every document that an agent can have an id of. */
  complete = true;
  /** When a host last took entries of this tab with it. */
  lostAt = 0;

  /** `number` is the browser's id for the tab, which can change; see `renumberTab`. */
  constructor(public number: number) {
    this.id = tabIdOf(number);
    this.sequence = new Sequence(number, "entries");
    this.requestSequence = new Sequence(number, "requests");
    this.refSequence = new Sequence(number, "refs");
    if (this.sequence.inherited) {
      this.complete = false;
      this.lostAt = Date.now();
    }
  }

  /** Records that the tab now shows this document. */
  show(documentId: string, url: string): Page {
    const page = this.pages.get(pageIdOf(this.number, documentId)) ?? new Page(this, documentId, url);
    // Firefox can list a new document as blank, a moment before it gives its address.
    if (page.site === "about:blank") page.site = page.announcedUrl = url;
    page.url = url;
    this.pages.delete(page.id);
    this.pages.set(page.id, page);
    for (const [oldest] of this.pages) {
      if (this.pages.size <= MAX_PAGES_PER_TAB) break;
      this.pages.delete(oldest);
      this.complete = false;
    }
    this.current = page;
    return page;
  }

  framesOf(page: Page): Frame[] {
    return [...this.frames].filter((frame) => frame.page === page);
  }

  frame(page: Page, frameId: number): Frame | undefined {
    return this.framesOf(page).findLast((frame) => frame.id === frameId);
  }
}

export const tabs = new Map<number, Tab>();

/** A late event can bear a number that its tab has given up. A second Tab for that would take over the first one's id. */
export function tabOf(number: number): Tab {
  const tab = knownTab(number) ?? new Tab(number);
  tabs.set(tab.number, tab);
  return tab;
}

/** Finds a tab by the number in any of its ids. */
export function knownTab(number: number): Tab | undefined {
  return tabs.get(number) ?? [...tabs.values()].find((tab) => tab.formerNumbers.includes(number));
}

/** The browser gives a tab a new number when it discards it to save memory. The tab's own id stays. */
export function renumberTab(tab: Tab, number: number): void {
  tabs.delete(tab.number);
  tab.formerNumbers.push(tab.number);
  tab.number = number;
  tabs.set(number, tab);
  for (const frame of tab.frames) frame.close();
}

export function closeTab(tab: Tab): void {
  tab.closed = true;
  for (const sequence of [tab.sequence, tab.requestSequence, tab.refSequence]) sequence.release();
  // Put last, so that closed tabs are forgotten in the order they closed.
  tabs.delete(tab.number);
  tabs.set(tab.number, tab);
  const closed = [...tabs.values()].filter((each) => each.closed);
  for (const oldest of closed.slice(0, -MAX_CLOSED_TABS)) tabs.delete(oldest.number);
}
