import { FIND_HANDLERS_EVENT } from "../../shared/snapshot.ts";
import { wire } from "../wire.ts";
import { dom } from "./members.ts";
import { shadowRootOf } from "./tree.ts";

/**
 * The elements that have a handler for the pointer, which only the hook can see. Worlds share no objects, so it
 * points at each by sending it an event, of a type that the page cannot guess.
 */
export function handledElements(): Set<Element> {
  const type = `${Math.random()}${Math.random()}`;
  const targets = new Map<Event, Element>();
  const listening = new Set<EventTarget>();
  const listen = (target: EventTarget) => {
    listening.add(target);
    dom(target).addEventListener(type, note, true);
  };
  const note = (event: Event) => {
    const target = event.target as Element;
    targets.set(event, target);
    // From outside, an event in a shadow root seems to be its host's. It has yet to pass that root.
    const root = shadowRootOf(target);
    if (root) listen(root);
  };
  listen(document);
  wire.dispatchEvent(new CustomEvent(FIND_HANDLERS_EVENT, { detail: type }));
  for (const target of listening) dom(target).removeEventListener(type, note, true);
  return new Set(targets.values());
}
