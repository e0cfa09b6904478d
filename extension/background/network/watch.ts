// Decides which requests the browser tells of. A page pays for each event, and a filter can name a tab or an address,
// but not the document that asks. So a tab is watched from the moment that it heads for an allowed site.
//
// Chromium empties the back/forward cache of every tab when a listener comes or goes, so none goes before it has to.
import type { Rule } from "../../shared/wire.gen.ts";
import { browser, type RequestDetails, type RequestFilter } from "../browser/index.ts";
import { isOpen } from "../core/access.ts";
import { settingsChanged } from "../core/enforce.ts";
import { type Frame, frameConnected } from "../core/frame.ts";
import { LOCAL_RULES, otherLoopbackOf, patterns } from "../core/registration.ts";
import { settings } from "../core/settings.ts";
import { type Page, type Tab, tabOf, tabs } from "../core/tabs.ts";
import { ALL_URLS, hearDetours, hearRequests, hearTabless, type Stop, stages } from "./listeners.ts";
import { unsent } from "./outbox.ts";

/** A listener that is no longer needed goes once it has cost this many requests of other sites. */
export const MAX_STRAYS = 200;
const FRAMES: NonNullable<RequestFilter["types"]> = ["main_frame", "sub_frame"];

interface Watch {
  stop: Stop;
  /** Resolves when the browser has the listeners. */
  begun: Promise<unknown>;
  /** Requests from before this time may have gone unheard. 0 if other listeners covered them. */
  deafUntil: number;
  /** The id of the first request after that. Ids count up. */
  firstHeard?: number;
  strays: number;
}

/** By the browser's id for the tab. */
const watches = new Map<number, Watch>();
/** The filter of the sites that the user has added. */
let added = { key: "", stop: () => {} };
let stopEverywhere: Stop | undefined;

const withWorkers = new WeakSet<Frame>();
let tabless: { stop: Stop; strays: number } | undefined;

export function startWatching(ready: Promise<unknown>): void {
  hearDetours();
  hearRequests({ urls: ALL_URLS, types: FRAMES });
  coverArrivals(LOCAL_RULES);
  // Until it knows what is allowed and what the tabs hold, the background hears everything.
  stopEverywhere = hearRequests({ urls: ALL_URLS });
  watchTabless();
  const stored = browser.storage.get("watchedTabs");

  const { events } = browser;
  const heading = ({ tabId, url }: { tabId: number; url: string }) => void ready.then(() => expect(tabId, url));
  events.navigationStarted.listen(heading);
  events.committed.listen(heading);
  // A blank window belongs to the site that opened it.
  events.tabOpened.listen(({ sourceTabId, tabId, url }) =>
    heading({ tabId, url: url === "" || url === "about:blank" ? (tabs.get(sourceTabId)?.current?.site ?? "") : url }),
  );
  stages.started.listen((details) => {
    const watched = watches.get(details.tabId);
    if (watched && details.timeStamp > watched.deafUntil) watched.firstHeard ??= Number(details.requestId);
    if (FRAMES.includes(details.type)) heading(details);
  });
  stages.redirected.listen(
    ({ type, tabId, redirectUrl }) => FRAMES.includes(type) && heading({ tabId, url: redirectUrl }),
  );
  frameConnected.listen(({ page }) => watch(page.tab.number));
  settingsChanged.listen(followSettings);

  void Promise.all([stored, ready]).then(([{ watchedTabs }]) =>
    // By then the events that woke the background have been dealt with.
    setTimeout(() => {
      followSettings();
      dropInherited(watchedTabs);
      if (!browser.traits.filtersTabless) releaseTabless();
    }),
  );
}

/** Sees to a document's first requests, which can be quicker than the listeners of its tab. */
function coverArrivals(rules: Rule[]): Stop {
  const urls = rules.flatMap(patterns);
  if (urls.length === 0) return () => {};
  if (browser.holdRequests)
    return browser.holdRequests({ urls, types: FRAMES }, ({ tabId, url }) => expect(tabId, url));
  const sockets = urls.filter((url) => url.startsWith("http")).map((url) => url.replace("http", "ws"));
  return hearRequests({ urls: [...urls, ...sockets] });
}

