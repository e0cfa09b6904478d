// Makes the events of webNavigation from what a document can tell about itself.
import { apply } from "../page/natives.ts";
import { intercept } from "../page/network/natives.ts";
import { chrome as api, tabState, topFrame } from "./chrome.ts";

/** Nothing tells a document that its navigation became a download, or was called off. */
const GIVE_UP_MS = 5000;

let giveUp: ReturnType<typeof setTimeout> | undefined;

export function announceNavigation(): void {
  const urlChanged = () => api.webNavigation.onHistoryStateUpdated?.emit(topFrame());
  for (const name of ["pushState", "replaceState"]) {
    intercept(History.prototype, name, (original, self, args) => {
      apply(original, self, args);
      urlChanged();
    });
  }
  for (const type of ["popstate", "hashchange"]) addEventListener(type, urlChanged, true);
  addEventListener("beforeunload", (event) => event.isTrusted && beginLeaving(), true);
}

function beginLeaving(): void {
  tabState.status = "loading";
  api.webNavigation.onBeforeNavigate?.emit(topFrame());
  clearTimeout(giveUp);
  giveUp = setTimeout(stay, GIVE_UP_MS);
}

/** Ends a navigation that left this document in place, or has led back to it. */
export function stay(): void {
  clearTimeout(giveUp);
  tabState.status = "complete";
  api.webNavigation.onErrorOccurred?.emit({ ...topFrame(), error: "net::ERR_ABORTED" });
}

/** Resolves once the document is parsed and its deferred scripts have run. */
export const parsed = new Promise<object>((resolve) => {
  if (document.readyState !== "loading") resolve({});
  else addEventListener("DOMContentLoaded", () => resolve({}), { once: true });
});
