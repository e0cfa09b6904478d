// The hook's end of the channel to the content script.
import {
  FROM_PAGE_EVENT,
  type FromPage,
  LAST_WORDS_EVENT,
  OFFER_EVENT,
  READY_EVENT,
  TO_PAGE_EVENT,
  type ToFrame,
} from "../shared/messages.ts";
import { apply, findProperty, isArray, keys, parse, stringify, toWellFormed } from "./natives.ts";

const { addEventListener, dispatchEvent } = EventTarget.prototype;
const NativeCustomEvent = CustomEvent;
const NativeObserver = MutationObserver;

/** Returns a reader of an event's field that the page cannot tamper with afterwards. */
export function eventField<E extends object, K extends keyof E>(prototype: E, key: K): (event: Event) => E[K] {
  const getter = findProperty(prototype, key)?.get;
  return (event) => (getter ? apply(getter, event, []) : (event as E)[key]);
}

const detailOf = eventField(CustomEvent.prototype, "detail");
const relatedTargetOf = eventField(MouseEvent.prototype, "relatedTarget");

const windowListeners: { type: string; listener: (event: Event) => void }[] = [];
let wire: EventTarget | null = null;

/** Listens on the window, ahead of the page's listeners. */
export function onWindow(type: string, listener: (event: Event) => void): void {
  windowListeners[windowListeners.length] = { type, listener };
  apply(addEventListener, window, [type, listener, true]);
}

/** Adds the listeners again, since document.open() removes them. Those still there stay as they are. */
export function restoreListeners(): void {
  for (let i = 0; i < windowListeners.length; i++) {
    apply(addEventListener, window, [windowListeners[i]?.type, windowListeners[i]?.listener, true]);
  }
}

export function openChannel(attached: () => void, receive: (message: ToFrame) => void): void {
  const listener = (event: Event) => receive(parse(detailOf(event)));
  onWindow(OFFER_EVENT, (event) => {
    wire = relatedTargetOf(event);
    apply(addEventListener, wire, [TO_PAGE_EVENT, listener]);
    attached();
  });
  new NativeObserver(restoreListeners).observe(document, { childList: true });
  apply(dispatchEvent, window, [new NativeCustomEvent(READY_EVENT)]);
}

/** Listens for an event that the content script dispatches on the wire, for what JSON cannot carry. */
export function onWire(type: string, listener: (event: Event, wire: EventTarget) => void): void {
  let offered: EventTarget | null = null;
  onWindow(OFFER_EVENT, (offer) => {
    const node = relatedTargetOf(offer);
    if (node && node !== offered) apply(addEventListener, node, [type, (event: Event) => listener(event, node)]);
    offered = node;
  });
}

export function closeChannel(): void {
  wire = null;
}

export function isOpen(): boolean {
  return wire !== null;
}

/** Reports whether the content script passed the message on, which it shows by cancelling the event. */
export function send(message: FromPage, leaving = false): boolean {
  if (!wire) return false;
  // The background repairs the text of these itself.
  const bulky = message.type === "entries" || message.type === "requests" || message.type === "messages";
  const init = {
    __proto__: null,
    detail: bulky && !hasToJson() ? stringify(message) : toJson(message),
    cancelable: true,
  };
  return !apply(dispatchEvent, wire, [new NativeCustomEvent(leaving ? LAST_WORDS_EVENT : FROM_PAGE_EVENT, init)]);
}

/** Tells the content script something that is not for the background. */
export function tellContent(type: string, news: object): void {
  const init = { __proto__: null, detail: toJson(news) };
  if (wire) apply(dispatchEvent, wire, [new NativeCustomEvent(type, init)]);
}

function hasToJson(): boolean {
  return "toJSON" in [];
}

/** JSON.stringify is faster, but would call a toJSON that the page has put on Object.prototype or Array.prototype. */
function toJson(value: unknown): string {
  if (typeof value === "string") return stringify(toWellFormed(value));
  if (typeof value !== "object" || value === null) return stringify(value) ?? "null";
  let text = "";
  if (isArray(value)) {
    for (let i = 0; i < value.length; i++) text += (i > 0 ? "," : "") + toJson(value[i]);
    return `[${text}]`;
  }
  const names = keys(value);
  for (let i = 0; i < names.length; i++) {
    text += `${i > 0 ? "," : ""}${stringify(names[i])}:${toJson((value as Record<string, unknown>)[names[i] ?? ""])}`;
  }
  return `{${text}}`;
}
