// Reads the page's vitals from what the browser has kept of its performance timeline.

import { shorten } from "../../shared/snapshot.ts";
import type { Measure, Stretch, Vitals } from "../../shared/wire.gen.ts";
import { labelOf } from "../snapshot/label.ts";
import { dom } from "../snapshot/members.ts";
import { closest, isOffLimits } from "../snapshot/tree.ts";

const LISTED = 5;
const MAX_TEXT = 40;
const KEPT_INTERACTIONS = 10;
/** How many entries of a type Chromium keeps, unless the page says otherwise. */
const BUFFER_SIZES = { "layout-shift": 150, longtask: 200, resource: 250 };

interface LayoutShift extends PerformanceEntry {
  value: number;
  hadRecentInput: boolean;
  sources: { node: Node | null }[];
}

interface Interaction extends PerformanceEventTiming {
  interactionId: number;
}

interface LongFrame extends PerformanceEntry {
  scripts: { duration: number; sourceURL: string }[];
}

/** The slowest ones, slowest first. An entry does not keep its target alive. */
let interactions: Interaction[] = [];
let interactionObserver: PerformanceObserver | undefined;

/** The browser keeps only interactions of over 100 ms by itself. */
export function watchInteractions(): void {
  if (window !== top || !isMeasured("event")) return;
  interactionObserver = new PerformanceObserver((list) => noteInteractions(list.getEntries()));
  interactionObserver.observe({ type: "event", buffered: true, durationThreshold: 16 } as PerformanceObserverInit);
}

function noteInteractions(entries: PerformanceEntry[]): void {
  interactions = [...interactions, ...(entries as Interaction[]).filter(({ interactionId }) => interactionId)]
    .sort(
      (a, b) => b.duration - a.duration || b.processingEnd - b.processingStart - (a.processingEnd - a.processingStart),
    )
    .filter((entry, i, all) => all.findIndex(({ interactionId }) => interactionId === entry.interactionId) === i)
    .slice(0, KEPT_INTERACTIONS);
}

function isMeasured(type: string): boolean {
  return PerformanceObserver.supportedEntryTypes.includes(type);
}

function buffered<T extends PerformanceEntry>(type: string): T[] {
  if (!isMeasured(type)) return [];
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries as T[];
}

export function measureVitals(): { vitals: Vitals; missing: string[] } {
  const [navigation] = buffered<PerformanceNavigationTiming>("navigation");
  const firstPaint = buffered("paint").find(({ name }) => name === "first-contentful-paint");
  const largest = buffered<LargestContentfulPaint>("largest-contentful-paint").at(-1);
  const tasks = buffered("longtask");
  const frames = buffered<LongFrame>("long-animation-frame");
  const vitals: Vitals = {
    ttfb: navigation && { value: Math.round(navigation.responseStart) },
    fcp: firstPaint && { value: Math.round(firstPaint.startTime) },
    lcp: largest && { value: Math.round(largest.startTime), cause: nameOf(largest.element) },
    cls: firstPaint && isMeasured("layout-shift") ? worstShifts(buffered<LayoutShift>("layout-shift")) : undefined,
    inp: slowInteraction(),
    longTaskCount: tasks.length,
    longTasks: longest(tasks, (task) => scriptDuring(task, frames)),
    slowestResources: longest(buffered("resource"), ({ name }) => name),
  };
  const missing = Object.entries(BUFFER_SIZES)
    .filter(([type, size]) => buffered(type).length === size)
    .map(([type, size]) => `${type} entries after the first ${size}, which are all that the browser keeps`);
  if (!isMeasured("layout-shift")) missing.push("CLS: this browser does not measure layout shifts");
  if (!isMeasured("longtask")) missing.push("long tasks: this browser does not measure them, so none are counted");
  if (!largest) missing.push("LCP: the page has painted no content, or was hidden while it loaded");
  if (!vitals.inp) missing.push("INP: nobody has clicked or typed in the page yet");
  return { vitals, missing };
}

function nameOf(node: Node | null | undefined): string | undefined {
  const element = node instanceof Element ? node : dom(node)?.parentElement;
  if (!element) return undefined;
  const label = labelOf(element);
  const ownText = [...dom(element).childNodes].map((child) => (child instanceof Text ? child.data : " ")).join("");
  const text = closest(element, isOffLimits) ? "" : ownText.replace(/\s+/g, " ").trim();
  return label.includes('"') || !text ? label : `${label} ${JSON.stringify(shorten(text, MAX_TEXT))}`;
}

/** CLS is the worst burst: shifts less than a second apart, over at most five. */
function worstShifts(shifts: LayoutShift[]): Measure {
  const bursts: LayoutShift[][] = [];
  for (const shift of shifts.filter(({ hadRecentInput }) => !hadRecentInput)) {
    const burst = bursts.at(-1) ?? [];
    const since = (earlier?: LayoutShift) => shift.startTime - (earlier?.startTime ?? Number.NEGATIVE_INFINITY);
    if (since(burst.at(-1)) < 1000 && since(burst[0]) < 5000) burst.push(shift);
    else bursts.push([shift]);
  }
  const sum = (burst: LayoutShift[]) => burst.reduce((total, { value }) => total + value, 0);
  const [worst = []] = bursts.sort((a, b) => sum(b) - sum(a));
  const [largest] = worst.toSorted((a, b) => b.value - a.value);
  return { value: Math.round(sum(worst) * 10_000) / 10_000, cause: nameOf(largest?.sources[0]?.node) };
}

/** INP is the slowest interaction, once one in fifty has been forgiven. */
function slowInteraction(): Measure | undefined {
  noteInteractions(interactionObserver?.takeRecords() ?? []);
  const { interactionCount = 0 } = performance as { interactionCount?: number };
  const entry =
    interactions[Math.min(interactions.length - 1, Math.floor(interactionCount / 50))] ??
    buffered<PerformanceEventTiming>("first-input")[0];
  return entry && { value: entry.duration, cause: [entry.name, nameOf(entry.target)].filter(Boolean).join(" on ") };
}

function scriptDuring(task: PerformanceEntry, frames: LongFrame[]): string | undefined {
  const middle = task.startTime + task.duration / 2;
  const frame = frames.find(({ startTime, duration }) => startTime <= middle && middle <= startTime + duration);
  return frame?.scripts.toSorted((a, b) => b.duration - a.duration)[0]?.sourceURL;
}

function longest(entries: PerformanceEntry[], urlOf: (entry: PerformanceEntry) => string | undefined): Stretch[] {
  return entries
    .toSorted((a, b) => b.duration - a.duration)
    .slice(0, LISTED)
    .map((entry) => ({
      startMs: Math.round(entry.startTime),
      durationMs: Math.round(entry.duration),
      url: urlOf(entry)?.slice(0, 1000),
    }));
}
