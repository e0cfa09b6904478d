// Adds and removes webRequest's listeners. Their filters overlap, and each event is passed on once.
import { Signal } from "../../shared/signal.ts";
import { browser, type RequestDetails, type RequestFilter } from "../browser/index.ts";

export type Stop = () => void;

export const ALL_URLS = ["http://*/*", "https://*/*", "ws://*/*", "wss://*/*", "file:///*"];

export const stages = {
  started: new Signal<RequestDetails["started"]>(),
  sent: new Signal<RequestDetails["sent"]>(),
  answered: new Signal<RequestDetails["answered"]>(),
  redirected: new Signal<RequestDetails["redirected"]>(),
  completed: new Signal<RequestDetails["completed"]>(),
  failed: new Signal<RequestDetails["failed"]>(),
};

interface RequestEvent<Details, Option> {
  addListener(listener: (details: Details) => undefined, filter: RequestFilter, options?: Option[]): void;
  removeListener(listener: (details: Details) => undefined): void;
}

let last: { stage: unknown; requestId: string; statusCode?: number } | undefined;

/** The listeners that match an event get it one right after the other. */
function passOn<T extends { requestId: string; statusCode?: number }>(stage: Signal<T>, details: T): void {
  const { requestId, statusCode } = details;
  if (last?.stage === stage && last.requestId === requestId && last.statusCode === statusCode) return;
  last = { stage, requestId, statusCode };
  stage.emit(details);
}

function listen<Details, Option>(
  event: RequestEvent<Details, Option> | undefined,
  filter: RequestFilter,
  options: NoInfer<Option>[],
  take: (details: Details) => void,
): Stop {
  const listener = (details: Details) => void take(details);
  if (options.length > 0) event?.addListener(listener, filter, options);
  else event?.addListener(listener, filter);
  return () => event?.removeListener(listener);
}

/** The four events of a request that goes well. */
export function hearRequests(filter: RequestFilter): Stop {
  const { webRequest, traits } = browser;
  const { started, sent, answered, completed } = stages;
  const stops = [
    listen(webRequest?.onBeforeRequest, filter, [], (details) => passOn(started, details)),
    listen(webRequest?.onSendHeaders, filter, ["requestHeaders", ...traits.allHeaders], (details) =>
      passOn(sent, details),
    ),
    listen(webRequest?.onHeadersReceived, filter, ["responseHeaders", ...traits.allHeaders], (details) =>
      passOn(answered, details),
    ),
    listen(webRequest?.onCompleted, filter, [], (details) => passOn(completed, details)),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}

/** Redirects and errors are rare enough to hear of everywhere. */
export function hearDetours(): void {
  const filter = { urls: ALL_URLS };
  listen(browser.webRequest?.onBeforeRedirect, filter, [], (details) => {
    last = undefined; // After a redirect of the browser's own, as to https, a start follows the start.
    stages.redirected.emit(details);
  });
  listen(browser.webRequest?.onErrorOccurred, filter, [], (details) => stages.failed.emit(details));
}

/** The answers to requests without a tab. Chromium takes that filter for none, so `stray` is told of all others. */
export function hearTabless(stray: () => void): Stop {
  return listen(browser.webRequest?.onHeadersReceived, { urls: ALL_URLS, tabId: -1 }, [], (details) =>
    details.tabId < 0 ? passOn(stages.answered, details) : stray(),
  );
}
