// Gives elements their refs, without keeping any alive.

import { Failure } from "../../shared/failure.ts";
import type { Numbered } from "../../shared/snapshot.ts";
import { dom } from "./members.ts";

const MAX_WAITING = 32;

const refs = new WeakMap<Element, number>();
const clickables = new WeakSet<Element>();
const elements = new Map<number, WeakRef<Element>>();
const collected = new FinalizationRegistry<number>((ref) => elements.delete(ref));
const waiting = new Map<number, (first: number) => unknown>();
let lastTicket = 0;

/** The element of a ref, if it is in this document now. */
export function findElement(ref: number): Element | undefined {
  const element = elements.get(ref)?.deref();
  return element && dom(element).isConnected && dom(element).ownerDocument === document ? element : undefined;
}

export function elementOf(ref: number): Element {
  const element = findElement(ref);
  if (!element) throw new Failure("stale_ref", `the element [${ref}] is no longer in the page`);
  return element;
}

/** An element's ref, or 0 while it has none. */
export function refOf(element: Element): number {
  return refs.get(element) ?? 0;
}

export function noteClickable(control: Element): void {
  clickables.add(control);
}

/** Whether a snapshot has found an element to take clicks, although its tag and role do not say so. */
export function isClickable(element: Element): boolean {
  return clickables.has(element);
}

/**
 * Makes an answer once all of `subjects` have refs. Only the background can give out numbers, since all frames
 * of a tab share them, so the answer may have to wait for `supplyRefs`.
 */
export function withRefs<T>(subjects: Element[], answer: () => T): Numbered<T> {
  const unnumbered = subjects.filter((element) => !refs.has(element));
  if (unnumbered.length === 0) return { value: answer() };
  waiting.set(++lastTicket, (first) => {
    for (const [index, element] of unnumbered.entries()) if (!refs.has(element)) assign(element, first + index);
    return answer();
  });
  waiting.delete(lastTicket - MAX_WAITING);
  return { ticket: lastTicket, needs: unnumbered.length };
}

export function supplyRefs({ ticket, first }: { ticket: number; first: number }): unknown {
  const finish = waiting.get(ticket);
  waiting.delete(ticket);
  if (!finish) throw new Failure("page_busy", "too many calls are reading the page at once", "Try again.");
  return finish(first);
}

function assign(element: Element, ref: number): void {
  refs.set(element, ref);
  elements.set(ref, new WeakRef(element));
  collected.register(element, ref);
}
