// Writes a value as DevTools previews it, through property descriptors, so that no getter runs.
import { callNative, classesOf, isBrowserMade, isError, lookForVue, nodeProperty, withoutVueProxy } from "./kinds.ts";
import {
  append,
  apply,
  cut,
  findProperty,
  getOwnPropertyDescriptor,
  getPrototypeOf,
  includes,
  is,
  isArray,
  isNative,
  isObject,
  mapForEach,
  ownKeys,
  peek,
  plainPrototype,
  setForEach,
  slice,
  sourceOf,
  stringify,
  toISOString,
  toLowerCase,
  toText,
} from "./natives.ts";
import { isName, isQuotable, primitiveText } from "./plain.ts";

export interface Limits {
  chars: number;
  depth: number;
  items: number;
  /** For a string inside an object. */
  stringChars: number;
  /** Whether to read every getter of the browser's own objects. Some cost a layout, so capture reads a chosen few. */
  browserGetters?: boolean;
}

/** The fields worth showing of browser objects, which keep everything in getters. */
const PLATFORM_FIELDS: Record<string, string[] | null | undefined> = {
  __proto__: null,
  URL: ["href"],
  Response: ["status", "url"],
  Request: ["method", "url"],
  XMLHttpRequest: ["status", "responseURL"],
  WebSocket: ["url", "readyState"],
  File: ["name", "size", "type"],
  Blob: ["size", "type"],
  ArrayBuffer: ["byteLength"],
  MediaError: ["code", "message"],
  GeolocationPositionError: ["code", "message"],
  CloseEvent: ["type", "code", "reason"],
  DOMRectReadOnly: ["x", "y", "width", "height"],
  ErrorEvent: ["type", "message"],
  CustomEvent: ["type", "detail"],
  MessageEvent: ["type", "data"],
  KeyboardEvent: ["type", "key", "target"],
  Event: ["type", "target"],
};
const LISTS = ["TypedArray", "NodeList", "HTMLCollection", "DOMTokenList", "FileList"];
const PAIR_LISTS = ["Headers", "FormData", "URLSearchParams"];
const ERROR_FIELDS = ["name", "message", "stack", "cause"];
const STOP = {};

interface Path {
  value: object;
  parent: Path | null;
  depth: number;
}

export class Description {
  text = "";
  /** Whether a limit left something out. */
  incomplete = false;

  constructor(private readonly limits: Limits) {
    lookForVue();
  }

  get full(): boolean {
    return this.text.length >= this.limits.chars;
  }

  write(text: string): void {
    const room = this.limits.chars - this.text.length;
    if (text.length > room) this.incomplete = true;
    if (room > 0) this.text += cut(text, room);
  }

  /** Writes a value that stands alone, so a string has no quotes. */
  argument(value: unknown): void {
    if (typeof value === "string") this.write(value);
    else this.value(value, null);
  }

  value(value: unknown, parent: Path | null): void {
    if (!isObject(value)) {
      this.write(typeof value === "string" ? this.quote(value) : primitiveText(value));
      return;
    }
    const before = this.text;
    try {
      this.object(withoutVueProxy(value), parent);
    } catch {
      this.text = before;
      this.write("[unreadable object]");
    }
  }

  private quote(text: string): string {
    if (text.length > this.limits.stringChars) this.incomplete = true;
    const short = cut(text, this.limits.stringChars);
    return isQuotable(short) ? `'${short}'` : stringify(short);
  }

  private object(value: object, parent: Path | null): void {
    for (let above = parent; above; above = above.parent) {
      if (above.value === value) {
        this.write("[Circular]");
        return;
      }
    }
    const path = { value, parent, depth: parent ? parent.depth + 1 : 0 };
    const proto = getPrototypeOf(value);
    if (typeof value === "function") this.write(functionText(value));
    else if (isArray(value)) this.list(value, "", path);
    else if (proto === plainPrototype || proto === null) this.fields(value, path);
    else this.instance(value, classesOf(value), path);
  }

