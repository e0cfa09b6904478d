// Keeps track of what the steps of one batch set off in the browser: requests, navigations and new tabs.

import { Signal } from "../../shared/signal.ts";
import type { OpenedTab } from "../../shared/wire.gen.ts";
import { browser } from "../browser/index.ts";
import { isOpen, originOf } from "../core/access.ts";
import { tabIdOf } from "../core/identity.ts";
import type { Tab } from "../core/tabs.ts";
import { requestEvents } from "../network/index.ts";
import { Downloads } from "./downloads.ts";
import { type NavigationEvent, navigationEvents, requestChanged, type SeenRequest, unpromptedLike } from "./traffic.ts";

const MAX_OPENED = 20;
/** A page that repeats a request this often is polling, and the next one is due whatever the step does. */
const FAST_POLL = { count: 3, withinMs: 2000 };
/** A save and the reload after it may share a URL. A third request is a poll. */
const MAX_ALIKE = 2;

export class Activity {
  readonly changed = new Signal();
  readonly opened: OpenedTab[] = [];
  readonly downloads = new Downloads();
  readonly startedAt = Date.now();
  readonly requests = new Set<SeenRequest>();
  /** The frames that are loading, and how far they are. */
  readonly loading = new Map<number, NavigationEvent["phase"]>();
  /** Whether a navigation has begun since the last input did. */
  navigated = false;
  /** Counts the requests and navigations that were taken for a step's. */
  events = 0;
  /** When the batch began, or the browser last announced a request, whoever caused it. */
  lastRequestAt = Date.now();
  loadError = "";
  /** During `input`, a request counts as the step's unless the page polls fast. In its `wake`, unless it polls. */
  phase: "idle" | "input" | "wake" = "idle";
  private readonly shapes = new Map<string, number>();
  private readonly stops: (() => void)[];

  constructor(private readonly tab: Tab) {
    this.stops = [
      browser.events.tabOpened.listen(({ sourceTabId, tabId, url }) => {
        if (sourceTabId !== tab.number || this.opened.length >= MAX_OPENED) return;
        this.opened.push({ tabId: tabIdOf(tabId), url: isOpen(url) ? url : originOf(url) });
        this.changed.emit();
      }),
      browser.events.tabRemoved.listen(() => this.changed.emit()),
      navigationEvents.listen((event) => event.tab === tab && this.noteNavigation(event)),
      requestEvents.listen(({ tab: from, phase, type, url, responseHeaders }) => {
        const isOurs = from === tab || this.opened.some(({ tabId }) => tabId === from.id);
        if (isOurs && phase === "end" && type === "document")
          this.downloads.noteResponse(url, responseHeaders, from !== tab);
      }),
      requestChanged.listen((event) => event.tab === tab && this.noteRequest(event.request)),
    ];
  }

  get busy(): boolean {
    return this.requests.size + this.loading.size > 0;
  }

  /** Whether no document is on its way to the tab, or being read. */
  get parsed(): boolean {
    return !/start|commit/.test(this.loading.get(0) ?? "");
  }

  beginInput(): void {
    this.phase = "input";
    this.navigated = false;
    this.shapes.clear();
  }

  /** Gives up on what is still open. */
  rest(): void {
    this.phase = "idle";
    this.requests.clear();
    this.loading.clear();
  }

  stop(): void {
    for (const stop of this.stops) stop();
  }

  private noteNavigation({ frameId, phase, error }: NavigationEvent): void {
    const ours = phase === "start" ? frameId === 0 || this.phase === "input" : this.loading.has(frameId);
    if (!ours) return;
    this.navigated = true;
    this.events++;
    // The document on its way out may still announce its own load.
    const stale = this.loading.get(frameId) === "start" && (phase === "parsed" || phase === "loaded");
    if (stale) return;
    if (phase === "commit" && frameId === 0) {
      this.requests.clear();
      this.loading.clear();
      this.loadError = "";
    }
    if (phase === "loaded" || phase === "failed") this.loading.delete(frameId);
    else this.loading.set(frameId, phase);
    if (frameId === 0 && error && !error.includes("ABORTED")) this.loadError = error;
    this.changed.emit();
  }

  private noteRequest(request: SeenRequest): void {
    this.lastRequestAt = Math.max(this.lastRequestAt, request.startedAt);
    if (!request.open) this.requests.delete(request);
    else if (!request.claimed && this.isCaused(request)) {
      request.claimed = true;
      this.events++;
      this.requests.add(request);
      this.shapes.set(request.shape, (this.shapes.get(request.shape) ?? 0) + 1);
    }
    this.changed.emit();
  }

  private isCaused(request: SeenRequest): boolean {
    if (this.phase === "idle") return false;
    const alike = unpromptedLike(this.tab, request);
    if (this.phase === "wake") return alike.length < MAX_ALIKE && (this.shapes.get(request.shape) ?? 0) < MAX_ALIKE;
    return alike.filter(({ startedAt }) => startedAt > Date.now() - FAST_POLL.withinMs).length < FAST_POLL.count;
  }
}
