// Works out which declarations win, and so which computed values the page has changed.
import type { InspectContentMethods, MatchedRule } from "../../shared/inspect.ts";
import { shorten } from "../../shared/snapshot.ts";
import type { StyleDeclaration, StyleRule } from "../../shared/wire.gen.ts";
import { labelOf } from "../snapshot/label.ts";
import { ancestorsOf } from "./clipping.ts";
import { splitOutside } from "./selectors.ts";
import { matchSheets } from "./sheets.ts";

const MAX_RULES = 60;
const MAX_VALUE = 300;
const INHERITED =
  /^(--|font|list-style|white-space|word-|text-(align|indent|transform|shadow|wrap|rendering)|fill|stroke|(color|color-scheme|accent-color|caret-color|cursor|direction|hyphens|letter-spacing|line-height|overflow-wrap|pointer-events|tab-size|visibility|writing-mode|border-collapse|border-spacing)$)/;
/** Shown whenever they differ, since an animation or an unreadable style sheet can set them with no rule to see. */
const USUAL_VALUES: Record<string, string[]> = {
  display: ["block", "inline", "inline-block"],
  position: ["static"],
  "z-index": ["auto"],
  opacity: ["1"],
  visibility: ["visible"],
  transform: ["none"],
  "pointer-events": ["auto"],
};
/** Shown as well when some rules cannot be read. */
const BASICS = ["display", "color", "background-color", "font", "overflow"];

interface Candidate extends StyleDeclaration {
  depth: number;
  longhands: string[];
}

export function explainStyles(
  element: Element,
  known: MatchedRule[] | null,
): InspectContentMethods["explainStyles"]["result"] {
  const lineage = [element, ...ancestorsOf(element)];
  const { matched, unreadable } = known ? { matched: known, unreadable: [] } : matchSheets(lineage);
  const all = lineage
    .flatMap((each, depth) => [
      { selector: "style attribute", depth, cssText: (each as HTMLElement).style?.cssText ?? "" },
      ...matched.filter((rule) => rule.depth === depth),
    ])
    .map((rule: MatchedRule) => ({ ...rule, candidates: candidatesOf(rule) }));
  // Within a rule, the last declaration is the strongest.
  const candidates = all.flatMap((rule) => rule.candidates.toReversed());
  markOverridden(candidates);
  const relevant = relevantAmong(candidates);

  const rules: StyleRule[] = all.flatMap(({ selector, source, depth, candidates: own }) => {
    const declarations = own
      .filter((each) => relevant.has(each))
      .map(({ name, value, important, overridden }) => ({
        name,
        value: shorten(value, MAX_VALUE),
        important,
        overridden,
      }));
    const inheritedFrom = depth > 0 && declarations.length > 0 ? labelOf(lineage[depth] ?? element) : undefined;
    return declarations.length > 0
      ? [{ selector: shorten(selector, MAX_VALUE), source, inheritedFrom, declarations }]
      : [];
  });
  const missing = unreadable.slice(0, 5).map((url) => `the rules of ${url.split("?")[0]}, which scripts may not read`);
  if (rules.length > MAX_RULES) missing.push(`the weakest ${rules.length - MAX_RULES} rules`);
  const winners = [...relevant].filter(({ name, overridden }) => !overridden && !name.startsWith("--"));
  return { styles: computedFor(element, winners, unreadable.length > 0), rules: rules.slice(0, MAX_RULES), missing };
}

/** The browser's own parser drops what is invalid, and expands shorthands. */
function candidatesOf({ cssText, depth }: MatchedRule): Candidate[] {
  const scratch = (document.createElementNS("http://www.w3.org/1999/xhtml", "div") as HTMLElement).style;
  return splitOutside(cssText, ";").flatMap((text) => {
    const name = text.slice(0, text.indexOf(":")).trim();
    const important = /!\s*important$/i.test(text);
    const value = text
      .slice(text.indexOf(":") + 1)
      .replace(/!\s*important$/i, "")
      .trim();
    scratch.cssText = text;
    const longhands = [...scratch].filter((longhand) => depth === 0 || INHERITED.test(longhand));
    return longhands.length > 0 ? [{ name, value, important, depth, longhands }] : [];
  });
}

function markOverridden(strongestFirst: Candidate[]): void {
  const decided = new Set<string>();
  for (const candidate of strongestFirst.toSorted(
    (a, b) => a.depth - b.depth || Number(b.important) - Number(a.important),
  )) {
    candidate.overridden = candidate.longhands.every((longhand) => decided.has(longhand));
    if (candidate.value === "inherit") continue;
    for (const longhand of candidate.longhands) decided.add(longhand);
  }
}

/** Leaves out what ancestors set in vain, and the variables that no winner uses, of which a theme has hundreds. */
function relevantAmong(candidates: Candidate[]): Set<Candidate> {
  const live = candidates.filter(({ depth, overridden }) => depth === 0 || !overridden);
  const relevant = new Set(live.filter(({ name }) => !name.startsWith("--")));
  for (const { value, overridden } of relevant) {
    for (const [variable] of overridden ? [] : value.matchAll(/--[\w-]+/g)) {
      for (const candidate of live) if (candidate.name === variable) relevant.add(candidate);
    }
  }
  return relevant;
}

function computedFor(element: Element, winners: Candidate[], basicsToo: boolean): Record<string, string> {
  const computed = getComputedStyle(element);
  const names = [
    ...winners.flatMap(({ name, longhands }) => (computed.getPropertyValue(name) ? [name] : longhands)),
    ...Object.keys(USUAL_VALUES).filter((name) => !USUAL_VALUES[name]?.includes(computed.getPropertyValue(name))),
    ...(basicsToo ? BASICS : []),
  ];
  return Object.fromEntries(
    names.map((name) => [name, shorten(computed.getPropertyValue(name), MAX_VALUE)]).filter(([, value]) => value),
  );
}
