// What the background's waits ask of a document. Nothing here uses a timer, since a hidden tab throttles those.
import type { AskedDownload } from "../../shared/act.ts";
import { isCollapsed } from "../snapshot/clipping.ts";
import { childNodesOf, dom } from "../snapshot/members.ts";
import { allRoots, closest, IGNORE_ATTRIBUTE, isOffLimits } from "../snapshot/tree.ts";
import { squeezed } from "./elements.ts";

/** A framework renders in a task of its own, and may run its effects in the one after. */
const YIELDED_TASKS = 3;

const MAX_DOWNLOADS = 20;
/** A data: URL may be megabytes long. */
const MAX_URL = 4000;

let leaving = false;
let downloads: AskedDownload[] = [];

/** The page knows of a navigation before the background does. */
export function followNavigation(): void {
  (globalThis as { navigation?: EventTarget }).navigation?.addEventListener("navigate", noteNavigation);
}

function noteNavigation(event: Event): void {
  const { destination, downloadRequest: filename } = event as Event & {
    destination: { sameDocument: boolean; url: string };
    downloadRequest: string | null;
  };
  if (typeof filename !== "string") leaving ||= !destination.sameDocument;
  else if (event.isTrusted) {
    const download = { filename, url: destination.url.slice(0, MAX_URL), time: Date.now() };
    downloads = [...downloads.slice(1 - MAX_DOWNLOADS), download];
  }
}

export async function yieldTasks(): Promise<{ hidden: boolean }> {
  const { port1, port2 } = new MessageChannel();
  for (let i = 0; i < YIELDED_TASKS; i++) {
    await new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
  }
  port1.close();
  return { hidden: dom(document).hidden };
}

export async function takeAsked(): Promise<{ hidden: boolean; leaving: boolean; downloads: AskedDownload[] }> {
  const asked = { ...(await yieldTasks()), leaving, downloads };
  leaving = false;
  downloads = [];
  return asked;
}

export function nextPaint(): Promise<null> {
  return new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(() => resolve(null))));
}

export function showsText(text: string): boolean {
  const wanted = squeezed(text).toLowerCase();
  return allRoots().some((root) => {
    if (root instanceof ShadowRoot && (!isRendered(root.host) || closest(root.host, isOffLimits))) return false;
    const nodes = root instanceof Document ? [dom(root).body] : [...dom(root).childNodes];
    return holdsText(nodes, wanted) && isInSight(nodes, wanted, root instanceof ShadowRoot ? root.host : null);
  });
}

function holdsText(nodes: (Node | null)[], wanted: string): boolean {
  return squeezed(nodes.map(renderedText).join("")).toLowerCase().includes(wanted);
}

/** innerText includes what is collapsed, and every option of a select. This follows the text down to where it is. */
function isInSight(nodes: (Node | null)[], wanted: string, parent: Element | null): boolean {
  if (isDropdown(parent)) return squeezed(choiceOf(parent)).toLowerCase().includes(wanted) && !isCollapsed(parent);
  const holders = nodes.filter((node) => holdsText([node], wanted));
  const isOpen = () => !parent || !isCollapsed(parent);
  if (holders.length === 0) return isOpen();
  return holders.some((node) =>
    node instanceof Element ? isInSight([...childNodesOf(node)], wanted, node) : isOpen(),
  );
}

function isDropdown(element: Element | null): element is HTMLSelectElement {
  return element instanceof HTMLSelectElement && !element.multiple && element.size <= 1;
}

function choiceOf(dropdown: HTMLSelectElement): string {
  return dropdown.checkVisibility({ visibilityProperty: true }) ? (dropdown.selectedOptions[0]?.label ?? "") : "";
}

/** Firefox leaves dropdowns out of innerText. */
function textWithChoices(element: HTMLElement): string {
  const choices = [element, ...dom(element).querySelectorAll("select")].filter(isDropdown).map(choiceOf);
  // biome-ignore lint/performance/useDomNodeTextContent: textContent includes what is hidden
  return [dom(element).innerText, ...choices].join(" ");
}

function isRendered(element: Element): boolean {
  return dom(element).checkVisibility() || getComputedStyle(element).display === "contents";
}

/** The innerText of an element that is not rendered is its source. */
function renderedText(node: Node | null): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof HTMLElement) || isOffLimits(node) || !isRendered(node)) return "";
  const inParts = dom(node).querySelector(`[${IGNORE_ATTRIBUTE}]`);
  const own = inParts ? [...childNodesOf(node)].map(renderedText).join("") : textWithChoices(node);
  return getComputedStyle(node).display === "inline" ? own : ` ${own} `;
}
