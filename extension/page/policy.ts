// Tells whether the Content Security Policy has blocked a load. An element's error event can come before the
// violation's, but by then the browser has the report.

import { peek } from "./natives.ts";
import { NativeURL } from "./network/natives.ts";

/** Not every browser has one. */
const Observer = globalThis.ReportingObserver as typeof ReportingObserver | undefined;

/** Throws if the page has broken a built-in. */
export function isBlockedByPolicy(address: string): boolean {
  if (!Observer || !NativeURL.canParse(address, document.baseURI)) return false;
  const url = new NativeURL(address, document.baseURI);
  url.hash = "";
  const observer = new Observer(() => {}, { types: ["csp-violation"], buffered: true });
  observer.observe();
  const reports = observer.takeRecords();
  observer.disconnect();
  return reports.some(
    ({ body }) => body && peek(body, "disposition") === "enforce" && peek(body, "blockedURL") === url.href,
  );
}
