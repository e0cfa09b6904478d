// What a field holds. Every reader of a value comes through here, so that none can leak a secret.
import { editorText } from "./editors.ts";
import { dom } from "./members.ts";
import { richText } from "./richtext.ts";
import { isEditor } from "./role.ts";
import { isSecret } from "./secrecy.ts";

const VALUELESS = new Set(["button", "checkbox", "image", "radio", "reset", "submit"]);

export function dotted(text: string): string {
  return text.trim() ? "•••" : text;
}

/** Undefined for a secret, and for an element that holds no value. */
export function fieldValue(element: Element): string | undefined {
  if (isSecret(element)) return undefined;
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(", ");
  const code = element instanceof HTMLInputElement ? undefined : editorText(element);
  if (code) return code.text;
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLInputElement) {
    if (element.files) return [...element.files].map(({ name }) => name).join(", ");
    return VALUELESS.has(element.type) ? undefined : element.value;
  }
  if (isEditor(element)) return richText(element);
  const declared = dom(element).getAttribute("aria-valuetext") || dom(element).getAttribute("aria-valuenow");
  if (declared) return declared;
  const isGauge = element instanceof HTMLProgressElement || element instanceof HTMLMeterElement;
  return isGauge && dom(element).hasAttribute("value") ? `${element.value} of ${element.max}` : undefined;
}
