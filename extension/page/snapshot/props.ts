// Finds the handlers that frameworks keep on an element in place of a listener.
import { apply, findProperty, indexOf, isObject, ownKeys, peek } from "../natives.ts";

const PROPS = [
  "onClick",
  "onDoubleClick",
  "onDblclick",
  "onContextMenu",
  "onMouseDown",
  "onMousedown",
  "onMouseUp",
  "onPointerDown",
  "onPointerdown",
  "onDrop",
];

const descriptionOf = findProperty(Symbol.prototype, "description")?.get as () => string | undefined;

/** `root` is an element that a framework renders into: its listeners serve all that is below it. */
export function frameworkRole(element: object): "root" | "handler" | "plain" | undefined {
  const own = ownKeys(element);
  let found: "handler" | "plain" | undefined;
  for (let i = 0; i < own.length; i++) {
    const key = own[i] as string | symbol;
    const name = typeof key === "string" ? key : (apply(descriptionOf, key, []) ?? "");
    if (starts(name, "__reactContainer$") || starts(name, "_reactListening") || name === "_reactRootContainer")
      return "root";
    // React's props, then Vue's table of listeners, then the delegated handlers of Svelte and Solid.
    if (starts(name, "__reactProps$") || starts(name, "__reactEventHandlers$") || name === "_vei") {
      found = hasHandler(peek(element, key)) ? "handler" : (found ?? "plain");
    } else if ((name === "__click" || name === "$$click") && peek(element, key)) found = "handler";
  }
  return found;
}

function starts(name: string, prefix: string): boolean {
  return indexOf(name, prefix) === 0;
}

function hasHandler(props: unknown): boolean {
  if (!isObject(props)) return false;
  for (let i = 0; i < PROPS.length; i++) if (typeof peek(props, PROPS[i] as string) === "function") return true;
  return false;
}
