// Holds entries on their way out. The first of a burst leave at once, so that they survive a hang or a crash;
// a flood leaves in batches.
import { MAX_BATCH } from "../shared/messages.ts";
import type { Kind, Level, RawEntry } from "../shared/wire.gen.ts";
import { eventField, isOpen, send } from "./channel.ts";
import { append, later, now, soon } from "./natives.ts";
import { type Trace, traceText, withPlainTraces } from "./stacks.ts";
import { inNextTask } from "./tasks.ts";

const BURST = 32;
/** Errors that may leave at once after the burst is spent, since the one before a hang matters most. */
const ERROR_BURST = 4;
const BURST_WINDOW_MS = 250;
const BATCH_DELAY_MS = 50;
// The host keeps no more than this, so sending more would be wasted.
const KEPT = 5000;
const KEPT_ERRORS = 500;
const REPEAT_MS = 3000;

const phaseOf = eventField(Event.prototype, "eventPhase");

export interface Draft {
  time: number;
  level: Level;
  kind: Kind;
  text: string;
  caller: Trace | string;
  stack: Trace | string;
  locals?: Record<string, string>;
}

let queue: Draft[] = [];
let undecided: { event: Event; draft: () => Draft }[] = [];
let awaitsTask = false;
let dropped = 0;
let sent = 0;
let droppedAndSaid = 0;
/** The last entries sent, each at its number modulo the batch size. */
const recent: RawEntry[] = [];
let windowStart = 0;
let burstLeft = 0;
let errorsLeft = 0;
let scheduled = false;
let leaving = false;
let capturing = true;

export function isCapturing(): boolean {
  return capturing;
}

export function isFlooded(): boolean {
  return queue.length > MAX_BATCH;
}

export function setCapturing(on: boolean): void {
  capturing = on;
  if (!on) queue = [];
}

/** While a page unloads no timer will fire, so nothing may wait for one. */
export function setLeaving(value: boolean): void {
  leaving = value;
  if (leaving && capturing) repeatRecent();
  flush();
}

/** The port dies when the next document commits, which this one learns only later. */
function repeatRecent(): void {
  let first = sent;
  while (first > 0 && sent - first < MAX_BATCH && (recent[(first - 1) % MAX_BATCH]?.time ?? 0) > now() - REPEAT_MS)
    first--;
  const entries: RawEntry[] = [];
  for (let i = first; i < sent; i++) append(entries, recent[i % MAX_BATCH]);
  if (entries.length > 0) send({ type: "entries", first, entries, dropped: droppedAndSaid }, true);
}

export function countsSoFar(): { sent: number; dropped: number } {
  return { sent, dropped: droppedAndSaid };
}

/** Records what `draft` gives once the page's listeners have had `event`, which they may cancel. */
export function recordAfter(event: Event, draft: () => Draft): void {
  recordDecided(false);
  if (!awaitsTask) inNextTask(recordLeftovers);
  awaitsTask = true;
  append(undecided, { event, draft });
}

function recordLeftovers(): void {
  awaitsTask = false;
  recordDecided(true);
}

function recordDecided(all: boolean): void {
  if (undecided.length === 0) return;
  const waiting = undecided;
  undecided = [];
  for (let i = 0, each = waiting[0]; each; each = waiting[++i]) {
    if (all || phaseOf(each.event) === 0) enqueue(each.draft());
    else append(undecided, each);
  }
}

export function record(draft: Draft): void {
  recordDecided(false);
  enqueue(draft);
}

function enqueue(draft: Draft): void {
  if (!capturing) return;
  const { time } = draft;
  append(queue, draft);
  if (time - windowStart > BURST_WINDOW_MS || time < windowStart) {
    windowStart = time;
    burstLeft = BURST;
    errorsLeft = ERROR_BURST;
  }
  // In a flood the queue is never short, and emptying it here would make the page pay for all of it.
  if (!leaving && queue.length <= BURST && burstLeft-- > 0) sendAll();
  else if (!leaving && draft.level === "error" && queue.length <= MAX_BATCH && errorsLeft-- > 0) sendAll();
  else if (queue.length > 2 * KEPT) trim();
  if (leaving && queue.length === 1) soon(flush);
  if (queue.length > 0 && !scheduled) {
    scheduled = true;
    later(drain, BATCH_DELAY_MS);
  }
}

/** Sends one batch per task, so that the page gets its turns while a flood leaves. */
function drain(): void {
  scheduled = sendBatch() && queue.length > 0;
  if (scheduled) inNextTask(drain);
}

/** Sends everything. */
export function flush(): void {
  recordDecided(true);
  sendAll();
}

function sendAll(): void {
  while (sendBatch());
}

/** Reports whether any entries were taken. What nobody takes waits for the next content script. */
function sendBatch(): boolean {
  if (queue.length === 0 || !isOpen()) return false;
  if (queue.length > KEPT + KEPT_ERRORS) trim();
  const all = queue;
  queue = [];
  for (let i = MAX_BATCH, item = all[i]; i < all.length && item; item = all[++i]) append(queue, item);
  const entries = withPlainTraces(() => finish(all));
  if (!send({ type: "entries", first: sent, entries, dropped }, leaving)) {
    queue = all;
    return false;
  }
  for (let i = 0, entry = entries[0]; entry; entry = entries[++i]) recent[sent++ % MAX_BATCH] = entry;
  droppedAndSaid = dropped;
  return true;
}

function finish(drafts: Draft[]): RawEntry[] {
  const entries: RawEntry[] = [];
  for (let i = 0, draft = drafts[0]; draft && i < MAX_BATCH; draft = drafts[++i]) {
    const { time, level, kind, text, caller, stack, locals } = draft;
    append(entries, { time, level, kind, text, caller: traceText(caller), stack: traceText(stack), locals });
  }
  return entries;
}

function trim(): void {
  const excess = queue.length - KEPT;
  if (excess <= 0) return;
  let errors = 0;
  for (let i = 0; i < excess; i++) if (queue[i]?.level === "error") errors++;
  const kept: Draft[] = [];
  for (let i = 0, item = queue[0]; item; item = queue[++i]) {
    if (i >= excess || (item.level === "error" && errors-- <= KEPT_ERRORS)) append(kept, item);
  }
  dropped += queue.length - kept.length;
  queue = kept;
}
