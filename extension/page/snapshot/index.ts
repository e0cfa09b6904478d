// Shows the content script which elements have handlers, since those exist in the main world alone.
import { FIND_HANDLERS_EVENT, type Reaction } from "../../shared/snapshot.ts";
import { eventField, onWire } from "../channel.ts";
import { append, apply, dictionary, NativeProxy, replace } from "../natives.ts";
import { WeakTable } from "../weak.ts";
import { getter } from "../wrappers.ts";
import { listensFor, trackListeners } from "./listeners.ts";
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
const NativeEvent = CustomEvent;

const PRESS_PROPERTIES = ["onclick", "ondblclick", "onmousedown", "onpointerdown"] as const;
const HANDLER_PROPERTIES = [...PRESS_PROPERTIES, "onmouseenter", "onmouseover"] as const;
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
    const found = handledElements();
    for (let i = 0; i < found.length; i++) {
      const { element, reaction } = found[i] as Found;
      const init = { __proto__: null, composed: true, detail: reaction };
      apply(dispatchEvent, element, [new NativeEvent(detailOf(request), init)]);
    }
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

interface Found {
  element: Element;
  reaction: Reaction;
}

/** Without recursion, since a page can be nested deeper than the call stack. */
function handledElements(): Found[] {
  const found: Found[] = [];
  const firsts: (Element | null)[] = [rootElementOf(document)];
  for (let i = 0; i < firsts.length; i++) {
    for (let element = firsts[i]; element; element = nextOf(element)) {
      if (OBVIOUS[tagOf(element)]) continue;
      const reaction = reactionOf(element);
      if (reaction) append(found, { element, reaction });
      const root = openRootOf(element) ?? shadowRoots.get(element);
      if (root) append(firsts, firstOfRoot(root));
      const first = firstOf(element);
      if (first) append(firsts, first);
    }
  }
  return found;
}

function reactionOf(element: Element): Reaction | undefined {
  const role = frameworkRole(element);
  if (role === "root") return undefined;
  const listened = listensFor(element);
  if (role === "pressed" || listened === "pressed") return "pressed";
  // React leaves an empty onclick behind when the prop goes.
  if (role) return role === "hovered" ? role : listened;
  const getters = HANDLERS_BY_NAMESPACE[namespaceOf(element) ?? ""] ?? [];
  const attributed = apply(hasAttributes, element, []);
  for (let i = 0; i < getters.length; i++) {
    // The attribute comes first: reading its property would compile it, and report a syntax error to the page.
    if ((attributed && apply(hasAttribute, element, [HANDLER_PROPERTIES[i]])) || getters[i]?.(element))
      return i < PRESS_PROPERTIES.length ? "pressed" : "hovered";
  }
  return listened;
}
