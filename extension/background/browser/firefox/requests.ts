// Firefox holds back webRequest's events until it is idle, for up to 250 ms, so they come after the page's own word
// on the same request. An event that a blocking listener waits for sends all those before it at once.
import type { Browser } from "../index.ts";

/** Only the background asks for this, and the request is cancelled before it leaves the browser. */
const MARKER = "http://tabwire.invalid/";

export class HeldRequestEvents {
  private running: Promise<unknown> = Promise.resolve();
  private next: Promise<unknown> | undefined;

  constructor() {
    chrome.webRequest.onBeforeRequest.addListener(() => ({ cancel: true }), { urls: [MARKER] }, ["blocking"]);
  }

  /** Resolves once every event from before the call has been delivered. Calls resolve in their order. */
  release(): Promise<unknown> {
    this.next ??= this.running.then(() => {
      this.next = undefined;
      this.running = fetch(MARKER).catch(() => {});
      return this.running;
    });
    return this.next;
  }
}

export const holdRequests: Browser["holdRequests"] = (filter, hold) => {
  const { onBeforeRequest } = chrome.webRequest;
  // The types are Chromium's, which takes no promise.
  const listener = hold as () => undefined;
  onBeforeRequest.addListener(listener, filter, ["blocking"]);
  return () => onBeforeRequest.removeListener(listener);
};
