// Batches reports on their way to the background.
import { MAX_REPORTS, type Report } from "../../shared/network.ts";
import { Pace } from "../../shared/pace.ts";
import type { RawBody } from "../../shared/wire.gen.ts";
import { send } from "../channel.ts";
import { append, later, now } from "../natives.ts";
import { isCapturing } from "../outbox.ts";

const BATCH_DELAY_MS = 50;
const MAX_BODY_CHARS = 2 << 20;

const pace = new Pace();
let queue: Report[] = [];
let bodyChars = 0;
let scheduled = false;

function isFull(): boolean {
  return queue.length >= MAX_REPORTS || bodyChars >= MAX_BODY_CHARS;
}

export function report(item: Report, chars = 0): void {
  if (!isCapturing()) return;
  if (isFull()) flushReports();
  // It stays full only while nobody takes it.
  if (isFull()) return;
  append(queue, item);
  bodyChars += chars;
  pace.note(now());
  if (scheduled) return;
  scheduled = true;
  later(flushWhenDue, pace.delayMs(now()) || BATCH_DELAY_MS);
}

export function reportBody(event: "requestBody" | "responseBody", id: number, body: RawBody): void {
  report({ event, id, body }, body.text.length);
}

function flushWhenDue(): void {
  scheduled = false;
  flushReports();
}

export function flushReports(): void {
  if (queue.length === 0 || (isCapturing() && !send({ type: "requests", reports: queue }))) return;
  queue = [];
  bodyChars = 0;
}