  private instance(value: object, classes: string[], path: Path): void {
    const name = classes[0] ?? "Object";
    const before = this.text;
    try {
      for (let i = 0; i < classes.length; i++) if (this.builtIn(value, classes[i] ?? "", name, path)) return;
    } catch {
      this.text = before; // A class of the page's that shares a built-in's name, or a proxy around one.
      const raw = withoutVueProxy(value, true);
      if (raw !== value) {
        this.value(raw, path.parent);
        return;
      }
    }
    if (name !== "Object") this.write(`${name} `);
    if (name !== "Object" && isBrowserMade(value) && ownKeys(value).length === 0) this.hiddenState(value, path);
    else this.fields(value, path);
  }

  /** A browser's object keeps its state in getters, and must not pass for an empty one. */
  private hiddenState(value: object, path: Path): void {
    const names = this.limits.browserGetters ? ownKeys(getPrototypeOf(value) ?? {}) : [];
    const pairs: unknown[] = [];
    for (let i = 0; i < names.length; i++) {
      const name = names[i];
      const field = typeof name === "string" && findProperty(value, name)?.get ? attempt(value, name) : undefined;
      if (field === undefined || field === null || isObject(field)) continue;
      append(pairs, name);
      append(pairs, field);
    }
    if (pairs.length > 0) this.pairs(pairs, pairs.length / 2, path);
    else this.write("{…}");
  }

  private pairList(value: object, name: string, path: Path): void {
    const pairs: unknown[] = [];
    let count = 0;
    const forEach = findProperty(value, "forEach")?.value;
    if (!isNative(forEach)) throw STOP;
    apply(forEach, value, [
      (item: unknown, key: unknown) => {
        if (count++ >= this.limits.items) return;
        append(pairs, key);
        append(pairs, item);
      },
    ]);
    this.write(`${name} `);
    this.pairs(pairs, count, path);
  }

  /** Writes names and values, which alternate in `pairs`, as the fields of an object. */
  private pairs(pairs: unknown[], count: number, path: Path): void {
    this.members("{", "}", count, path, (i) => {
      this.key(`${pairs[2 * i]}`);
      this.value(pairs[2 * i + 1], path);
    });
  }

  private key(key: string | symbol): void {
    this.write(`${typeof key === "symbol" ? toText(key) : isName(key) ? key : this.quote(key)}: `);
  }

  private builtIn(value: object, base: string, name: string, path: Path): boolean {
    const fields = PLATFORM_FIELDS[base];
    if (fields && peek(value, fields[0] ?? "", getPrototypeOf(value)) !== undefined) {
      this.write(`${name} `);
      this.members("{", "}", fields.length, path, (i) => {
        this.write(`${fields[i]}: `);
        this.value(peek(value, fields[i] ?? ""), path);
      });
    } else if (base === "Error") this.error(value, name, path);
    else if (base === "Map" || base === "Set") this.collection(value, base, name, path);
    else if (includes(PAIR_LISTS, base)) this.pairList(value, name, path);
    else if (base === "Date") this.write(dateText(value));
    else if (base === "RegExp") this.write(`/${peek(value, "source")}/${peek(value, "flags")}`);
    else if (base === "Node" && nodeProperty(value, "nodeType")) this.write(nodeText(value));
    else if (includes(LISTS, base)) this.list(value, name, path);
    else if (base === "Window" && value === peek(value, "window")) this.write("Window");
    else if (base === "Promise" || base === "WeakMap" || base === "WeakSet") this.write(`${name} {…}`);
    else if (base === "String" || base === "Number" || base === "Boolean") {
      this.write(`${name} {`);
      this.value(callNative(value, "valueOf"), path);
      this.write("}");
    } else return false;
    return true;
  }

  /** Writes up to the limits' share of `count` members, and says how many it left out. */
  private members(open: string, close: string, count: number, path: Path, member: (index: number) => void): void {
    this.write(open);
    const shown = path.depth > this.limits.depth ? 0 : this.limits.items;
    let i = 0;
    for (; i < count && i < shown && !this.full; i++) {
      if (i > 0) this.write(", ");
      member(i);
    }
    if (i < count) {
      this.incomplete = true;
      this.write(i === 0 ? "…" : `, … ${count - i} more`);
    }
    this.write(close);
  }

  private property(found: PropertyDescriptor | undefined, path: Path): void {
    if (!found) this.write("empty");
    else if (found.get || found.set) this.write("(...)");
    else this.value(found.value, path);
  }

