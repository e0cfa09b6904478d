// Follows requests through webRequest, which sees all that goes to the network or the disk cache, but no bodies.
import { isFavicon } from "../../shared/network.ts";
import { Signal } from "../../shared/signal.ts";
import { isSourceFetch } from "../../shared/sources.ts";
import { trim } from "../../shared/trim.ts";
import type { RequestType } from "../../shared/wire.gen.ts";
import { commonError, initiatorOf, type RequestDetails } from "../browser/index.ts";
import { isOpen } from "../core/access.ts";
import { type Tab, tabOf } from "../core/tabs.ts";
import { noteHandshake, takeOpened } from "./connections.ts";
import { abandonNavigation, beginNavigation } from "./documents.ts";
import { applyCallOutcome, errorOnCompletion, explainError } from "./errors.ts";
import { ABORTED, CACHE_MISS, Exchange, headerIn, MOCK, plainUrl, type Requester } from "./exchange.ts";
import { logFailure } from "./failures.ts";
import { ledgerOf, MAX_LEDGER, noteLoad } from "./ledger.ts";
import { stages } from "./listeners.ts";
import { awaitMatch, stopMatching, takeCall } from "./matching.ts";
import { discard, list, publish } from "./outbox.ts";
import { inOrder, queued } from "./queue.ts";
import { documentOf, requesterOf } from "./requesters.ts";
import { isReread } from "./rereads.ts";
import { deafUntil, isEarly, noteStray, noteUnheard } from "./watch.ts";
import { logWorkerFailure } from "./workers.ts";

type Started = RequestDetails["started"];

const MAX_RUNNING = 10_000;
const TYPES: Record<string, RequestType> = {
  main_frame: "document",
  sub_frame: "document",
  xmlhttprequest: "fetch",
  script: "script",
  stylesheet: "stylesheet",
  image: "image",
  font: "font",
  media: "media",
  websocket: "websocket",
};

/** By requestId. Null stands for a request that is left out, whatever it is redirected to. */
const running = new Map<string, Exchange | null>();

/** Emits the response of each script that a mock gave, since webRequest leaves out its headers. */
export const scriptMocked = new Signal<RequestDetails["completed"]>();

export function followWebRequests(): void {
  stages.started.listen(queued(started));
  stages.sent.listen(known(sent));
  stages.answered.listen(catchUp);
  stages.answered.listen(known(answered, false, logWorkerFailure));
  stages.redirected.listen(known(redirected));
  stages.completed.listen(known(completed, true));
  stages.failed.listen(catchUp);
  stages.failed.listen(known(failed, true, logWorkerFailure));
}

/** `unowned` gets the events of requests that no document made. */
function known<T extends RequestDetails[keyof RequestDetails]>(
  handle: (exchange: Exchange, details: T) => void,
  last = false,
  unowned?: (details: T) => void,
) {
  return queued((details: T) => {
    const exchange = running.get(details.requestId);
    if (last) running.delete(details.requestId);
    if (exchange) handle(exchange, details);
    else if (exchange === undefined && !details.documentId) unowned?.(details);
  });
}

/** Takes up a request that began before its tab was watched. */
function catchUp(details: RequestDetails["answered" | "failed"]): void {
  const { requestId, tabId, documentId, url, timeStamp } = details;
  if (!documentId || !isEarly(details)) return;
  void inOrder(tabId, async () => {
    if (running.has(requestId)) return;
    await started({ ...details, timeStamp: Math.min(deafUntil(tabId, url), timeStamp) });
    const page = running.get(requestId)?.requester?.page;
    if (page) noteUnheard(page);
  });
}

async function started(details: Started): Promise<void> {
  const { requestId, tabId, method, timeStamp, documentLifecycle } = details;
  const earlier = running.get(requestId);
  if (tabId < 0 || documentLifecycle === "prerender" || earlier === null) return;
  const url = plainUrl(details.url);
  const type = TYPES[details.type] ?? "other";
  if (earlier) {
    continueAt(earlier, details, url);
    return;
  }
  trim(running, MAX_RUNNING);
  if (type === "fetch" ? isSourceFetch(details.url) : type !== "document" && (isFavicon(url) || isReread(details))) {
    running.set(requestId, null);
    return;
  }
  const tab = tabOf(tabId);
  if (type === "document" && !isOpen(url)) return;
  const requester = await findRequester(tab, details, url);
  if (details.type !== "main_frame" && !(requester && isOpen(requester.site, requester.ancestors))) {
    if (type !== "document" && details.documentId) running.set(requestId, null);
    noteStray(tab);
    return;
  }

  const called = requester && type === "fetch" ? takeCall(requester, method, url, timeStamp) : undefined;
  const opens = requester && !called && (type === "fetch" || type === "websocket");
  const opened = opens ? takeOpened(requester, url, timeStamp) : undefined;
  const exchange = called ?? opened ?? new Exchange(tab, type, method, url, timeStamp);
  Object.assign(exchange, { requester, method, seenAt: timeStamp, via: "" });
  // A call that the page has aborted already ends as webRequest says.
  if (exchange.seq === 0) Object.assign(exchange, { error: "", answeredAt: 0, endedAt: 0 });
  running.set(requestId, exchange);
  list(exchange);
  if (opened) return;
  if (requester && type === "websocket") noteHandshake(requester, exchange);
  if (!requester) beginNavigation(exchange);
  else if (type !== "fetch") noteDocumentLoad(requester, details, url);
  else if (!called) awaitMatch(requester, exchange);
}

