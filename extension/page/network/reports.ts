// Batches reports on their way to the background.
import { MAX_REPORTS, type Report } from "../../shared/network.ts";
import type { RawBody } from "../../shared/wire.gen.ts";
import { send } from "../channel.ts";
import { append, later } from "../natives.ts";
import { isCapturing } from "../outbox.ts";

const BATCH_DELAY_MS = 50;

let queue: Report[] = [];
let scheduled = false;

export function report(item: Report): void {
  if (!isCapturing()) return;
  // The queue is full only while nobody takes it.
  if (queue.length >= MAX_REPORTS) flushReports();
  if (queue.length < MAX_REPORTS) append(queue, item);
  if (scheduled) return;
  scheduled = true;
  later(() => {
    scheduled = false;
    flushReports();
  }, BATCH_DELAY_MS);
}

export function reportBody(event: "requestBody" | "responseBody", id: number, body: RawBody): void {
  report({ event, id, body });
}

export function flushReports(): void {
  if (queue.length > 0 && (!isCapturing() || send({ type: "requests", reports: queue }))) queue = [];
}
