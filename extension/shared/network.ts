// What the hook adds to the browser's own account of requests: bodies, call sites, and the loads that
// never reach the network.
import type { RawBody } from "./wire.gen.ts";

/** More than the host keeps, so that it sees the whole of a secret that its own cut will split. */
export const MAX_BODY = 68 * 1024;
export const MAX_URL = 8000;
export const MAX_REPORTS = 500;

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

export type Report = CallReport | OutcomeReport | BodyReport | LoadReport | BrokenReport;

export type NetworkMessage = { type: "requests"; reports: Report[] };

export interface NetworkPageMethods {
  /** Sends all reports, after reading the bodies of the calls in `finished`, which have arrived in full. */
  flushRequests: { params: { finished: number[] }; result: null };
}
