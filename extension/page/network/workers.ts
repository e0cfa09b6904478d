// Says that the document has a worker whose requests belong to no tab. Hearing of those costs every site.
import { startedLate } from "../natives.ts";
import { attempt } from "../wrappers.ts";
import { flushReports, report } from "./reports.ts";

/** A hook that came late cannot know. A blank frame only looks late. */
let hasWorker = startedLate && location.protocol !== "about:";

export function noteWorker(): void {
  hasWorker = true;
  reportWorker();
}

/** Each new background has to be told. */
export function reportWorker(): void {
  if (!hasWorker && !attempt(() => navigator.serviceWorker.controller)) return;
  report({ event: "worker" });
  flushReports();
}
