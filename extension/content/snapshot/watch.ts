// Tells cheaply that a document still reads as it did, so that an action without effect costs no second walk.
import { findDevOverlays } from "./devserver.ts";
import { dom, matches, tagOf } from "./members.ts";
import { canHost } from "./tree.ts";
import type { Walk } from "./walk.ts";

/** After this long nobody is likely to ask, and the page is left in peace. */
const KEEP_MS = 5 * 60_000;
/** What a script or a scroll moves, it moves more often than this. */
const CALM_MS = 100;
const FIELD_TAGS = new Set(["input", "select", "textarea"]);
const EVERY_MUTATION = { subtree: true, childList: true, attributes: true, characterData: true };
/** Reading the options is most of a call's cost, and one that is missing takes longer to look up. */
const VISIBLE = {
  checkOpacity: false,
  checkVisibilityCSS: false,
  contentVisibilityAuto: false,
  opacityProperty: false,
  visibilityProperty: true,
};

interface Watched {
  version: string;
  /** Sums up what can change without a mutation. */
  probe: () => string;
  state: string;
  roots: (Document | ShadowRoot)[];
  /** Since when nothing has been seen to change or scroll. */
  calmSince: number;
}

const observer = new MutationObserver(forget);
let watched: Watched | undefined;
let expiry = 0;

/** Watches until the first mutation, and then lets go of every element. */
export function watch(version: string, { visited, telling, clippers, shadowRoots }: Walk): void {
  if (observer.takeRecords().length > 0) forget();
  // Reading a page again does not stir it.
  const calmSince = watched?.calmSince ?? performance.now();
  const fields = visited.filter((element) => FIELD_TAGS.has(tagOf(element)));
  const hosts = visited.filter((element) => canHost(tagOf(element)));
  const probed = [...telling];
  const awaitingDefinition = hosts.filter((element) => tagOf(element).includes("-") && !matches(element, ":defined"));
  const probe = () =>
    JSON.stringify([
      innerWidth,
      innerHeight,
      findDevOverlays().map(({ idle }) => idle),
      indexesWhere(awaitingDefinition, (element) => matches(element, ":defined")),
      indexesWhere(probed, isHidden),
      indexesWhere(hosts, (element) => dom(element).shadowRoot !== null),
      fields.map(fieldState),
      clippers.map((each) => [
        dom(each).scrollTop,
        dom(each).scrollLeft,
        dom(each).scrollHeight,
        dom(each).clientHeight,
        dom(each).clientWidth,
      ]),
    ]);
  const roots = [document, ...shadowRoots];
  // Changing a listener for scrolling makes the browser draw a frame.
  if (watched?.roots.length !== roots.length || watched.roots.some((root, index) => root !== roots[index])) {
    forget();
    listenTo(roots);
  }
  watched = { version, probe, state: probe(), roots, calmSince };
}

function listenTo(roots: Watched["roots"]): void {
  for (const root of roots) {
    observer.observe(root, EVERY_MUTATION);
    dom(root).addEventListener("scroll", noteScroll, true);
  }
  expiry = setTimeout(forget, KEEP_MS);
}

export function isUnchanged(version: string): boolean {
  if (observer.takeRecords().length > 0) forget();
  return watched?.version === version && watched.probe() === watched.state;
}

/** Whether nothing in the document has lately changed or scrolled, and nothing is animated. */
export function isCalm(): boolean {
  if (!watched || performance.now() - watched.calmSince < CALM_MS) return false;
  return watched.roots.every((root) =>
    dom(root)
      .getAnimations()
      .every(({ playState }) => playState !== "running"),
  );
}

/** An element without a box of its own fails the check, whether its content shows or not. */
function isHidden(element: Element): boolean {
  return !dom(element).checkVisibility(VISIBLE) && getComputedStyle(element).display !== "contents";
}

function noteScroll(): void {
  if (watched) watched.calmSince = performance.now();
}

function indexesWhere(elements: Element[], test: (element: Element) => boolean): number[] {
  const indexes: number[] = [];
  for (let index = 0; index < elements.length; index++) if (test(elements[index] as Element)) indexes.push(index);
  return indexes;
}

function forget(): void {
  for (const root of watched?.roots ?? []) dom(root).removeEventListener("scroll", noteScroll, true);
  observer.disconnect();
  clearTimeout(expiry);
  watched = undefined;
}

function fieldState(field: Element): unknown[] {
  const { value, checked, indeterminate, validity, files } = field as HTMLInputElement;
  const selected = field instanceof HTMLSelectElement ? [...field.selectedOptions].map(({ index }) => index) : [];
  return [value, checked, indeterminate, validity?.valid, matches(field, ":user-invalid"), files?.length, selected];
}
