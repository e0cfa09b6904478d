// What the hook adds to the browser's own account of requests: bodies, call sites, and the loads that
// never reach the network.
import type { RawBody, RawMessage } from "./wire.gen.ts";

/** More than the host keeps, so that it sees the whole of a secret that its own cut will split. */
export const MAX_BODY = 68 * 1024;
export const MAX_URL = 8000;
export const MAX_REPORTS = 500;
/** The characters of one message of a connection. Like MAX_BODY, it is more than the host keeps. */
export const MAX_MESSAGE = 20 * 1024;
/** The host keeps no more of a connection than these two allow, so sending more would be wasted. */
export const MAX_MESSAGES = 500;
export const MAX_CONNECTION_CHARS = 1 << 20;
/** How long an act waits for the answer to a message, which may get none. */
export const REPLY_MS = 250;

/** The browser asks for this of its own accord. An element that asks for it is seen by resource timing. */
export function isFavicon(url: string): boolean {
  return /^\w+:\/\/[^/]+\/favicon\.ico$/.test(url);
}

/** A call of fetch, or of an XHR's send. Headers come only where a service worker may answer. */
export interface CallReport {
  event: "call";
  id: number;
  time: number;
  type: "fetch" | "xhr";
  method: string;
  url: string;
  caller: string;
  controlled: boolean;
  headers: string[];
}

export interface OutcomeReport {
  event: "outcome";
  id: number;
  time: number;
  status: number;
  error: string;
  aborted: boolean;
  headers: string[];
}

/** Every call ends with a report of its response body, if only to say that there is none. */
export interface BodyReport {
  event: "requestBody" | "responseBody";
  id: number;
  body: RawBody;
}

/** A load, from resource timing. */
export interface LoadReport {
  event: "load";
  time: number;
  url: string;
  initiator: string;
  status: number;
  durationMs: number;
  byWorker: boolean;
}

/** An element's error event. */
export interface BrokenReport {
  event: "broken";
  time: number;
  tag: string;
  url: string;
}

/** The document may have a service worker or a shared worker. */
export interface WorkerReport {
  event: "worker";
}

export type Report = CallReport | OutcomeReport | BodyReport | LoadReport | BrokenReport | WorkerReport;

/** The latest messages of a WebSocket or an EventSource that has opened. `total` counts all so far. */
export interface ConnectionReport {
  id: number;
  type: "websocket" | "eventsource";
  url: string;
  startedAt: number;
  late: boolean;
  hotReload: boolean;
  total: number;
  messages: RawMessage[];
}

export type NetworkMessage = { type: "requests"; reports: Report[] };

/** Without a connection, it says that one is on its way. */
export type ConnectionMessage = { type: "messages"; connection?: ConnectionReport };

export interface NetworkPageMethods {
  /** Sends all reports, after reading the bodies of the calls in `finished`, which have arrived in full. */
  flushRequests: { params: { finished: number[] }; result: null };
  /** Sends all messages. With `since`, it first waits for the answer to one sent after that, and says whether it had to. */
  flushMessages: { params: { since?: number }; result: boolean };
}
