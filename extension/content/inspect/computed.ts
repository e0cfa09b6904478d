// Lists the computed styles that differ from the initial values of their properties.

import { shorten } from "../../shared/snapshot.ts";
import { dom } from "../snapshot/members.ts";
import { longhandsOf, physical } from "./longhands.ts";

export const MAX_VALUE = 300;

/** Read as the outcome of layout, whatever was asked for. */
const LAID_OUT = /^((min-)?(width|height)|top|right|bottom|left|grid-template-(rows|columns))$/;
/** These follow from the box, the language or another property, unless a rule sets them. */
const DERIVED =
  /^((transform|perspective)-origin|unicode-bidi|text-decoration|-webkit-locale)$|-(start|end)-radius$|-(block|inline)$/;
const SHORTHANDS = [
  ...["margin", "padding", "inset", "gap", "overflow", "outline", "white-space"],
  ...["border", "border-width", "border-style", "border-color", "border-radius"],
];

interface Declared {
  name: string;
  longhands: string[];
}

/** Names the values as `declared` does where it can, and else by a common shorthand. */
export function changedStyles(element: Element, declared: Declared[]): Record<string, string> {
  const computed = getComputedStyle(element);
  const changed = changedLonghands(element, computed, new Set(declared.flatMap(({ longhands }) => longhands)));
  const styles: Record<string, string> = {};
  const show = (name: string, longhands: string[], least: number) => {
    const value = computed.getPropertyValue(name);
    if (!value || longhands.filter((longhand) => changed.has(longhand)).length < least) return;
    styles[name] = shorten(value, MAX_VALUE);
    for (const longhand of longhands) changed.delete(longhand);
  };
  for (const { name, longhands } of declared) show(name, longhands, 1);
  for (const name of SHORTHANDS) show(name, longhandsOf(`${name}: initial`), 2);
  for (const name of changed) show(name, [name], 1);
  return styles;
}

function changedLonghands(element: Element, computed: CSSStyleDeclaration, declared: Set<string>): Set<string> {
  const initial = initialValues();
  // Without defaults to compare with, what the rules set is the nearest answer.
  if (!initial) return declared;
  // Unlike getComputedStyle, this still says `auto` after layout. Firefox lacks it.
  const beforeLayout = dom(element).computedStyleMap?.();
  const differs = (name: string) => {
    const [value, usual] = [computed.getPropertyValue(name), initial.get(name)];
    if (value === usual) return false;
    if (LAID_OUT.test(name) && beforeLayout) return ![usual, "auto"].includes(String(beforeLayout.get(name)));
    const followsColor = name !== "color" && name.endsWith("color") && usual === initial.get("color");
    const derived = LAID_OUT.test(name) || DERIVED.test(name) || (followsColor && value === computed.color);
    return derived ? declared.has(name) : usual !== undefined && physical(name, computed) === name;
  };
  // The browser leaves some properties out of its list.
  return new Set([...[...initial.keys()].filter(differs), ...[...declared].filter((name) => !initial.has(name))]);
}

let known: Map<string, string> | undefined;

/**
 * Only what is in the document has computed styles, and the page could observe an added element. So this resets a
 * pseudo-element that is never drawn, for no longer than it takes to read it.
 */
function initialValues(): Map<string, string> | undefined {
  if (known || !dom(document).head) return known;
  // Firefox lets a content script reach this list only as the page sees it.
  const seen = (document as { wrappedJSObject?: Document }).wrappedJSObject ?? document;
  const adoptedStyleSheets: CSSStyleSheet[] = Reflect.get(Object.getPrototypeOf(seen), "adoptedStyleSheets", seen);
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("head::before { all: initial !important; direction: ltr !important }");
  try {
    adoptedStyleSheets.push(sheet);
  } catch {
    return undefined; // The browser refuses a content script's sheet.
  }
  try {
    const style = getComputedStyle(dom(document).head, "::before");
    const names = [...style].filter((name) => !name.startsWith("--"));
    // In a frame that is not drawn there may be none.
    if (names.length > 0) known = new Map(names.map((name) => [name, style.getPropertyValue(name)]));
    known?.set("content", "normal"); // A pseudo-element reads it as `none`.
  } finally {
    adoptedStyleSheets.pop();
  }
  return known;
}
