// Tells an agent's synthetic input from the events that the page's own scripts dispatch.

const made = new WeakSet<Event>();

/** Marks an event as an agent's input. */
export function own<T extends Event>(event: T): T {
  made.add(event);
  return event;
}

export function isInput(event: Event): boolean {
  return event.isTrusted || made.has(event);
}
