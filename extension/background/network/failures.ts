// Logs each failed load once.
import type { BrokenReport } from "../../shared/network.ts";
import { trim } from "../../shared/trim.ts";
import { isOpen, originOf } from "../core/access.ts";
import { checkedEntry, emit } from "../core/capture.ts";
import { ABORTED, type Exchange, MOCK, plainUrl, type Requester } from "./exchange.ts";
import { ledgerOf, noteLoad } from "./ledger.ts";
import { afterRequests } from "./queue.ts";

/** How long a failed fetch waits for the hook to give its call site. A worker's never gets one. */
const CALL_SITE_MS = 100;
export const LOGGED_URL = 1000;

const MAX_REMEMBERED = 500;

/** When a document's request for each URL last failed. */
export const loggedAt = new Map<string, number>();

/** Logs a request as soon as it is known to have failed. */
export function logFailure(exchange: Exchange, waitForCall = true): void {
  const { requester, type, call, method, url, status, statusText, error } = exchange;
  // A preflight's failure is logged as that of the request behind it.
  if (!exchange.failed || exchange.logged || !requester || type === "preflight") return;
  if (type === "fetch" && !call && waitForCall) {
    setTimeout(() => afterRequests(exchange.tab.number, () => logFailure(exchange, false)), CALL_SITE_MS);
    return;
  }
  exchange.logged = true;
  trim(loggedAt.set(exchange.firstUrl, Date.now()), MAX_REMEMBERED);
  if (!isOpen(requester.site, requester.ancestors)) return;
  if (type !== "fetch" && type !== "xhr") noteLoad(requester, exchange.firstUrl, { failed: true });
  if (type === "script") ledgerOf(requester).failedScripts++;
  const cause = status >= 400 ? `${status} ${statusText}`.trim() : error;
  const text = `${method} ${url.slice(0, LOGGED_URL)} failed: ${cause}${exchange.via === MOCK ? " (mock)" : ""}`;
  emit(requester, [checkedEntry({ level: "error", kind: "network", text, stack: call?.caller })]);
}

/** Logs an element's error, unless it only repeats that of a request. */
export function logBrokenElement(requester: Requester, { tag, url, time }: Omit<BrokenReport, "event">): void {
  const ledger = ledgerOf(requester);
  // A module's element also fails for the sake of an import, whose URL it does not name.
  const importFailed = tag === "script" && ledger.failedScripts > 0;
  if (importFailed) ledger.failedScripts--;
  if (importFailed || ledger.loads.get(plainUrl(url))?.failed) return;
  const text = `Failed to load <${tag}> ${url.slice(0, LOGGED_URL)}`;
  emit(requester, [checkedEntry({ time, level: "error", kind: "resource", text })]);
}

/** Logs a frame that shows an error page, as when its site refuses to be framed, unless another entry says so. */
export function logBrokenFrame(parent: Requester, frameId: number, url: string, error: string): void {
  if (error === ABORTED || error === "net::ERR_BLOCKED_BY_CSP" || !isOpen(parent.site, parent.ancestors)) return;
  const { loads } = ledgerOf({ page: parent.page, id: frameId });
  if ([...loads.values()].some(({ failed }) => failed)) return;
  const address = isOpen(url, [parent.site, ...parent.ancestors]) ? url.slice(0, LOGGED_URL) : originOf(url);
  const hint = error === "net::ERR_BLOCKED_BY_RESPONSE" ? ", its headers forbid this page to frame it" : "";
  const text = `Failed to load <iframe> ${address}: ${error}${hint}`;
  emit(parent, [checkedEntry({ level: "error", kind: "resource", text })]);
}
