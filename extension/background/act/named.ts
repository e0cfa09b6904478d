// Finds elements by role and name. Controls come from the snapshot's own reading, so both say the same.
import { type Fit, fitOf, isBetter } from "../../shared/naming.ts";
import { quote, shorten, shortenWords } from "../../shared/snapshot.ts";
import type { ElementObject, Step } from "../../shared/wire.gen.ts";
import type { Frame } from "../core/frame.ts";
import type { Page } from "../core/tabs.ts";
import { gather, isOffLimits, type Located } from "../snapshot/frames.ts";
import { locate, locateAll, onlyMatch } from "../snapshot/locate.ts";
import { readPage } from "../snapshot/read.ts";
import { numbered } from "../snapshot/refs.ts";
import { findWithin } from "./within.ts";

const MAX_NAME = 80;
/** Such a control may be a whole list, and a part of its name then means the item that says it. */
const NAMED_BY_ALL_WITHIN = new Set(["clickable", "draggable", "focusable"]);
/** The snapshot may mask their text by its column or its caption, and a list of matches has neither. */
const NAMED_BY_DATA = new Set([...NAMED_BY_ALL_WITHIN, "cell", "gridcell", "columnheader", "rowheader", "row"]);

/** `name` is left out where it is not safe to print. */
type Candidate = Located & { role: string; name?: string; fit: Fit };

export type Sought = ElementObject & Pick<Step, "within" | "nth">;

/** Whether it takes more than a ref or a selector to find. */
export function isNamedOrNarrowed({ role, name, within, nth }: Sought): boolean {
  return Boolean(role || name || within?.length || nth);
}

export function namesElement({ ref, selector, role, name }: ElementObject): boolean {
  return Boolean(ref || selector || role || name);
}

/** Such as `button "Save" in #form`. */
export function wordsFor({ ref, selector, role, name, within = [], nth }: Sought): string {
  const own = [role, name && JSON.stringify(shorten(name, 200))].filter(Boolean).join(" ");
  const scope = ref ? `[${ref}]` : shorten(selector ?? "", 200);
  const outer = within.map((each) => wordsFor(each) + (each.text ? ` with ${quote(shorten(each.text, 200))}` : ""));
  const words = [own, scope, ...outer.reverse()].filter(Boolean).join(" in ");
  return (nth ? `${words} (match ${nth})` : words).toWellFormed();
}

/** Gives null when nothing matches. */
export async function findOne(page: Page, element: Sought): Promise<Located | null> {
  if (!isNamedOrNarrowed(element)) return locate(page, element);
  const matches = await findNamed(page, element);
  const hint =
    "Use one of these refs, or narrow the search with role, or with the ref or selector of what is around it.";
  return onlyMatch(matches, wordsFor(element), (match) => lineFor(match, element), hint);
}

function lineFor({ ref, role, name, fit }: Candidate, wanted: ElementObject): string {
  const shown = name ?? (isBetter(fit, "words") ? wanted.name : undefined);
  return `[${ref}] ${role}${shown === undefined ? "" : ` ${quote(shortenWords(shown, MAX_NAME))}`}`;
}

/** All that fit equally well. */
export async function findNamed(page: Page, element: Sought): Promise<Candidate[]> {
  const { ref, selector, within = [], nth } = element;
  const roots = await (within.length > 0
    ? findWithin(page, selector ? [...within, { selector }] : within)
    : selector
      ? locateAll(page, selector)
      : ref
        ? scopeOf(page, ref)
        : undefined);
  const all = await namedIn(page, element, roots);
  // A reading goes on into the frames below its roots.
  const frames = new Set(roots?.map(({ frame }) => frame));
  const matches = within.length > 0 ? all.filter(({ frame }) => frames.has(frame)) : all;
  return nth ? matches.slice(nth - 1, nth) : matches;
}

async function namedIn(page: Page, element: ElementObject, roots: Located[] | undefined): Promise<Candidate[]> {
  const [role, name] = [element.role?.trim().toLowerCase(), element.name];
  if (roots && (roots.length === 0 || !(role || name)))
    return roots.map((root) => ({ ...root, role: "element", fit: "exact" }));
  let controls = best(await controlsNamed(page, { role, name }, roots, true));
  // An earlier reading misses a new listener.
  if (controls.length === 0 && !roots) controls = best(await controlsNamed(page, { role, name }, roots, false));
  if (controls[0] && controls[0].fit !== "letters") return controls;
  // "Row 1" means a text that says just that, sooner than the button "Row 10".
  const shown = best(await shownNamed(page, { role, name }, roots));
  return controls[0] && !(shown[0] && isBetter(shown[0].fit, "letters")) ? controls : shown;
}

async function scopeOf(page: Page, ref: number): Promise<Located[]> {
  const root = await locate(page, { ref });
  return root ? [root] : [];
}

function best(candidates: Candidate[]): Candidate[] {
  const top = candidates.reduce<Fit>((fit, each) => (isBetter(each.fit, fit) ? each.fit : fit), "letters");
  return candidates.filter(({ fit }) => fit === top);
}

async function controlsNamed(page: Page, { role, name }: ElementObject, roots: Located[] | undefined, reuse: boolean) {
  const { parts } = await readPage(page, { roots, reuse });
  return parts.flatMap(({ frame, reading }) =>
    reading.controls.flatMap((control): Candidate[] => {
      const own = !role || control.role === role ? fitOf(control.name, name) : undefined;
      const fit = own === "words" && NAMED_BY_ALL_WITHIN.has(control.role) ? "letters" : own;
      const safeName = NAMED_BY_DATA.has(control.role) ? undefined : control.name;
      return fit ? [{ frame, ref: control.ref, fit, role: control.role, name: safeName }] : [];
    }),
  );
}

async function shownNamed(page: Page, { role, name }: ElementObject, roots?: Located[]): Promise<Candidate[]> {
  const inFrame = async (frame: Frame) => {
    const within = roots?.filter((root) => root.frame === frame).map(({ ref }) => ref);
    const matches = await numbered(frame, frame.ask("actNamed", { role, name, roots: within }));
    return matches.length === 0 || (await isOffLimits(frame)) ? [] : matches.map((match) => ({ frame, ...match }));
  };
  return (await gather(page, inFrame)).found;
}
