import { FIND_HANDLERS_EVENT, type Reaction } from "../../shared/snapshot.ts";
import { wire } from "../wire.ts";
import { hoverTriggers } from "./hovering.ts";
import { dom } from "./members.ts";
import { shadowRootOf } from "./tree.ts";

/** The elements that react to the pointer: to its buttons, and to its coming. */
export type Handled = Record<Reaction, Set<Element>>;

/**
 * Only the hook can see handlers. Worlds share no objects, so it points at each element by sending it an event, of
 * a type that the page cannot guess.
 */
export function handledElements(): Handled {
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
  const handled: Handled = { pressed: new Set(), hovered: new Set(hoverTriggers()) };
  for (const [event, target] of targets) handled[(event as CustomEvent<Reaction>).detail].add(target);
  return handled;
}
