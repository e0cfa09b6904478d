// Finds the elements on which a style sheet's :hover shows or hides another, as it does a menu.
import { rulesIn } from "./generated.ts";
import { dom, matches } from "./members.ts";

/** The compound selector that :hover belongs to. It may have one level of parentheses, and escapes. */
const TRIGGER = /((?:\\.|\([^()]*\)|[^\s>+~,()\\])+?)(?::hover|:not\(:hover\))(?![\w-])/;
const HOVER = /(?<!\\)(:not\(:hover\)|:hover)(?![\w-])/g;

interface Reveal {
  trigger: string;
  subject: string;
}

/** Sheets are large and seldom change. */
const known = new WeakMap<CSSStyleSheet, { length: number; reveals: Reveal[] }>();

export function hoverTriggers(): Element[] {
  return allReveals().flatMap((reveal) =>
    triggersOf(reveal, () => [...dom(document).querySelectorAll(reveal.subject)]),
  );
}

/** Those that an element is shown by, outermost first. */
export function hoverTriggersOf(element: Element): Element[] {
  const around = (subject: string) => ancestorsOf(element).filter((each) => matches(each, subject));
  const triggers = allReveals().flatMap((reveal) => triggersOf(reveal, () => around(reveal.subject)));
  const follows = (a: Element, b: Element) => dom(b).compareDocumentPosition(a) & Node.DOCUMENT_POSITION_FOLLOWING;
  return [...new Set(triggers)].sort((a, b) => (follows(a, b) ? 1 : -1));
}

function ancestorsOf(element: Element | null): Element[] {
  return element ? [element, ...ancestorsOf(dom(element).parentElement)] : [];
}

function allReveals(): Reveal[] {
  return [...dom(document).styleSheets, ...dom(document).adoptedStyleSheets].flatMap(revealsOf);
}

function revealsOf(sheet: CSSStyleSheet): Reveal[] {
  try {
    const { length } = sheet.cssRules;
    if (known.get(sheet)?.length !== length)
      known.set(sheet, { length, reveals: [...rulesIn(sheet)].flatMap(revealIn) });
  } catch {
    // It is from another origin.
  }
  return known.get(sheet)?.reveals ?? [];
}

function revealIn(rule: CSSRule): Reveal[] {
  const { style } = rule as Partial<CSSStyleRule>;
  if (!style?.display && !style?.visibility) return [];
  const selector = selectorOf(rule);
  if (!selector.includes(":hover")) return [];
  const subject = selector.replace(HOVER, ":is(*)");
  return [...selector.matchAll(new RegExp(TRIGGER, "g"))].map(([, trigger = ""]) => ({ trigger, subject }));
}

/** With those of the rules that it is nested in. */
function selectorOf(rule: CSSRule | null): string {
  if (!rule) return "";
  const outer = selectorOf(rule.parentRule);
  if (!(rule instanceof CSSStyleRule)) return outer;
  return outer
    ? rule.selectorText.replaceAll("&", () => (outer.includes(",") ? `:is(${outer})` : outer))
    : rule.selectorText;
}

function triggersOf({ trigger }: Reveal, subjects: () => Element[]): Element[] {
  try {
    return subjects().flatMap((shown) => {
      const { previousElementSibling: before, parentElement: parent } = dom(shown);
      return (matches(before, trigger) ? before : dom(parent)?.closest(trigger)) ?? [];
    });
  } catch {
    return []; // A selector that only a sheet can hold.
  }
}
