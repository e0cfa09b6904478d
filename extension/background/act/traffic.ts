// Follows what tabs load also between batches: a step must know of a navigation that is under way, and tell
// its own requests from those that the page makes anyway.

import { Signal } from "../../shared/signal.ts";
import { browser, type FrameEvent } from "../browser/index.ts";
import { originOf } from "../core/access.ts";
import { type Tab, tabs } from "../core/tabs.ts";
import { requestEvents } from "../network/index.ts";

const REMEMBERED = 100;
const REMEMBERED_MS = 30_000;

export interface NavigationEvent {
  tab: Tab;
  frameId: number;
  phase: "start" | "commit" | "parsed" | "loaded" | "failed";
  error?: string;
}

export interface SeenRequest {
  /** The URL without its query and its numbers, which differ from one poll to the next. */
  shape: string;
  startedAt: number;
  open: boolean;
  /** A script from the page's own origin. */
  isAppCode: boolean;
  /** A step counted it as its own. */
  claimed: boolean;
}

export const navigationEvents = new Signal<NavigationEvent>();
/** Emits a request at its start, and again at its end. */
export const requestChanged = new Signal<{ tab: Tab; request: SeenRequest }>();

const navigating = new WeakSet<Tab>();
const recent = new WeakMap<Tab, Map<string, SeenRequest>>();

/** Whether the tab may show another document at any moment. */
export function isNavigating(tab: Tab): boolean {
  return navigating.has(tab);
}

/** Asks the browser, in case the end of a navigation was never announced. */
export async function confirmNavigating(tab: Tab): Promise<boolean> {
  if (navigating.has(tab) && (await browser.tabState(tab.number))?.status !== "loading") navigating.delete(tab);
  return navigating.has(tab);
}

export function requestsSince(tab: Tab, time: number): SeenRequest[] {
  return [...(recent.get(tab)?.values() ?? [])].filter(({ startedAt }) => startedAt >= time);
}

/** The earlier requests of the same shape that no step caused. */
export function unpromptedLike(tab: Tab, request: SeenRequest): SeenRequest[] {
  return [...(recent.get(tab)?.values() ?? [])].filter(
    (each) =>
      each !== request && each.shape === request.shape && !each.claimed && each.startedAt > Date.now() - REMEMBERED_MS,
  );
}

export function followTraffic(): void {
  const { events } = browser;
  const relay =
    (phase: NavigationEvent["phase"]) =>
    ({ tabId, frameId, documentLifecycle, error }: FrameEvent & { error?: string }) => {
      const tab = tabs.get(tabId);
      if (!tab || documentLifecycle === "prerender") return;
      if (frameId === 0 && phase === "start") navigating.add(tab);
      if (frameId === 0 && (phase === "commit" || phase === "failed")) navigating.delete(tab);
      navigationEvents.emit({ tab, frameId, phase, error });
    };
  events.navigationStarted.listen(relay("start"));
  events.committed.listen(relay("commit"));
  events.parsed.listen(relay("parsed"));
  events.loaded.listen(relay("loaded"));
  events.navigationFailed.listen(relay("failed"));

  requestEvents.listen(({ tab, key, phase, url, type, streaming }) => {
    const requests = recent.get(tab) ?? new Map<string, SeenRequest>();
    recent.set(tab, requests);
    if (phase === "start" && !streaming && !/socket|eventsource|media|ping|beacon/.test(type) && !requests.has(key)) {
      const shape = url.slice(0, 300).replace(/[?#].*|\d+/g, "");
      const isAppCode = type === "script" && url.startsWith(`${originOf(tab.current?.url ?? "")}/`);
      requests.set(key, { shape, startedAt: Date.now(), open: true, isAppCode, claimed: false });
      for (const [old, each] of requests) {
        if (requests.size <= REMEMBERED) break;
        if (!(each.claimed && each.open) || each.startedAt < Date.now() - REMEMBERED_MS) requests.delete(old);
      }
    }
    const request = requests.get(key);
    if (!request) return;
    request.open &&= phase === "start";
    requestChanged.emit({ tab, request });
  });
}
