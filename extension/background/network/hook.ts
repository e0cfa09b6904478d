// Takes in the hook's reports. They are the page's word, so each field is rebuilt with its type and size.
import { MAX_STACK } from "../../shared/messages.ts";
import {
  type BodyReport,
  type CallReport,
  type LoadReport,
  MAX_BODY,
  MAX_REPORTS,
  MAX_URL,
  type NetworkMessage,
  type OutcomeReport,
} from "../../shared/network.ts";
import { trim } from "../../shared/trim.ts";
import type { RawBody, RequestType } from "../../shared/wire.gen.ts";
import { browser } from "../browser/index.ts";
import { countOf, textOf, timeOf } from "../core/capture.ts";
import type { Frame } from "../core/frame.ts";
import type { Tab } from "../core/tabs.ts";
import { applyCallOutcome } from "./errors.ts";
import { ABORTED, Exchange, plainUrl } from "./exchange.ts";
import { logBrokenElement, logFailure } from "./failures.ts";
import { ledgerOf, MAX_LEDGER, noteLoad } from "./ledger.ts";
import { awaitMatch, noteAbort, putBack, stopMatching, takeMispaired, takeRequest } from "./matching.ts";
import { afterHookBatch, discard, list, publish, unsent } from "./outbox.ts";
import { deafUntil, noteUnheard, noteWorker } from "./watch.ts";

const WORKER = "service worker";
const MAX_HEADERS = 100;
const MAX_HEADER = 4000;
const EXTENSIONS: [RegExp, RequestType][] = [
  [/\.css$/, "stylesheet"],
  [/\.(m?js|[jt]sx?)$/, "script"],
  [/\.(woff2?|ttf|otf)$/, "font"],
  [/\.(png|jpe?g|gif|webp|avif|svg|ico)$/, "image"],
];
const INITIATORS = new Map<string, RequestType>([
  ["navigation", "document"],
  ["script", "script"],
  ["img", "image"],
  ["image", "image"],
  ["video", "media"],
  ["audio", "media"],
]);

export function takeReports(frame: Frame, { reports }: NetworkMessage): void {
  if (!Array.isArray(reports)) return;
  for (const report of reports.slice(0, MAX_REPORTS)) {
    if (report?.event === "call") called(frame, report);
    else if (report?.event === "outcome") settled(frame, report);
    else if (report?.event === "requestBody" || report?.event === "responseBody") gotBody(frame, report);
    else if (report?.event === "load") loaded(frame, report);
    else if (report?.event === "worker") noteWorker(frame);
    else if (report?.event === "broken")
      logBrokenElement(frame, { time: report.time, tag: textOf(report.tag, 100), url: textOf(report.url, MAX_URL) });
  }
  afterHookBatch(frame.page.tab);
}

/** Ends the requests that only a hook knew of, once it is gone. */
export function endOrphans(tab: Tab): void {
  for (const exchange of unsent) {
    const { call, onNetwork, endedAt } = exchange;
    if (exchange.tab !== tab || onNetwork || endedAt > 0 || !call) continue;
    if (tab.frames.has(call.frame) && !tab.closed && call.frame.page === tab.current) continue;
    Object.assign(exchange, { error: ABORTED, endedAt: Date.now() });
    publish(exchange);
  }
}

function headersOf(claim: unknown): string[] {
  return Array.isArray(claim) ? claim.slice(0, 2 * MAX_HEADERS).map((text) => textOf(text, MAX_HEADER)) : [];
}

function bodyOf(claim: RawBody | undefined): RawBody {
  const { text, note, cut, form } = claim ?? {};
  return { text: textOf(text, MAX_BODY), note: textOf(note, 200), cut: cut === true, form: form === true };
}

function called(frame: Frame, report: CallReport): void {
  const method = textOf(report.method, 20).toUpperCase();
  const url = plainUrl(textOf(report.url, MAX_URL));
  const time = timeOf(report.time);
  const type = report.type === "xhr" ? "xhr" : "fetch";
  const exchange = takeRequest(frame, method, url, time) ?? new Exchange(frame.page.tab, type, method, url, time);
  const id = countOf(report.id);
  exchange.call = {
    frame,
    id,
    time,
    caller: textOf(report.caller, MAX_STACK),
    settledAt: 0,
    aborted: false,
    controlled: report.controlled === true,
    refused: false,
  };
  exchange.type = type;
  trim(ledgerOf(frame).calls.set(id, exchange), MAX_LEDGER);
  if (exchange.requestHeaders.length === 0) exchange.requestHeaders = headersOf(report.headers);
  if (exchange.onNetwork) {
    logFailure(exchange);
    publish(exchange);
    return;
  }
  exchange.requester = frame;
  awaitMatch(frame, exchange);
  // Without a service worker, the call is listed when webRequest sees it, or when it fails before that.
  if (report.controlled === true) list(exchange);
}

