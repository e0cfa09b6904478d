// Tells the navigations that a step led to from all others.
import type { Travel } from "../../shared/trail.ts";
import type { Tab } from "../core/tabs.ts";

/** A page may ask its server before it goes on. */
const LEADS_MS = 10_000;
const RELOADS_MS = 3000;
const TRAVERSES_MS = 300;
/** A dev server may compile a page first. */
const LOADS_MS = 120_000;

interface LastStep {
  time: number;
  isDisowned?: boolean;
  hasLed: boolean;
  hasRequested: boolean;
  /** When the page set out for another document because of it. */
  departedAt: number;
}

const lastSteps = new WeakMap<Tab, LastStep>();

export function noteStep(tab: Tab, time: number): void {
  const last = lastSteps.get(tab);
  if (time >= (last?.time ?? 0))
    lastSteps.set(tab, { time, hasLed: false, hasRequested: false, departedAt: last?.departedAt ?? 0 });
}

export function noteRequest(tab: Tab): void {
  const last = lastSteps.get(tab);
  if (last) last.hasRequested = true;
}

/** Says that whatever comes next in a tab is not the last step's doing. */
export function disown(tab: Tab): void {
  // A step from before now may yet be told of.
  lastSteps.set(tab, { time: Date.now(), isDisowned: true, hasLed: true, hasRequested: false, departedAt: 0 });
}

/** Reports whether the last step is why the page travels. A dev server reloads it too, and the user goes back. */
export function noteTravel(tab: Tab, { kind, how, time, atOnce }: Travel): boolean {
  const last = lastSteps.get(tab);
  if (!last || last.isDisowned) return false;
  const since = time - last.time;
  const isPlausible = {
    push: since < LEADS_MS,
    replace: since < LEADS_MS,
    reload: !last.hasLed && last.hasRequested && since < RELOADS_MS,
    traverse: !last.hasLed && since < TRAVERSES_MS,
  }[how];
  const caused = atOnce || isPlausible;
  last.hasLed = true;
  last.departedAt = caused && kind === "departure" ? time : 0;
  return caused;
}

/** Reports whether a step led to the document that a tab has just got. The browser's own loads have no departure. */
export function noteDocument(tab: Tab): boolean {
  const last = lastSteps.get(tab);
  const caused = last !== undefined && Date.now() - last.departedAt < LOADS_MS;
  if (caused) last.departedAt = 0;
  else disown(tab);
  return caused;
}

export function noteAborted(tab: Tab): void {
  const last = lastSteps.get(tab);
  if (last) last.departedAt = 0;
}
