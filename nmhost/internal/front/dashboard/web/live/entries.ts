// Turns console entries into rows.

import type { Entry } from "../../../results.gen.ts";
import { type Child, h, showText } from "../dom.ts";
import { baseName, clock, count, readable } from "../format.ts";
import { released } from "../press.ts";
import { say } from "../words/index.ts";
import { type Feed, MAX_ROWS } from "./feed.ts";
import type { PromptLine } from "./memory.ts";

/** A flood is drawn in batches, and what a batch would push out again is never drawn. */
const BATCH_MS = 50;
const MAX_PROMPT_LINES = 200;
const LIBRARY_FRAME = /^\s+(at .*(node_modules|node:)|File ".*-packages|… library frames)/;

export class EntryList {
  #waiting: Entry[] = [];
  #skipped = 0;
  #timer = 0;
  /** The last row, which counts its repeats. */
  #last: { key: string; times: number; badge: HTMLElement } | undefined;
  /** The document that the last rows are of. */
  #pageId = "";

  /** The prompt's lines that wait for their place among the entries. */
  #unplaced: PromptLine[] = [];

  /** `lines` are the prompt's, which no filter hides. */
  constructor(
    private readonly feed: Feed,
    private readonly lines: PromptLine[],
  ) {}

  add(entry: Entry): void {
    this.#waiting.push(entry);
    if (this.#waiting.length >= 2 * MAX_ROWS) this.#skipped += this.#waiting.splice(0, MAX_ROWS).length;
    this.#timer ||= window.setTimeout(() => released().then(() => this.flush()), BATCH_MS);
  }

  /** Adds a row of the prompt's, after the entries so far. */
  addOwn(kind: PromptLine["kind"], text: string): void {
    const line = { kind, text, time: new Date().toISOString() };
    this.lines.push(line);
    this.lines.splice(0, this.lines.length - MAX_PROMPT_LINES);
    this.#unplaced.push(line);
    this.flush();
    this.feed.keepUp(true);
  }

  /** Takes the tab's present document, which may have logged nothing that would tell of it. */
  reach(pageId: string): void {
    if (pageId === this.#pageId) return;
    this.flush();
    this.#divide(pageId);
    this.feed.changed();
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = 0;
    for (const entry of this.#waiting.splice(0)) {
      this.#placeLines(entry.time);
      this.#draw(entry);
    }
    this.#placeLines();
    this.feed.changed(this.#skipped);
    this.#skipped = 0;
  }

  /** Starts again, for a feed that is emptied. */
  forget(): void {
    this.#waiting = [];
    this.#skipped = 0;
    this.#last = undefined;
    this.#unplaced = [...this.lines];
  }

  #placeLines(before?: string): void {
    while (this.#unplaced[0] && (!before || this.#unplaced[0].time < before)) {
      const { kind, time, text } = this.#unplaced[0];
      this.#unplaced.shift();
      this.#last = undefined;
      this.feed.rows.append(row(kind, time, kind === "asked" ? "›" : "‹", [h("pre", "", text)]));
    }
  }

  /** Sets an earlier document's rows apart, so that an error from before a reload does not pass for a present one. */
  #divide(pageId: string): void {
    if (pageId === this.#pageId) return;
    this.#pageId = pageId;
    this.#last = undefined;
    if (this.feed.rows.lastElementChild?.matches(":not(.divider)")) {
      this.feed.rows.append(h("li", "divider muted", say("pageLoaded")));
    }
  }

  #draw(entry: Entry): void {
    this.#divide(entry.pageId);
    const key = JSON.stringify([entry.kind, entry.level, entry.text, entry.source, entry.locals]);
    if (this.#last?.key === key) {
      showText(this.#last.badge, `×${count(++this.#last.times)}`);
      return;
    }
    const badge = h("span", { className: "chip", hidden: true });
    this.#last = { key, times: 1, badge };
    const { level, kind, time, text, source } = entry;
    const origin = source && h("span", { title: place(source) }, `${readable(baseName(source.url))}:${source.line}`);
    const failedLoad = kind === "network" || kind === "resource";
    const mark = kind === "console" ? level : kind;
    const drawn = row(
      level,
      time,
      mark,
      [
        kind === "server" ? printed(text) : h("pre", "", failedLoad ? readable(text) : text),
        trace(entry),
        locals(entry),
      ],
      badge,
      origin,
    );
    Object.assign(drawn.dataset, { pageId: entry.pageId, kind });
    this.feed.rows.append(drawn);
  }
}

function row(className: string, time: string, mark: string, body: Child[], ...remarks: Child[]): HTMLElement {
  return h(
    "li",
    className,
    clock(time),
    h("span", "mark", mark),
    h("div", "", ...body),
    h("span", "origin", ...remarks),
  );
}

/** A server's stack is part of its text. The libraries' frames are greyed, as in a page's. */
function printed(text: string): Child {
  const line = (each: string) => (LIBRARY_FRAME.test(each) ? h("span", "muted", each) : each);
  return h("pre", "", ...text.split(/(?<=\n)/).map(line));
}

function place({ url, line, column }: NonNullable<Entry["source"]>): string {
  return `${readable(url)}:${line}:${column}`;
}

function locals({ locals = {} }: Entry): Child {
  const lines = Object.entries(locals).map(([name, value]) => h("pre", "", `${name} = ${value}`));
  return lines.length > 0 && h("details", { open: true }, h("summary", "", say("locals")), ...lines);
}

function trace({ stack, code, level }: Entry): Child {
  // A lone frame is the row's origin again.
  if (!stack || (stack.length < 2 && !code)) return undefined;
  const frames = stack.flatMap((frame, i) => [
    frame.cause !== undefined && frame.cause !== stack[i - 1]?.cause && h("pre", "muted", say("causedBy")),
    h("pre", frame.library ? "muted" : "", `${frame.function}  ${place(frame)}`.trim()),
  ]);
  const open = level === "error" && code !== undefined;
  return h("details", { open }, h("summary", "", say("stack")), code && h("pre", "quoted", code), ...frames);
}
