// Finds the handlers that frameworks keep on an element in place of a listener.
import type { Reaction } from "../../shared/snapshot.ts";
import { apply, findProperty, indexOf, isObject, ownKeys, peek } from "../natives.ts";

/** As React, Vue and Svelte spell them. */
const PRESSES = `onClick onDoubleClick onContextMenu onMouseDown onMouseUp onPointerDown onDrop
  onDblclick onContextmenu onMousedown onPointerdown click dblclick contextmenu mousedown pointerdown`.split(/\s+/);
const HOVERS = `onMouseEnter onMouseOver onPointerEnter onPointerOver
  onMouseenter onMouseover onPointerenter onPointerover mouseover pointerover`.split(/\s+/);

const descriptionOf = findProperty(Symbol.prototype, "description")?.get as () => string | undefined;

/** `root` is an element that a framework renders into: its listeners serve all that is below it. */
export function frameworkRole(element: object): "root" | Reaction | "plain" | undefined {
  const own = ownKeys(element);
  let found: Reaction | "plain" | undefined;
  for (let i = 0; i < own.length; i++) {
    const key = own[i] as string | symbol;
    const name = typeof key === "string" ? key : (apply(descriptionOf, key, []) ?? "");
    if (starts(name, "__reactContainer$") || starts(name, "_reactListening") || name === "_reactRootContainer")
      return "root";
    if (found === "pressed") continue;
    // React's props, the tables of Vue and Svelte, then the delegated handlers of an older Svelte and of Solid.
    const isProps = starts(name, "__reactProps$") || starts(name, "__reactEventHandlers$") || name === "_vei";
    if (isProps || (name === "events" && typeof key === "symbol")) {
      const props = peek(element, key);
      if (hasHandler(props, PRESSES)) found = "pressed";
      else found = hasHandler(props, HOVERS) ? "hovered" : (found ?? "plain");
    } else if ((name === "__click" || name === "$$click") && peek(element, key)) found = "pressed";
  }
  return found;
}

function starts(name: string, prefix: string): boolean {
  return indexOf(name, prefix) === 0;
}

function hasHandler(props: unknown, names: string[]): boolean {
  if (!isObject(props)) return false;
  for (let i = 0; i < names.length; i++) if (typeof peek(props, names[i] as string) === "function") return true;
  return false;
}