function followSettings(): void {
  const { policy, paused } = settings;
  const everywhere = policy.all && !paused;
  // Whatever comes is added before anything goes.
  const stopLast = everywhere ? undefined : stopEverywhere;
  if (everywhere) stopEverywhere ??= hearRequests({ urls: ALL_URLS });
  for (const tab of tabs.values()) if (holdsAllowed(tab)) watch(tab.number);
  const rules = policy.all ? [] : policy.allow;
  const key = JSON.stringify(rules);
  if (key !== added.key) {
    const { stop } = added;
    added = { key, stop: coverArrivals(rules) };
    stop();
  }
  if (!everywhere) stopEverywhere = undefined;
  stopLast?.();
}

function holdsAllowed(tab: Tab): boolean {
  const { closed, current } = tab;
  return !closed && current !== undefined && (isOpen(current.site) || tab.framesOf(current).length > 0);
}

function expect(tabId: number, url: string): Promise<unknown> | undefined {
  if (tabId >= 0 && isOpen(url)) watch(tabOf(tabId).number);
  return watches.get(tabId)?.begun;
}

function watch(tabId: number): void {
  const known = watches.get(tabId);
  if (known) known.strays = 0;
  if (known || settings.policy.all) return;
  const stop = hearRequests({ urls: ALL_URLS, tabId });
  // The browser takes calls in their order.
  const begun = browser.tabState(tabId).then(() => {
    fresh.deafUntil &&= Date.now();
  });
  const fresh: Watch = { stop, begun, deafUntil: stopEverywhere ? 0 : Number.POSITIVE_INFINITY, strays: 0 };
  watches.set(tabId, fresh);
  for (const number of watches.keys()) if (tabs.get(number)?.closed !== false) release(number);
  storeWatches();
}

function release(tabId: number): void {
  watches.get(tabId)?.stop();
  watches.delete(tabId);
}

/** For a request that no allowed document made. */
export function noteStray(tab: Tab): void {
  const watched = watches.get(tab.number);
  if (!watched || ++watched.strays < MAX_STRAYS) return;
  watched.strays = 0;
  // A navigation into an allowed site is among the unsent until it commits.
  if (holdsAllowed(tab) || [...unsent].some((each) => each.tab === tab)) return;
  release(tab.number);
  storeWatches();
}

function storeWatches(): void {
  void browser.storage.set({ watchedTabs: [...watches.keys()] });
}

/** Chromium keeps an earlier background's listeners, even from an earlier day, until equal ones are removed. */
function dropInherited(tabIds: unknown): void {
  if (!Array.isArray(tabIds)) return;
  for (const tabId of tabIds) if (!watches.has(tabId)) hearRequests({ urls: ALL_URLS, tabId })();
  storeWatches();
}

/** The time before which a request of the tab to this address may have gone unheard, or 0. */
export function deafUntil(tabId: number, url: string): number {
  const covered = !browser.holdRequests && isOpen(url) && !otherLoopbackOf(url);
  return covered ? 0 : (watches.get(tabId)?.deafUntil ?? 0);
}

/** Whether a document's request is so early that its start may have gone unheard. */
export function isEarly({ tabId, type, url, requestId }: RequestDetails["answered" | "failed"]): boolean {
  const firstHeard = watches.get(tabId)?.firstHeard ?? Number.POSITIVE_INFINITY;
  return Number(requestId) < firstHeard && !FRAMES.includes(type) && deafUntil(tabId, url) > 0;
}

export function noteUnheard(page: Page): void {
  page.noteGap("unheard", "the page's first requests were too quick to capture in full: a reload shows them");
}

/** A service worker or a shared worker makes its requests without a tab. */
export function noteWorker(frame: Frame): void {
  withWorkers.add(frame);
  watchTabless();
}

function watchTabless(): void {
  tabless ??= {
    strays: 0,
    stop: hearTabless(() => tabless && ++tabless.strays >= MAX_STRAYS && releaseTabless()),
  };
}

function releaseTabless(): void {
  if (!tabless) return;
  tabless.strays = 0;
  if ([...tabs.values()].some(({ frames }) => [...frames].some((frame) => withWorkers.has(frame)))) return;
  tabless.stop();
  tabless = undefined;
}
