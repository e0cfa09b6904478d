import {
  type Examination,
  type FoundComponent,
  type FoundHandler,
  INPUT_EVENTS,
  MAX_COMPONENTS,
  MAX_LISTENERS,
} from "../../shared/inspect.ts";
import { append, cut, getOwnPropertyDescriptor, includes, indexOf, isObject, slice, sourceOf } from "../natives.ts";

const MAX_CODE = 300;

/** Reads a field without running a getter. */
export function field(holder: unknown, key: PropertyKey): unknown {
  return isObject(holder) ? getOwnPropertyDescriptor(holder, key)?.value : undefined;
}

export function textField(holder: unknown, key: string): string {
  const value = field(holder, key);
  return typeof value === "string" ? cut(value, 500) : "";
}

/** A single-file component goes by the name of its file. */
export function nameIn(file: string): string {
  let name = file;
  while (indexOf(name, "/") >= 0) name = slice(name, indexOf(name, "/") + 1);
  return indexOf(name, ".") > 0 ? slice(name, 0, indexOf(name, ".")) : name;
}

export class Findings {
  readonly examination: Examination = { handlers: [], components: [], creation: "", reactRoots: [] };
  readonly functions: unknown[] = [];

  addHandler(type: string, depth: number, via: FoundHandler["via"], fn: unknown): void {
    const { handlers } = this.examination;
    if (typeof fn !== "function" || handlers.length >= MAX_LISTENERS) return;
    if (depth > 0 && !includes(INPUT_EVENTS, type)) return;
    append(handlers, {
      index: this.hold(fn),
      name: textField(fn, "name"),
      type,
      depth,
      via,
      code: cut(sourceOf(fn), MAX_CODE),
    });
  }

  /** `fn` is any function from the component's source. */
  addComponent(
    framework: FoundComponent["framework"],
    name: string,
    fn: unknown,
    file = "",
    line = 0,
    column = 0,
  ): void {
    const { components } = this.examination;
    if (components.length < MAX_COMPONENTS)
      append(components, { index: this.hold(fn), name: name || "Anonymous", framework, file, line, column });
  }

  private hold(fn: unknown): number {
    append(this.functions, fn);
    return this.functions.length - 1;
  }
}
