// Reads what a Vue component holds, around its proxies and its refs' getters.

import { withoutVueProxy } from "../kinds.ts";
import { append, getOwnPropertyDescriptor, indexOf, isObject, slice } from "../natives.ts";
import { field, fieldsOf, type Named, nameIn, textField, UNREAD } from "./fields.ts";

/** Flags of a computed. Its last value holds while something depends on it and nothing has changed. */
const TRACKING = 4;
const DIRTY = 16;
const MAX_DEPENDENCIES = 1000;

export function vueNameOf(type: unknown): string {
  return textField(type, "name") || textField(type, "__name") || nameIn(textField(type, "__file"));
}

/** Any function from a component's source. */
export function vueFunctionOf(type: unknown): unknown {
  return typeof type === "function" ? type : (field(type, "setup") ?? field(type, "render"));
}

function rawOf(value: unknown): unknown {
  return isObject(value) ? withoutVueProxy(value, true) : value;
}

export function refValue(ref: object): unknown {
  const holder = field(ref, "_object");
  if (holder) return field(rawOf(holder), field(ref, "_key") as PropertyKey);
  const flags = field(ref, "flags");
  const stale = typeof flags === "number" && (flags & (TRACKING | DIRTY)) !== TRACKING;
  return stale || field(ref, "_getter") ? UNREAD : field(ref, "_value");
}

export function vuePropsOf(instance: unknown): Named[] {
  return fieldsOf(rawOf(field(instance, "props")));
}

/** `data`, what `setup` returned but for functions, components and the props, and the `computed` options in use. */
export function vueStateOf(instance: unknown): Named[] {
  const state = fieldsOf(rawOf(field(instance, "data")));
  const props = rawOf(field(instance, "props"));
  const bindings = fieldsOf(field(instance, "setupState"));
  for (let i = 0, each = bindings[0]; each; each = bindings[++i]) {
    const { value } = each;
    if (value === UNREAD || typeof (vueFunctionOf(value) ?? value) === "function") continue;
    if (rawOf(value) !== props) append(state, each);
  }
  const used = dependenciesOf(instance);
  for (let i = 0; i < used.length; i++) {
    const name = computedOptionName(used[i]);
    // A slot's content reads those of the component that wrote it.
    if (name && getOwnPropertyDescriptor(field(instance, "ctx") ?? {}, name))
      append(state, { name, value: field(used[i], "computed") });
  }
  return state;
}

/** What an instance's last render read. */
export function dependenciesOf(instance: unknown): unknown[] {
  const used: unknown[] = [];
  let link = field(field(instance, "effect"), "deps");
  for (; link && used.length < MAX_DEPENDENCIES; link = field(link, "nextDep")) {
    // A link that this render did not use is about to be dropped.
    if (field(link, "version") !== -1) append(used, field(link, "dep"));
  }
  return used;
}

/** Vue keeps no list of an instance's `computed` options, but it binds the function of each, which keeps the name. */
export function computedOptionName(dep: unknown): string {
  const name = textField(field(field(dep, "computed"), "fn"), "name");
  return indexOf(name, "bound ") === 0 && name !== "bound get" ? slice(name, "bound ".length) : "";
}
