// Holds what was noticed during an event until that is over, so that naming its element costs the event nothing.
import type { News, Place, TrailMessage } from "../../shared/trail.ts";
import type { Deed, Step } from "../../shared/wire.gen.ts";
import { noteScreen } from "./screen.ts";
import type { Sighting } from "./sighting.ts";

type Later = () => News | News[] | undefined;

/** `send` is unset where no trail is kept. */
export const outlet: { send?: (message: TrailMessage, leaving: boolean) => void } = {};

/** What is under way and may yet grow, such as a text that is being typed. Each of these ends its own. */
export const unfinished = new Set<() => void>();

let queue: Later[] = [];
let channel: MessageChannel | undefined;
let runs = 0;
const RUN_PREFIX = Math.random().toString(36).slice(2, 8);

/** A timer would be held back in a hidden tab. */
export function later(make: Later): void {
  if (!outlet.send || queue.push(make) > 1) return;
  channel ??= new MessageChannel();
  channel.port1.onmessage = () => send(false);
  channel.port2.postMessage(null);
}

/** Whether the page has had no turn of its own since the last input. */
export function isHandling(): boolean {
  return queue.length > 0;
}

export function finish(): void {
  for (const end of unfinished) end();
}

export function flush(leaving = false): void {
  finish();
  send(leaving);
}

function send(leaving: boolean): void {
  const due = queue;
  queue = [];
  const trail = due.flatMap((make) => {
    try {
      return make() ?? [];
    } catch {
      return gapOf("a step could not be described", Date.now());
    }
  });
  if (trail.length > 0) outlet.send?.({ trail }, leaving);
}

export function newRun(): string {
  return `${RUN_PREFIX}-${++runs}`;
}

export function gapOf(gap: string, time: number): Deed {
  return { kind: "gap", time, gap };
}

export function noteGap(gap: string): void {
  const deed = gapOf(gap, Date.now());
  later(() => deed);
}

/** Makes a step on an element, or without one on whatever has the focus. */
export function deedOf(step: Step, on: Sighting | undefined, more: Omit<Deed, "kind">, to?: Sighting): Deed {
  if (on?.isOffLimits() || to?.isOffLimits()) {
    return gapOf("something was done in a part of the page that agents are not shown", more.time);
  }
  noteScreen();
  const places: Place[] = on?.places() ?? [{}];
  const ways = places.map((place, index) => ({
    ...step,
    ...place,
    ...(to && { to: { ...step.to, ...to.places()[index] } }),
  }));
  return { kind: "step", ways, ...more };
}
