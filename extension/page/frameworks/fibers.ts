// Finds React's fibers, and where the JSX of each is written, which only a development build records.

import { append, indexOf, isObject, keys, linesOf } from "../natives.ts";
import { stackOf } from "../stacks.ts";
import { method } from "../wrappers.ts";
import { field, textField } from "./fields.ts";

export const MAX_FIBERS = 100_000;
const MAX_CONTAINERS = 2000;
const MAX_OWNERS = 4;
/** The names that React draws for its own kinds of fiber, by their tags. */
const BUILT_IN: Record<number, string> = { 13: "Suspense", 16: "Lazy", 19: "SuspenseList", 31: "Activity" };
const FUNCTION_TAGS = " 0 1 11 15 ";

const select = method(Document.prototype.querySelectorAll);

/** Both trees of each root, since a warning comes before the new one is the current one. */
export function rootFibers(): unknown[] {
  const roots: unknown[] = [];
  const elements = select(document, "*");
  for (let i = 0, node: object | undefined = document; node && i < MAX_CONTAINERS; node = elements[i++]) {
    const names = keys(node);
    for (let k = 0, name = names[0]; name; name = names[++k]) {
      if (indexOf(name, "__reactContainer$") !== 0) continue;
      append(roots, field(node, name));
      append(roots, field(field(node, name), "alternate"));
    }
  }
  return roots;
}

/** As React draws it in a hydration error. */
export function drawnName(fiber: object): string {
  const tag = field(fiber, "tag") as number;
  const type = field(fiber, "type");
  if (typeof type === "string") return type;
  if (indexOf(FUNCTION_TAGS, ` ${tag} `) < 0) return textField(BUILT_IN, `${tag}`);
  const fn = typeof type === "function" ? type : field(type, "render");
  return textField(fn, "displayName") || textField(fn, "name");
}

/** Where an element or its fiber was made, then its owner, and so on. */
export function framesOf(fiber: unknown): string {
  let frames = "";
  for (let i = 0, each = fiber; isObject(each) && i < MAX_OWNERS; i++) {
    frames += `${creationOf(each)}\n`;
    each = field(each, "_debugOwner") ?? field(each, "_owner") ?? field(each, "owner");
  }
  return frames;
}

/** The first frame of the stack is React's own, and the second is the JSX. A server component's field has no _. */
export function creationOf(fiber: unknown): string {
  return linesOf(stackOf([field(fiber, "_debugStack") ?? field(fiber, "debugStack")]))[1] ?? "";
}
