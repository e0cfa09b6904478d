// Explains failed requests, and logs each failed load once.
import type { BrokenReport } from "../../shared/network.ts";
import { isOpen, originOf } from "../access.ts";
import { checkedEntry, emit } from "../capture.ts";
import { type Exchange, type Home, headerIn, plainUrl } from "./exchange.ts";
import { ledgerOf, noteLoad } from "./homes.ts";
import { inOrder } from "./queue.ts";

/** How long a failed fetch waits for the hook to give its call site. A worker's never gets one. */
const CALL_SITE_MS = 100;
const LOGGED_URL = 1000;

/** Logs a request as soon as it is known to have failed. */
export function logFailure(exchange: Exchange, waitForCall = true): void {
  const { home, type, call, method, url, status, statusText, error } = exchange;
  // A preflight's failure is logged as that of the request behind it.
  if (!exchange.failed || exchange.logged || !home || type === "preflight") return;
  if (type === "fetch" && !call && waitForCall) {
    setTimeout(() => inOrder(() => logFailure(exchange, false)), CALL_SITE_MS);
    return;
  }
  exchange.logged = true;
  if (!isOpen(home.site, home.ancestors)) return;
  if (type !== "fetch" && type !== "xhr") noteLoad(home, exchange.firstUrl, { failed: true });
  if (type === "script") ledgerOf(home).failedScripts++;
  const cause = status >= 400 ? `${status} ${statusText}`.trim() : error;
  const text = `${method} ${url.slice(0, LOGGED_URL)} failed: ${cause}`;
  emit(home, [checkedEntry({ level: "error", kind: "network", text, stack: call?.caller })]);
}

/** Logs an element's error, unless it only repeats that of a request. */
export function logBrokenElement(home: Home, { tag, url, time }: Omit<BrokenReport, "event">): void {
  const ledger = ledgerOf(home);
  // A module's element also fails for the sake of an import, whose URL it does not name.
  const importFailed = tag === "script" && ledger.failedScripts > 0;
  if (importFailed) ledger.failedScripts--;
  if (importFailed || ledger.loads.get(plainUrl(url))?.failed) return;
  const text = `Failed to load <${tag}> ${url.slice(0, LOGGED_URL)}`;
  emit(home, [checkedEntry({ time, level: "error", kind: "resource", text })]);
}

/** The browser tells extensions only "failed" of a CORS error, so the cause is worked out from the headers. */
export function explainError(exchange: Exchange, error: string, origin: string | undefined): string {
  const { home, url, status, responseHeaders, requestHeaders } = exchange;
  if (error !== "net::ERR_FAILED" || !home || !origin) return error;
  const blocked = (reason: string) => `${error}, blocked by CORS: ${reason}`;
  if (status === 0) {
    const preflight = originOf(url) === origin ? undefined : ledgerOf(home).preflights.get(url);
    return preflight ? blocked(`its preflight, answered with ${preflight}, did not allow it`) : error;
  }
  const sender = headerIn(requestHeaders, "origin");
  if (!sender || sender === originOf(url)) return error;
  const allowed = headerIn(responseHeaders, "access-control-allow-origin");
  if (allowed === undefined) return blocked("the response has no Access-Control-Allow-Origin");
  if (allowed !== "*" && allowed !== sender)
    return blocked(`Access-Control-Allow-Origin is ${allowed.slice(0, 100)}, not ${sender}`);
  const credentials = headerIn(responseHeaders, "access-control-allow-credentials");
  return allowed === "*" || credentials !== "true" ? blocked("the response does not allow credentials") : error;
}
