// Numbers entries and sends them to the host.
import { MAX_VALUE_CHARS, MAX_VALUES } from "../../shared/inspect.ts";
import { MAX_BATCH, MAX_STACK, MAX_TEXT } from "../../shared/messages.ts";
import { timeText } from "../../shared/time.ts";
import { type Batch, KIND_VALUES, LEVEL_VALUES, type RawEntry } from "../../shared/wire.gen.ts";
import type { Frame, Place } from "./frame.ts";
import { link, tell } from "./link.ts";
import { tabs } from "./tabs.ts";

/** Bounds what waits here while no host is connected. */
const MAX_HELD_ENTRIES = 10_000;
const MAX_HELD_BATCHES = 10_000;

const MAX_COUNT = 1e12;

const held: Batch[] = [];
let heldEntries = 0;
let wasUp = false;

export function emit(from: Pick<Place, "page" | "id" | "site">, entries: RawEntry[], dropped = 0): void {
  const { page, id: frame, site } = from;
  page.captured += entries.length + dropped;
  const firstSeq = page.tab.sequence.take(entries.length);
  const batch = { tabId: page.tab.id, pageId: page.id, frame, site, firstSeq, entries, dropped };
  if (tell("entries", batch)) return;
  held.push(batch);
  heldEntries += entries.length;
  while (heldEntries > MAX_HELD_ENTRIES || held.length > MAX_HELD_BATCHES) {
    const oldest = held.shift();
    heldEntries -= oldest?.entries.length ?? 0;
    noteLoss((pageId) => pageId === oldest?.pageId);
  }
}

export function textOf(value: unknown, limit: number): string {
  return typeof value === "string" ? value.slice(0, limit).toWellFormed() : "";
}

export function countOf(value: unknown, limit = Number.MAX_SAFE_INTEGER): number {
  return typeof value === "number" && value > 0 ? Math.min(Math.floor(value), limit) : 0;
}

export function timeOf(value: unknown): number {
  return countOf(value, Date.now()) || Date.now();
}

/** Rebuilds an entry from what a page claims, so that the host gets the declared types and sizes. */
export function checkedEntry(claim: Partial<RawEntry> | null): RawEntry {
  return {
    time: timeOf(claim?.time),
    level: LEVEL_VALUES.find((level) => level === claim?.level) ?? "log",
    kind: KIND_VALUES.find((kind) => kind === claim?.kind && kind !== "server") ?? "console",
    text: textOf(claim?.text, MAX_TEXT),
    caller: textOf(claim?.caller, MAX_STACK),
    stack: textOf(claim?.stack, MAX_STACK),
    locals: claim?.locals ? checkedLocals(claim.locals) : undefined,
  };
}

function checkedLocals(claim: object): Record<string, string> {
  const pairs = Object.entries(claim).slice(0, MAX_VALUES + 1);
  return Object.fromEntries(pairs.map(([name, text]) => [textOf(name, 100), textOf(text, MAX_VALUE_CHARS)]));
}

/** Passes on a frame's entries, each once, and counts those that never arrived. */
export function captureFrom(frame: Frame): void {
  const { page } = frame;
  let received = 0;
  let dropped = 0;
  frame.messages.listen((message) => {
    if (message.type === "attached") {
      received = countOf(message.sent, MAX_COUNT);
      dropped = countOf(message.dropped, MAX_COUNT);
      const since = timeOf(message.since);
      // A blank frame is complete from the start, and so always looks late.
      if (message.late === true && frame.id !== 0 && frame.url !== "about:blank") frame.lateSince = since;
      if (frame.id === 0) for (const pause of page.pauses) pause.to = Math.min(pause.to, Date.now());
      if (frame.id !== 0 || page.since !== 0) return;
      page.noteCaptureStart(since, message.late === true);
      // An earlier background took these, and its host is gone.
      page.captured += received + dropped;
      if (received > 0) page.noteGap("host", lossText(Date.now()));
    } else if (message.type === "entries" && Array.isArray(message.entries)) {
      const first = countOf(message.first, MAX_COUNT);
      const fresh = message.entries.slice(Math.max(0, received - first), MAX_BATCH);
      const newlyDropped = Math.max(0, countOf(message.dropped, MAX_COUNT) - dropped);
      const wanted = fresh.map(checkedEntry).filter(({ time }) => time >= frame.clearedAt);
      page.captured += fresh.length - wanted.length;
      const lost = newlyDropped + Math.max(0, first - received);
      // Where a clear covers the whole batch, it also covers what was lost before it.
      if (wanted.length > 0) emit(frame, wanted, lost);
      else page.captured += lost;
      received = Math.max(received, first + Math.min(message.entries.length, MAX_BATCH));
      dropped += newlyDropped;
    }
  });
}

export function lossText(time: number): string {
  return `what was captured before ${timeText(time)} was lost when the host restarted`;
}

function noteLoss(affects: (pageId: string) => boolean): void {
  for (const tab of tabs.values()) {
    for (const page of tab.pages.values()) {
      if (page.captured === 0 || !affects(page.id)) continue;
      tab.lostAt = Date.now();
      page.noteGap("host", lossText(tab.lostAt));
    }
  }
}

link.changed.listen(() => {
  if (wasUp && !link.up) noteLoss(() => true);
  wasUp = link.up;
  if (!link.up) return;
  for (const batch of held.splice(0)) tell("entries", batch);
  heldEntries = 0;
});