  private list(value: object, name: string, path: Path): void {
    const length = peek(value, "length");
    if (typeof length !== "number") throw STOP;
    if (name) this.write(`${name}(${length}) `);
    this.members("[", "]", length, path, (i) => this.property(getOwnPropertyDescriptor(value, i), path));
  }

  private fields(value: object, path: Path, errorExtras = false): void {
    const all = ownKeys(value);
    const keys: (string | symbol)[] = [];
    const found: PropertyDescriptor[] = [];
    let seen = 0;
    for (; seen < all.length && keys.length < this.limits.items; seen++) {
      const key = all[seen] ?? "";
      const property = getOwnPropertyDescriptor(value, key);
      const wanted = errorExtras
        ? key === "errors" || (property?.enumerable && !includes<unknown>(ERROR_FIELDS, key))
        : property?.enumerable;
      if (property && wanted) {
        found[keys.length] = property;
        keys[keys.length] = key;
      }
    }
    if (errorExtras && keys.length === 0) return;
    this.members(errorExtras ? " {" : "{", "}", keys.length + all.length - seen, path, (i) => {
      this.key(keys[i] ?? "");
      this.property(found[i], path);
    });
  }

  private collection(value: object, base: string, name: string, path: Path): void {
    const size = peek(value, "size");
    if (typeof size !== "number") throw STOP;
    const pairs: unknown[] = [];
    try {
      (base === "Map" ? mapForEach : setForEach)(value, (item: unknown, key: unknown) => {
        if (pairs.length >= 2 * this.limits.items) throw STOP;
        pairs[pairs.length] = key;
        pairs[pairs.length] = item;
      });
    } catch (thrown) {
      if (thrown !== STOP) throw thrown;
    }
    this.members(`${name}(${size}) {`, "}", size, path, (i) => {
      if (base === "Map") {
        this.value(pairs[2 * i], path);
        this.write(" => ");
      }
      this.value(pairs[2 * i + 1], path);
    });
  }

  private error(value: object, className: string, path: Path): void {
    const name = peek(value, "name");
    const message = peek(value, "message");
    this.write(typeof name === "string" && name !== "Error" ? name : className);
    if (typeof message === "string" && message !== "") this.write(`: ${cut(message, this.limits.chars)}`);
    this.fields(value, path, true);
    const cause = getOwnPropertyDescriptor(value, "cause");
    if (cause && path.depth <= this.limits.depth) {
      this.write(path.parent && !isError(path.parent.value) ? ", caused by: " : "\nCaused by: ");
      this.property(cause, path);
    }
  }
}

/** Some of the browser's getters throw in some states. */
function attempt(value: object, name: string): unknown {
  try {
    return peek(value, name);
  } catch {
    return undefined;
  }
}

function functionText(fn: object): string {
  const found: unknown = getOwnPropertyDescriptor(fn, "name")?.value;
  const name = typeof found === "string" ? found : "";
  const start = slice(sourceOf(fn), 0, 6);
  return start === "class " || start === "class{" ? `class ${name}` : `ƒ ${name}()`;
}

function dateText(date: object): string {
  return is(callNative(date, "getTime"), 0 / 0) ? "Invalid Date" : toISOString(date);
}

function nodeText(node: object): string {
  const name = toLowerCase(`${nodeProperty(node, "nodeName")}`);
  const type = nodeProperty(node, "nodeType");
  if (type === 3 || type === 8) return `${name} ${stringify(cut(`${nodeProperty(node, "data")}`, 100))}`;
  if (type !== 1) return name;
  const names = (callNative(node, "getAttributeNames") ?? []) as string[];
  // React mirrors what is typed into the value attribute, and a "show password" button makes the type "text".
  const secret = name === "input" && includes<unknown>(["password", "text"], nodeProperty(node, "type"));
  let text = `<${name}`;
  for (let i = 0; i < names.length && i < 12; i++) {
    if (secret && names[i] === "value") continue;
    text += ` ${names[i]}=${stringify(cut(`${callNative(node, "getAttribute", [names[i]])}`, 100))}`;
  }
  return `${text}>`;
}
