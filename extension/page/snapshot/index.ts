// Shows the content script which elements have handlers, since those exist in the main world alone.
import { FIND_HANDLERS_EVENT } from "../../shared/snapshot.ts";
import { eventField, onWire } from "../channel.ts";
import { append, apply, dictionary, NativeProxy, replace } from "../natives.ts";
import { WeakTable } from "../weak.ts";
import { getter } from "../wrappers.ts";
import { hasListener, trackListeners } from "./listeners.ts";
import { frameworkRole } from "./props.ts";
import { watchForReveals } from "./revealed.ts";

const firstOfRoot = getter(DocumentFragment.prototype, "firstElementChild");
const firstOf = getter(Element.prototype, "firstElementChild");
const nextOf = getter(Element.prototype, "nextElementSibling");
const tagOf = getter(Element.prototype, "localName");
const namespaceOf = getter(Element.prototype, "namespaceURI");
const openRootOf = getter(Element.prototype, "shadowRoot");
const rootElementOf = getter(Document.prototype, "documentElement");
const detailOf = eventField(CustomEvent.prototype, "detail");
const { dispatchEvent } = EventTarget.prototype;
const { hasAttribute, hasAttributes } = Element.prototype;
const NativeEvent = Event;

const HANDLER_PROPERTIES = ["onclick", "ondblclick", "onmousedown", "onpointerdown"] as const;
const handlerGetters = (prototype: GlobalEventHandlers) => HANDLER_PROPERTIES.map((name) => getter(prototype, name));
const HANDLERS_BY_NAMESPACE = dictionary<((element: Element) => unknown)[]>();
HANDLERS_BY_NAMESPACE["http://www.w3.org/1999/xhtml"] = handlerGetters(HTMLElement.prototype);
HANDLERS_BY_NAMESPACE["http://www.w3.org/2000/svg"] = handlerGetters(SVGElement.prototype);

/** Controls with or without a handler. */
const OBVIOUS = dictionary<true>();
for (const tag of ["button", "input", "select", "textarea"]) OBVIOUS[tag] = true;

const shadowRoots = new WeakTable<ShadowRoot>();

export function installSnapshot(): void {
  trackListeners();
  trackShadowRoots();
  watchForReveals(document);
  onWire(FIND_HANDLERS_EVENT, (request) => {
    const found: Element[] = [];
    collect(rootElementOf(document), found);
    const init = { __proto__: null, composed: true };
    for (let i = 0; i < found.length; i++) apply(dispatchEvent, found[i], [new NativeEvent(detailOf(request), init)]);
  });
}

/** The main world has no other way into a closed root. */
function trackShadowRoots(): void {
  const traps = {
    __proto__: null,
    apply(original: () => ShadowRoot, host: Element, args: unknown[]) {
      const root: ShadowRoot = apply(original, host, args);
      shadowRoots.set(host, root);
      watchForReveals(root);
      return root;
    },
  };
  replace(Element.prototype, "attachShadow", new NativeProxy(Element.prototype.attachShadow, traps));
}

function collect(first: Element | null, found: Element[]): void {
  for (let element = first; element; element = nextOf(element)) {
    if (OBVIOUS[tagOf(element)]) continue;
    if (isHandled(element)) append(found, element);
    const root = openRootOf(element) ?? shadowRoots.get(element);
    if (root) collect(firstOfRoot(root), found);
    collect(firstOf(element), found);
  }
}

function isHandled(element: Element): boolean {
  const role = frameworkRole(element);
  if (role === "root") return false;
  if (role === "handler" || hasListener(element)) return true;
  // React leaves an empty onclick behind when the prop goes.
  if (role === "plain") return false;
  const getters = HANDLERS_BY_NAMESPACE[namespaceOf(element) ?? ""] ?? [];
  const attributed = apply(hasAttributes, element, []);
  for (let i = 0; i < getters.length; i++) {
    // The attribute comes first: reading its property would compile it, and report a syntax error to the page.
    if ((attributed && apply(hasAttribute, element, [HANDLER_PROPERTIES[i]])) || getters[i]?.(element)) return true;
  }
  return false;
}
