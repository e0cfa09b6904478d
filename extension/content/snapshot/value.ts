// What a field holds. Every reader of a value comes through here, so that none can leak a password.
import { isEditor } from "./role.ts";
import { IGNORE_ATTRIBUTE } from "./tree.ts";

const VALUELESS = new Set(["button", "checkbox", "image", "radio", "reset", "submit"]);
const passwords = new WeakSet<Element>();

/** Once a password, always a password: a "show password" button makes it a text field. */
export function isPassword(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  const masked = !["", "none"].includes(getComputedStyle(element).getPropertyValue("-webkit-text-security"));
  if (masked || element.type === "password" || /-password/i.test(element.getAttribute("autocomplete") ?? "")) {
    passwords.add(element);
  }
  return passwords.has(element);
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
