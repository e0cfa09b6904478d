// Pairs frames with the elements that hold them. Chromium has no API for it, and the page must not notice.

import type { Rect } from "../../shared/rect.ts";
import type { FrameKey, Numbered } from "../../shared/snapshot.ts";
import { dom, matches } from "./members.ts";
import { refOf, withRefs } from "./refs.ts";
import { allElements } from "./tree.ts";

const KNOCK_MS = 1000;
const HOLDERS = "iframe, frame, object";

const expected = new Map<string, PromiseWithResolvers<MessageEventSource | null>>();

/** A window can compare itself with its parent's frames across origins. Those in shadow roots are not listed. */
export function framePath(view: Window = window): number[] {
  const { parent } = view;
  if (parent === view) return [];
  let index = parent.length - 1;
  while (index >= 0 && parent[index] !== view) index--;
  return [...framePath(parent), index];
}

/** A frame without an index shows itself by a message, which its parent takes away before the page gets it. */
export function knock(token: string): void {
  parent.postMessage(token, "*");
}

/** Called before the page's scripts run, so that this listener is the first. */
export function listenForKnocks(): void {
  addEventListener("message", takeKnock, true);
}

function takeKnock(event: MessageEvent): void {
  const waiter = expected.size > 0 && typeof event.data === "string" ? expected.get(event.data) : undefined;
  if (!waiter) return;
  event.stopImmediatePropagation();
  waiter.resolve(event.source);
}

export function expectKnock(token: string): void {
  listenForKnocks(); // document.open() removes listeners.
  expected.set(token, Promise.withResolvers());
}

export async function frameOwner(key: FrameKey): Promise<Numbered<number | null>> {
  const owner = typeof key === "object" ? ownerById(key.frameId) : await ownerByWindow(key);
  return owner ? withRefs([owner], () => refOf(owner)) : { value: null };
}

/** Firefox has an API for it, and a knock goes unheard there. */
function ownerById(frameId: number): Element | undefined {
  const { getFrameId } = chrome.runtime as unknown as { getFrameId(element: Element): number };
  const holds = (element: Element) => matches(element, HOLDERS) && getFrameId(element) === frameId;
  return [...dom(document).querySelectorAll(HOLDERS)].find(holds) ?? allElements().find(holds);
}

async function ownerByWindow(key: number | string): Promise<Element | undefined> {
  const child = typeof key === "number" ? window[key] : await knocker(key);
  const candidates = typeof key === "number" ? dom(document).querySelectorAll(HOLDERS) : allElements();
  return child ? [...candidates].find((element) => (element as HTMLIFrameElement).contentWindow === child) : undefined;
}

async function knocker(token: string): Promise<MessageEventSource | null | undefined> {
  const waiter = expected.get(token);
  const timer = setTimeout(() => waiter?.resolve(null), KNOCK_MS);
  const source = await waiter?.promise;
  clearTimeout(timer);
  if (source) expected.delete(token); // Otherwise the message may yet come, and still has to be taken away.
  return source;
}

/** Allows for the element's border, padding and scale, but not for rotation. */
export function outOfFrame(holder: Element, box: Rect): Rect {
  const owner = holder as HTMLElement;
  const outer = owner.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  const scaleX = outer.width / owner.offsetWidth || 1;
  const scaleY = outer.height / owner.offsetHeight || 1;
  return {
    x: outer.x + (owner.clientLeft + Number.parseFloat(paddingLeft || "0") + box.x) * scaleX,
    y: outer.y + (owner.clientTop + Number.parseFloat(paddingTop || "0") + box.y) * scaleY,
    width: box.width * scaleX,
    height: box.height * scaleY,
  };
}
