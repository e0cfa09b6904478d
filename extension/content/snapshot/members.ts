// A form's fields hide its members of the same name, as <input name=matches> does, and a named image or form hides
// the document's. Whatever may be a form or the document is read through these.

const UNHIDDEN: ProxyHandler<object> = {
  get(node, key) {
    const member: unknown = Reflect.get(Object.getPrototypeOf(node), key, node);
    return typeof member === "function" ? member.bind(node) : member;
  },
};

const isAbove = Object.prototype.isPrototypeOf;
const [FORM, DOCUMENT] = [HTMLFormElement.prototype, Document.prototype];

/** Gives a node's true members, as in `dom(element).children`. The result may be a stand-in, so don't keep or pass it. */
export function dom<T extends EventTarget | null | undefined>(node: T): T {
  // Asked many times of each element, and instanceof takes three times as long.
  const mayHide = node && (isAbove.call(FORM, node) || isAbove.call(DOCUMENT, node));
  return mayHide ? (new Proxy(node, UNHIDDEN) as T) : node;
}

// These are quicker, for what is asked of every node of a page.
function getter<T extends Node, K extends keyof T>(prototype: T, key: K): (node: T) => T[K] {
  const get = Object.getOwnPropertyDescriptor(prototype, key)?.get as (this: T) => T[K];
  return (node) => get.call(node);
}

export const parentNodeOf = getter(Node.prototype, "parentNode");
export const firstChildOf = getter(Node.prototype, "firstChild");
export const nextSiblingOf = getter(Node.prototype, "nextSibling");
export const childNodesOf = getter(Node.prototype, "childNodes");
export const textContentOf = getter(Node.prototype, "textContent");
export const elementCountOf = getter(Element.prototype, "childElementCount");
export const attributesOf = getter(Element.prototype, "attributes");
export const tagOf = getter(Element.prototype, "localName");

export function matches(element: Element | null | undefined, selector: string): boolean {
  return element ? Element.prototype.matches.call(element, selector) : false;
}
