// What the extension's pages share. All text goes in as text.
import { type Phrase, say } from "../shared/i18n.ts";

export function element<T extends HTMLElement>(selector: string, root: ParentNode = document): T {
  const found = root.querySelector<T>(selector);
  if (!found) throw new Error(`${location.pathname} has no ${selector}`);
  return found;
}

export function fromTemplate(selector: string): HTMLElement {
  const copy = document.importNode(element<HTMLTemplateElement>(selector).content, true);
  translate(copy);
  return element("*", copy);
}

/** Shows an element with this text, or hides it if there is none. */
export function showText(target: HTMLElement, text: string): void {
  // Writing the same text again would drop the user's selection, and have a live region read out twice.
  if (target.textContent !== text) target.textContent = text;
  target.hidden = text === "";
}

/** A button often makes way for another, on which the second half of a double click would land. */
export function ignoreRepeatedClicks(): void {
  const ignore = (event: MouseEvent) => {
    if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest("button")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  // The press would take the focus.
  for (const type of ["mousedown", "click"] as const) addEventListener(type, ignore, true);
}

export function translatePage(): void {
  document.documentElement.lang = say("language");
  translate(document);
}

/** The browser fills in __MSG_name__ in the manifest and in CSS, but not in HTML. */
function translate(root: ParentNode): void {
  const fill = (text: string) => text.replace(/__MSG_(\w+?)__/g, (_, phrase: Phrase) => say(phrase));
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) node.nodeValue = fill(node.nodeValue ?? "");
  for (const each of root.querySelectorAll("[aria-label]")) each.ariaLabel = fill(each.ariaLabel ?? "");
}