function settled(frame: Frame, report: OutcomeReport): void {
  const status = countOf(report.status, 999);
  const claimed = ledgerOf(frame).calls.get(report.id);
  const exchange =
    claimed && status > 0 && !couldAnswer(claimed, timeOf(report.time)) ? repaired(frame, claimed, status) : claimed;
  const call = exchange?.call;
  if (!call) return;
  call.settledAt = timeOf(report.time);
  call.aborted = report.aborted === true;
  const error = textOf(report.error, 300);
  call.refused = error !== "" && !call.aborted;
  if (call.aborted) noteAbort(frame, exchange);
  else stopMatching(frame, exchange);

  if (call.controlled && !call.aborted && wasOnlyAnnounced(exchange)) exchange.seenAt = 0;
  if (exchange.onNetwork) applyCallOutcome(exchange);
  else {
    Object.assign(exchange, { status, responseHeaders: headersOf(report.headers), answeredAt: call.settledAt });
    if (!exchange.streaming) exchange.endedAt = call.settledAt;
    if (call.aborted) exchange.error = ABORTED;
    else if (exchange.id > 0) Object.assign(exchange, { error, via: WORKER });
    else if (call.refused) {
      exchange.error = `${error} (it was never sent: a policy blocked it, or the call is invalid)`;
      list(exchange);
    } else if (call.time < deafUntil(exchange.tab.number, exchange.url)) {
      noteUnheard(frame.page);
      list(exchange);
    }
  }
  if (exchange.id > 0) logFailure(exchange);
  publish(exchange);
}

/** For a request that is over: whether webRequest saw it start and no more, as when a service worker answers it. */
function wasOnlyAnnounced({ onNetwork, answeredAt, endedAt }: Exchange): boolean {
  return browser.traits.announcesWorkerRequests && onNetwork && answeredAt === 0 && endedAt === 0;
}

/** Whether webRequest saw this request get a response that the page could have had at `time`. */
function couldAnswer({ onNetwork, seenAt, answeredAt }: Exchange, time: number): boolean {
  return onNetwork && answeredAt > 0 && seenAt < time + 1;
}

/** Gives the exchange that a call belongs to, moving it there if an aborted call holds its place. */
function repaired(frame: Frame, retry: Exchange, status: number): Exchange {
  const request = takeMispaired(frame, retry, status);
  if (!request || !retry.call) return retry;
  const { call, type, requestBody } = retry;
  Object.assign(request, { call, type, requestBody, responseBody: undefined });
  ledgerOf(frame).calls.set(call.id, request);
  if (retry.onNetwork) {
    // That request is a later call's, which would pass it over if it kept this call's time.
    Object.assign(retry, { call: undefined, startedAt: retry.seenAt });
    putBack(frame, retry);
  } else {
    stopMatching(frame, retry);
    discard(retry);
  }
  return request;
}

function gotBody(frame: Frame, { event, id, body }: BodyReport): void {
  const exchange = ledgerOf(frame).calls.get(id);
  if (!exchange) return;
  exchange[event] = bodyOf(body);
  if (event === "responseBody") ledgerOf(frame).calls.delete(id);
  publish(exchange);
}

/** Lists a load that webRequest did not see. */
function loaded(frame: Frame, report: LoadReport): void {
  const url = plainUrl(textOf(report.url, MAX_URL));
  const status = countOf(report.status, 999);
  const byWorker = report.byWorker === true;
  const isIt = (each: Exchange) => each.url === url && each.requester?.page === frame.page && !each.call;
  const announced =
    browser.traits.announcesWorkerRequests && [...unsent].find((each) => isIt(each) && wasOnlyAnnounced(each));
  if (announced) {
    finishLoad(announced, report, WORKER);
    return;
  }
  if (report.initiator === "navigation" && !byWorker) return;
  // A frame reports its own document. Without a status or a worker, the load may as well have been blocked.
  const known = report.initiator === "iframe" || report.initiator === "frame" || ledgerOf(frame).loads.has(url);
  if (known || !url.startsWith("http")) return;
  const time = timeOf(report.time);
  const unheard = !byWorker && time < deafUntil(frame.page.tab.number, url);
  if (unheard) noteUnheard(frame.page);
  if (status === 0 && !byWorker && !unheard) return;
  const path = url.split("?")[0] ?? "";
  const type = INITIATORS.get(report.initiator) ?? EXTENSIONS.find(([ending]) => ending.test(path))?.[1] ?? "other";
  if (report.initiator === "other" && path.endsWith("/favicon.ico")) return;
  const exchange = new Exchange(frame.page.tab, type, "GET", url, time);
  exchange.requester = frame;
  noteLoad(frame, url, { failed: false });
  finishLoad(exchange, report, byWorker ? WORKER : status < 400 && !unheard ? "cache" : "");
}

function finishLoad(exchange: Exchange, report: LoadReport, via: string): void {
  exchange.endedAt = exchange.answeredAt = exchange.startedAt + countOf(report.durationMs, 1e9);
  Object.assign(exchange, { status: countOf(report.status, 999), via });
  if (exchange.id === 0) list(exchange);
  logFailure(exchange);
  publish(exchange);
}
