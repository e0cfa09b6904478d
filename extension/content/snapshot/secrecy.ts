// Which fields hold a secret. Once a password, always a password: a "show password" button makes it a text field.

import { WAS_PASSWORD_EVENT } from "../../shared/snapshot.ts";
import { dom } from "./members.ts";
import { isEditor } from "./role.ts";
import { styleOf } from "./style.ts";
import { shadowRootOf } from "./tree.ts";

const PASSWORD_NAME = /(passw(or)?d|pwd|passcode|passphrase)([-_]?confirm(ation)?|\d)?]?$/i;
/** Matches a name whose words are set off by dashes. */
const SECRET_NAME =
  /(^|-)(cv[vc]|csc|t?otp|pin|secret|token|api-?key|(cc|card)-?(number|num|no)|(security|verification|otp|mfa)-?code)-?\d?-?$/i;
const SECRET_AUTOCOMPLETE = /cc-(number|csc)|one-time-code/i;
const TYPED = new Set(["text", "tel", "number"]);
const MAX_REMEMBERED = 20;
const MAX_BOXES = 12;
const MAX_BOX_DEPTH = 5;

type Field = HTMLInputElement | HTMLTextAreaElement;

const passwords = new WeakSet<Element>();
/** The password fields that were last in use. Some pages reveal one by putting another element in its place. */
let remembered: { field: WeakRef<Field>; name: string; id: string; value: string }[] = [];

/** Whether a style draws text as dots. */
export function isDotted(style: CSSStyleDeclaration): boolean {
  // getPropertyValue takes twice as long.
  const { webkitTextSecurity: security = "" } = style as { webkitTextSecurity?: string };
  return security !== "none" && security !== "";
}

export function isPassword(element: Element): boolean {
  if (passwords.has(element)) return true;
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement || isEditor(element);
  if (!isField || !(isDotted(styleOf(element)) || showsPassword(element))) return false;
  passwords.add(element);
  return true;
}

/** Whether a field holds a password, a payment card's number or code, a one-time code or a key. */
export function isSecret(element: Element): boolean {
  if (isPassword(element)) return true;
  if (!(element instanceof HTMLInputElement) || !TYPED.has(element.type)) return false;
  return isNamedSecret(element) || isBoxOfCode(element);
}

/** What the secret fields hold, and what the latest password fields held before they were emptied or removed. */
export function secretValues(): string[] {
  const values = remembered.map(({ value }) => value);
  const collect = (root: Document | ShadowRoot) => {
    for (const element of dom(root).querySelectorAll("*")) {
      const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
      if (isField && element.value && isSecret(element)) values.push(element.value);
      const inner = shadowRootOf(element);
      if (inner) collect(inner);
    }
  };
  collect(document);
  return [...new Set(values)].filter(Boolean);
}

/** A code may have a box for each character, of which only one says what it is. */
function isBoxOfCode(field: HTMLInputElement): boolean {
  const isBox = (input: HTMLInputElement) => input.maxLength === 1 || input.value.length === 1;
  if (!isBox(field)) return false;
  let group = dom(field).parentElement;
  for (let depth = 0; group && depth < MAX_BOX_DEPTH; depth++, group = dom(group).parentElement) {
    const inputs = dom(group).getElementsByTagName("input");
    if (inputs.item(MAX_BOXES)) return false;
    if ([...inputs].some((input) => isBox(input) && isNamedSecret(input))) return true;
  }
  return false;
}

/** What is around a code's field, where that field is invisible and its characters are drawn as text, one to a box. */
export function codeDisplays(): Set<Element> {
  const displays = new Set<Element>();
  const characters = (text: string | null) => text?.replace(/[^\p{L}\p{N}]/gu, "");
  for (const field of dom(document).querySelectorAll<HTMLInputElement>("input[autocomplete=one-time-code i]")) {
    const code = characters(field.value);
    let group = dom(field).parentElement;
    for (let depth = 0; code && group && depth < MAX_BOX_DEPTH; depth++, group = dom(group).parentElement) {
      if (characters(dom(group).textContent) === code) displays.add(group);
    }
  }
  return displays;
}

function isNamedSecret(element: HTMLInputElement): boolean {
  const dashed = (name: string) => name.replace(/(?<=[a-z])(?=[A-Z])|[\W_]+/g, "-");
  return (
    SECRET_AUTOCOMPLETE.test(dom(element).getAttribute("autocomplete") ?? "") ||
    [element.name, element.id].some((name) => name && SECRET_NAME.test(dashed(name)))
  );
}

function showsPassword(element: Element): boolean {
  if (element instanceof HTMLTextAreaElement) return standsIn(element);
  if (!(element instanceof HTMLInputElement)) return false;
  const { type, name, id } = element;
  if (type === "password") remember(element);
  if (type === "password" || /-password/i.test(dom(element).getAttribute("autocomplete") ?? "")) return true;
  if (!TYPED.has(type)) return false;
  // The name tells of one that was shown before Tabwire came to the page.
  if (PASSWORD_NAME.test(name) || PASSWORD_NAME.test(id) || standsIn(element)) return true;
  return !dom(element).dispatchEvent(new Event(WAS_PASSWORD_EVENT, { cancelable: true }));
}

/** Whether a field has the name or the value of a password field that is gone or hidden. */
function standsIn({ name, id, value }: Field): boolean {
  return remembered.some((was) => {
    const matches = (name && name === was.name) || (id && id === was.id) || (value && value === was.value);
    return matches && !was.field.deref()?.checkVisibility();
  });
}

function remember(field: Field): void {
  passwords.add(field);
  const { name, id, value } = field;
  const others = remembered.filter((each) => each.field.deref() !== field);
  remembered = [...others.slice(1 - MAX_REMEMBERED), { field: new WeakRef(field), name, id, value }];
}

/** Looks at the fields before the page handles a press or an edit, which may reveal or change one. */
export function watchPasswords(): void {
  for (const type of ["pointerdown", "click", "beforeinput", "input"]) {
    addEventListener(type, noteFields, { capture: true, passive: true });
  }
}

/** An event passes each root on its way down, and only a listener there sees what lies within a closed one. */
function noteFields(event: Event): void {
  const target = event.target;
  if (!(target instanceof Element)) return;
  const root = event.currentTarget instanceof ShadowRoot ? event.currentTarget : document;
  const isEdit = event.type.endsWith("input");
  const fields = isEdit ? [target] : dom(root).querySelectorAll("input[type=password i]");
  for (const field of fields) {
    const isField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
    if (isField && (field.type === "password" || standsIn(field))) remember(field);
  }
  shadowRootOf(target)?.addEventListener(event.type, noteFields, { capture: true, passive: true, once: true });
}
