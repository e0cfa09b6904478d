// Reads what a React component holds, from its fiber.

import { append, includes, isObject } from "../natives.ts";
import { field, fieldsOf, type Named, textField } from "./fields.ts";
import { stateNames } from "./hook-names.ts";

const CLASS_TAG = 1;
const PROVIDER_TAG = 10;
const MAX_HOOKS = 500;
const MAX_DEPTH = 5000;

/** The function or class of a component's fiber. forwardRef keeps its function in `render`. */
export function functionOf(fiber: unknown): unknown {
  const type = field(fiber, "type");
  const fn = typeof type === "function" ? type : field(type, "render");
  return typeof fn === "function" ? fn : undefined;
}

/** A `displayName` can be on the function, on its forwardRef or on its memo. */
export function componentName(fiber: unknown): string {
  const fn = functionOf(fiber);
  const given = textField(field(fiber, "elementType"), "displayName") || textField(field(fiber, "type"), "displayName");
  return given || textField(fn, "displayName") || textField(fn, "name");
}

/** React keeps two fibers for each component, and any link but `child` may lead to that of the render before. */
export function currentOf(fiber: unknown): unknown {
  const path: unknown[] = [];
  for (let each = fiber; isObject(each) && path.length < MAX_DEPTH; each = field(each, "return")) append(path, each);
  // During a profile this is an accessor, of the hook's own.
  let current = (field(path[path.length - 1], "stateNode") as { current?: unknown } | null | undefined)?.current;
  for (let i = path.length - 2; i >= 0 && current; i--) {
    const twin = field(path[i], "alternate");
    current = field(current, "child");
    while (current && current !== path[i] && current !== twin) current = field(current, "sibling");
  }
  return current ?? fiber;
}

/** A class's fields of state, or a function's hooks of state and then its external stores. */
export function stateOf(fiber: unknown): Named[] {
  let hook = field(fiber, "memoizedState");
  if (field(fiber, "tag") === CLASS_TAG) return fieldsOf(hook);
  const state: Named[] = [];
  const stores: unknown[] = [];
  for (let hops = 0; isObject(hook) && hops < MAX_HOOKS; hops++, hook = field(hook, "next")) {
    const queue = field(hook, "queue");
    const value = field(hook, "memoizedState");
    if (field(queue, "getSnapshot")) append(stores, value);
    // useTransition has a hook of state too, which has no setter. useOptimistic's reducer is null at first.
    else if (field(queue, "lastRenderedReducer") !== undefined && field(queue, "dispatch"))
      append(state, { name: "", value });
  }
  const names = state.length > 0 ? stateNames(functionOf(fiber) as object, state.length) : [];
  for (let i = 0, each = state[0]; each; each = state[++i]) each.name = names[i] || `#${i + 1}`;
  for (let i = 0; i < stores.length; i++) append(state, { name: `#store${i + 1}`, value: stores[i] });
  return state;
}

/** The contexts that a component read in its last render, each once. */
export function contextsOf(fiber: unknown): { context: unknown; value: unknown }[] {
  const found: { context: unknown; value: unknown }[] = [];
  const seen: unknown[] = [];
  let link = field(field(fiber, "dependencies"), "firstContext");
  for (let hops = 0; isObject(link) && hops < MAX_HOOKS; hops++, link = field(link, "next")) {
    const context = field(link, "context");
    if (includes(seen, context)) continue;
    append(seen, context);
    append(found, { context, value: field(link, "memoizedValue") });
  }
  return found;
}

/** The fiber from which a component gets a context, if any. */
export function providerOf(fiber: unknown, context: unknown): unknown {
  // Before React 19, a provider is an object of its own.
  return above(
    fiber,
    (each) =>
      field(each, "tag") === PROVIDER_TAG &&
      (field(field(each, "type"), "_context") ?? field(each, "type")) === context,
  );
}

/** Few contexts have a `displayName`. The others go by the component that provides them, such as "<CartProvider>". */
export function contextName(fiber: unknown, context: unknown): string {
  const given = textField(context, "displayName");
  if (given) return given;
  const provider = providerOf(fiber, context);
  const owner = field(provider, "_debugOwner") ?? above(provider, functionOf);
  return provider ? `<${componentName(owner) || "Anonymous"}>` : "<no provider>";
}

function above(fiber: unknown, matches: (each: unknown) => unknown): unknown {
  let each = field(fiber, "return");
  for (let hops = 0; isObject(each) && hops < MAX_DEPTH; hops++, each = field(each, "return"))
    if (matches(each)) return each;
  return undefined;
}
