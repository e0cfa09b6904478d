// A form's fields hide its members of the same name, as <input name=matches> does. These get past them.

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
