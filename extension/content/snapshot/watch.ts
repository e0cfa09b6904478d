// Tells cheaply that a document still reads as it did, so that an action without effect costs no second walk.
import type { Walk } from "./walk.ts";

/** After this long nobody is likely to ask, and the page is left in peace. */
const KEEP_MS = 5 * 60_000;
const EVERY_MUTATION = { subtree: true, childList: true, attributes: true, characterData: true };
const VISIBLE = { visibilityProperty: true };

interface Watched {
  version: string;
  /** Sums up what can change without a mutation. */
  probe: () => string;
  state: string;
  observer: MutationObserver;
  timer: number;
}

let watched: Watched | undefined;

/** Watches until the first mutation, and then lets go of every element. */
export function watch(version: string, { visited, clippers, shadowRoots }: Walk): void {
  forget();
  const fields = visited.filter(({ localName }) => ["input", "select", "textarea"].includes(localName));
  const undefinedElements = () => document.querySelectorAll(":not(:defined)").length;
  const probe = () =>
    JSON.stringify([
      innerWidth,
      innerHeight,
      undefinedElements(),
      visited.map((element) => (element.checkVisibility(VISIBLE) ? 1 : 0)).join(""),
      fields.map(fieldState),
      clippers.map((each) => [each.scrollTop, each.scrollLeft, each.scrollHeight, each.clientHeight, each.clientWidth]),
    ]);
  const observer = new MutationObserver(forget);
  for (const root of [document, ...shadowRoots]) observer.observe(root, EVERY_MUTATION);
  watched = { version, probe, state: probe(), observer, timer: setTimeout(forget, KEEP_MS) };
}

export function isUnchanged(version: string): boolean {
  return (
    watched?.version === version && watched.observer.takeRecords().length === 0 && watched.probe() === watched.state
  );
}

function forget(): void {
  watched?.observer.disconnect();
  clearTimeout(watched?.timer);
  watched = undefined;
}

function fieldState(field: Element): unknown[] {
  const { value, checked, indeterminate, validity, files } = field as HTMLInputElement;
  const selected = field instanceof HTMLSelectElement ? [...field.selectedOptions].map(({ index }) => index) : [];
  return [value, checked, indeterminate, validity?.valid, field.matches(":user-invalid"), files?.length, selected];
}
