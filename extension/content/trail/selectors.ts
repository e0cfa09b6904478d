// Selectors that are likely to hold in the next build, and with other data.
import { dom, tagOf } from "../snapshot/members.ts";

const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];
const MAX_VALUE = 100;
/** Words as a person writes them: no digits, and nothing that a hash of letters would have. */
const WRITTEN = /^[A-Za-z]{2,}([-_]{1,2}[A-Za-z]+)*$/;
const HASHED =
  /[b-df-hj-np-tv-xz]{5}|[A-Z]{2}|[A-Z][a-z]?[A-Z]|^(css|sc|jsx|jss|svelte|emotion|astro|radix|ng|mui)-|^[^aeiouy]+$/;
const STATE =
  /active|selected|current|open|show|hover|focus|checked|disabled|hidden|visible|loading|dragg|chosen|^(is|has)-/i;
const UTILITY =
  /^(flex|grid|block|inline|relative|absolute|fixed|sticky|group|peer|truncate|(items|justify|self|text|font|bg|border|rounded|shadow|cursor|overflow|transition|select|pointer|whitespace|d|[whmp][xytblr]?)(-.*)?)$|^(flex|inline)-/;

function isWritten(name: string): boolean {
  return WRITTEN.test(name) && !HASHED.test(name);
}

export function quote(value: string): string {
  return `"${value.replace(/["\\]/g, "\\$&").replace(/[\n\r\f]/g, (end) => `\\${end.charCodeAt(0).toString(16)} `)}"`;
}

export function tagSelector(element: Element): string {
  return CSS.escape(tagOf(element));
}

export function byAttribute(element: Element, name: string, isLasting = (_: string) => true): string[] {
  const value = dom(element).getAttribute(name);
  return value && value.length <= MAX_VALUE && isLasting(value) ? [`[${name}=${quote(value)}]`] : [];
}

export function byTestId(element: Element): string[] {
  return TEST_IDS.flatMap((name) => byAttribute(element, name)).slice(0, 1);
}

export function byId(element: Element): string[] {
  const id = dom(element).getAttribute("id") ?? "";
  return isWritten(id) ? [`#${id}`] : [];
}

export function byFieldName(element: Element): string[] {
  const isLasting = (name: string) => name.split(/[.[\]]+/).every((part) => part.length < 2 || isWritten(part));
  return byAttribute(element, "name", isLasting).map((name) => tagSelector(element) + name);
}

export function byClass(element: Element): string[] {
  const names = [...dom(element).classList].filter(
    (name) => isWritten(name) && !STATE.test(name) && !UTILITY.test(name),
  );
  return names.slice(0, 2).map((name) => `${tagSelector(element)}.${name}`);
}