/** A frame's navigation belongs to the frame, as the site that it is going to. */
async function findRequester(tab: Tab, details: Started, url: string): Promise<Requester | undefined> {
  const { type, frameId, parentDocumentId } = details;
  if (type === "main_frame") return undefined;
  if (type !== "sub_frame") return requesterOf(tab, details);
  const parent = parentDocumentId ? await documentOf(tab, parentDocumentId) : undefined;
  return parent && { page: parent.page, id: frameId, site: url, ancestors: [parent.site, ...parent.ancestors] };
}

function noteDocumentLoad(requester: Requester, { type }: Started, url: string): void {
  if (type === "sub_frame") ledgerOf(requester).loads.clear();
  noteLoad(requester, url, { failed: false });
}

/** A navigation that passes through a site that is not allowed is captured anew when it returns. */
function continueAt(exchange: Exchange, { requestId, method, type }: Started, url: string): void {
  const { requester } = exchange;
  Object.assign(exchange, { method, url });
  if (exchange.type !== "document") return;
  if (!isOpen(url, requester?.ancestors)) {
    running.delete(requestId);
    discard(exchange);
  } else if (requester && type === "sub_frame") {
    requester.site = url;
    noteLoad(requester, url, { failed: false });
  }
}

function flatten(headers: { name: string; value?: string }[] = []): string[] {
  return headers.flatMap(({ name, value = "(binary)" }) => [name, value]);
}

function paired(list: string[]): { name: string; value?: string }[] {
  return list.flatMap((name, i) => (i % 2 === 0 ? { name, value: list[i + 1] } : []));
}

function sent(exchange: Exchange, details: RequestDetails["sent"]): void {
  const headers = flatten(details.requestHeaders);
  // After a redirect, the type of the body is still that of the first hop.
  const contentType = headerIn(exchange.requestHeaders, "content-type");
  if (exchange.redirects.length > 0 && contentType && !headerIn(headers, "content-type"))
    headers.push("content-type", contentType);
  exchange.requestHeaders = headers;
  if (exchange.call || !exchange.requester) return;
  if (exchange.method === "OPTIONS" && headerIn(headers, "access-control-request-method")) {
    exchange.type = "preflight";
    stopMatching(exchange.requester, exchange);
  } else if (exchange.type === "fetch" && headerIn(headers, "accept") === "text/event-stream") {
    exchange.type = "eventsource"; // Until the hook claims it as a fetch.
    noteHandshake(exchange.requester, exchange);
  }
}

function answered(exchange: Exchange, details: RequestDetails["answered"]): void {
  const [protocol = "", , ...words] = details.statusLine.split(" ");
  Object.assign(exchange, { protocol, status: details.statusCode, statusText: words.join(" ") });
  exchange.responseHeaders = flatten(details.responseHeaders);
  exchange.answeredAt = details.timeStamp;
  if (exchange.type === "preflight" && exchange.requester) {
    trim(ledgerOf(exchange.requester).preflights.set(exchange.url, exchange.status), MAX_LEDGER);
  }
  logFailure(exchange);
  publish(exchange);
}

function redirected(exchange: Exchange, details: RequestDetails["redirected"]): void {
  const { method, url, redirects, startedAt } = exchange;
  const earlierMs = redirects.reduce((sum, hop) => sum + hop.durationMs, 0);
  const durationMs = Math.max(0, Math.round(details.timeStamp - startedAt - earlierMs));
  redirects.push({ method, url, status: details.statusCode, durationMs });
  Object.assign(exchange, { status: 0, answeredAt: 0, responseHeaders: [] });
}

function completed(exchange: Exchange, details: RequestDetails["completed"]): void {
  exchange.status = details.statusCode;
  exchange.error = errorOnCompletion(exchange);
  if (details.fromCache) exchange.via = "cache";
  if (exchange.via === MOCK && exchange.type === "script")
    scriptMocked.emit({ ...details, responseHeaders: paired(exchange.responseHeaders) });
  end(exchange, details.timeStamp);
}

function failed(exchange: Exchange, details: RequestDetails["failed"]): void {
  const error = commonError(details.error);
  // The browser first asks its cache alone for a font, and then makes the real request.
  if (error === CACHE_MISS && exchange.type === "font") {
    discard(exchange);
    return;
  }
  explainError(exchange, error, initiatorOf(details));
  end(exchange, details.timeStamp);
  if (error === ABORTED) abandonNavigation(exchange);
}

function end(exchange: Exchange, time: number): void {
  exchange.endedAt = time;
  applyCallOutcome(exchange);
  logFailure(exchange);
  publish(exchange);
}
