// What a field holds. Every reader of a value comes through here, so that none can leak a password.
import { isEditor } from "./role.ts";
import { styleOf } from "./style.ts";
import { IGNORE_ATTRIBUTE } from "./tree.ts";

const VALUELESS = new Set(["button", "checkbox", "image", "radio", "reset", "submit"]);
const PASSWORD_NAME = /(passw(or)?d|pwd|passcode|passphrase)([-_]?confirm(ation)?|\d)?]?$/i;
const passwords = new WeakSet<Element>();

/** Whether a style draws text as dots. */
export function isDotted(style: CSSStyleDeclaration): boolean {
  const security = style.getPropertyValue("-webkit-text-security");
  return security !== "none" && security !== "";
}

export function dotted(text: string): string {
  return text.trim() ? "•••" : text;
}

/** Once a password, always a password: a "show password" button makes it a text field. */
export function isPassword(element: Element): boolean {
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement || isEditor(element);
  if (isField && (isDotted(styleOf(element)) || declaresPassword(element))) passwords.add(element);
  return passwords.has(element);
}

/** The name tells of one that was shown before Tabwire first saw it. */
function declaresPassword(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  const { type, name, id } = element;
  if (type === "password" || /-password/i.test(element.getAttribute("autocomplete") ?? "")) return true;
  return type === "text" && (PASSWORD_NAME.test(name) || PASSWORD_NAME.test(id));
}

/** Undefined for a password, and for an element that holds no value. */
export function fieldValue(element: Element): string | undefined {
  if (isPassword(element)) return undefined;
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(", ");
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLInputElement) {
    if (element.files) return [...element.files].map(({ name }) => name).join(", ");
    return VALUELESS.has(element.type) ? undefined : element.value;
  }
  if (isEditor(element) && !element.querySelector(`[${IGNORE_ATTRIBUTE}]`)) {
    // biome-ignore lint/performance/useDomNodeTextContent: the line breaks are part of the value
    return element.innerText.trimEnd();
  }
  const declared = element.getAttribute("aria-valuetext") || element.getAttribute("aria-valuenow");
  if (declared) return declared;
  const isGauge = element instanceof HTMLProgressElement || element instanceof HTMLMeterElement;
  return isGauge && element.hasAttribute("value") ? `${element.value} of ${element.max}` : undefined;
}
