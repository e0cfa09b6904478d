// Makes the events of webNavigation from what a document can tell about itself.
import { apply } from "../page/natives.ts";
import { intercept } from "../page/wrappers.ts";
import { chrome as api, tabState, topFrame } from "./chrome.ts";

/** Nothing tells a document that its navigation became a download, or was called off. */
const GIVE_UP_MS = 5000;

let giveUp: ReturnType<typeof setTimeout> | undefined;

/** A navigation that takes long counts as called off, once `isAwaited` says that nothing depends on it. */
export function announceNavigation(isAwaited: () => boolean): void {
  const urlChanged = () => api.webNavigation.onHistoryStateUpdated?.emit(topFrame());
  for (const name of ["pushState", "replaceState"]) {
    intercept(History.prototype, name, (original, self, args) => {
      apply(original, self, args);
      urlChanged();
    });
  }
  for (const type of ["popstate", "hashchange"]) addEventListener(type, urlChanged, true);
  addEventListener("beforeunload", (event) => event.isTrusted && beginLeaving(isAwaited), true);
}

function beginLeaving(isAwaited: () => boolean): void {
  tabState.status = "loading";
  api.webNavigation.onBeforeNavigate?.emit(topFrame());
  const wait = () => {
    clearTimeout(giveUp);
    giveUp = setTimeout(() => (isAwaited() ? wait() : stay()), GIVE_UP_MS);
  };
  wait();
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
