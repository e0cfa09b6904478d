// Turns the value of an eval into JSON text of bounded size. Unlike capture, it reads getters and calls
// toJSON: the agent asked for this value.
import { Description } from "./describe.ts";
import { classesOf, lookForVue, nodeProperty, withoutVueProxy } from "./kinds.ts";
import {
  apply,
  charCodeAt,
  cut,
  dictionary,
  getPrototypeOf,
  includes,
  isArray,
  isObject,
  keys,
  plainPrototype,
  sourceOf,
  stringify,
  toWellFormed,
} from "./natives.ts";
import { primitiveText } from "./plain.ts";

const MAX_DEPTH = 500;
const ELEMENT_CHARS = 2000;
const NESTED_ELEMENT_CHARS = 200;
const LISTS = ["TypedArray", "NodeList", "HTMLCollection", "DOMTokenList", "FileList", "DOMRectList"];
const TYPES = dictionary<string>();
TYPES.Element = "element";
TYPES.Node = "node";
TYPES.Error = "error";
TYPES.Date = "date";
TYPES.RegExp = "regexp";
TYPES.Map = "map";
TYPES.Set = "set";

export function serialize(value: unknown, maxBytes: number): { text: string; type: string; truncated: boolean } {
  lookForVue();
  const writer = new Writer(maxBytes);
  const text = writer.value(() => value);
  let type = "object";
  try {
    type = typeOf(value);
  } catch {
    // A proxy that refuses to be looked at.
  }
  return { text, type, truncated: writer.truncated };
}

function typeOf(value: unknown): string {
  if (value === null) return "null";
  if (typeof value !== "object") return typeof value;
  if (isArray(value)) return "array";
  if (getPrototypeOf(value) === plainPrototype) return "object";
  const classes = classesOf(value);
  for (let i = 0; i < classes.length; i++) {
    const name = classes[i] ?? "";
    // Pages have classes of their own named Node and Element.
    const impostor = (name === "Node" || name === "Element") && !includes(classes, "EventTarget");
    if (includes(LISTS, name)) return "array";
    if (TYPES[name] && !impostor) return TYPES[name];
  }
  return "object";
}

class Writer {
  truncated = false;
  private readonly ancestors: object[] = [];

  constructor(private room: number) {}

  /** Takes a function, so that a getter that throws spoils only its own field. */
  value(read: () => unknown): string {
    const depth = this.ancestors.length;
    try {
      const value = read();
      return isObject(value) ? this.object(withoutVueProxy(value)) : this.primitive(value);
    } catch (thrown) {
      const reason = new Description({ chars: 200, depth: 0, items: 3, stringChars: 100 });
      reason.argument(thrown);
      return this.string(`[unreadable: ${reason.text}]`);
    } finally {
      this.ancestors.length = depth;
    }
  }

  private primitive(value: unknown): string {
    if (typeof value === "string") return this.string(value);
    const isJson = value === null || typeof value === "boolean" || (typeof value === "number" && value - value === 0);
    if (!isJson) return this.string(primitiveText(value));
    const text = stringify(value);
    this.room -= text.length;
    return text;
  }

  private string(value: string): string {
    // No character takes less than a byte, so this first cut bounds the work of measuring.
    for (let limit = this.room > 4 ? this.room - 2 : 2; ; ) {
      const short = cut(value, limit);
      const text = stringify(toWellFormed(short));
      const bytes = utf8Length(text);
      if (bytes <= this.room || limit <= 2) {
        this.truncated ||= short !== value;
        this.room -= bytes;
        return text;
      }
      limit = ((short.length * this.room) / bytes - 2) | 0;
    }
  }

  private object(value: object): string {
    if (includes(this.ancestors, value)) return this.string("[Circular]");
    if (this.ancestors.length >= MAX_DEPTH) {
      this.truncated = true;
      return this.string("[too deep]");
    }
    const nested = this.ancestors.length > 0;
    this.ancestors[this.ancestors.length] = value;
    const type = typeOf(value);
    const fields = value as Record<string, unknown>;
    if (type === "function") return this.string(cut(sourceOf(value), nested ? NESTED_ELEMENT_CHARS : ELEMENT_CHARS));
    if (type === "array") return this.members("[]", fields.length as number, (i) => this.value(() => fields[i]));
    if (type === "element") {
      const html = `${nodeProperty(value, "outerHTML") ?? fields.outerHTML}`;
      this.truncated ||= !nested && html.length > ELEMENT_CHARS;
      return this.string(cut(html, nested ? NESTED_ELEMENT_CHARS : ELEMENT_CHARS));
    }
    if (type !== "object" || fields.window === value) return this.standIn(value);
    const { toJSON } = fields;
    // One that the page has put on Object.prototype says nothing about this object.
    if (typeof toJSON === "function" && toJSON !== (plainPrototype as typeof fields).toJSON) {
      const replaced: unknown = apply(toJSON, value, [""]);
      if (replaced !== value) return this.value(() => replaced);
    }
    const names = keys(value);
    const classes = names.length <= 1 ? classesOf(value) : [];
    // The browser's objects keep their state out of sight, bar an event's isTrusted.
    if (classes.length > 1 && (names.length === 0 || includes(classes, "Event"))) return this.standIn(value);
    return this.members("{}", names.length, (i) => {
      const name = names[i] ?? "";
      return `${this.string(name)}:${this.value(() => fields[name])}`;
    });
  }

  private members(brackets: string, count: number, member: (index: number) => string): string {
    let text = "";
    let i = 0;
    this.room -= 2;
    for (; i < count && this.room > 32; i++) {
      this.room -= 2;
      text += (i > 0 ? "," : "") + member(i);
    }
    this.truncated ||= i < count;
    return brackets[0] + text + brackets[1];
  }

  private standIn(value: object): string {
    const { room } = this;
    const description = new Description({
      chars: room,
      depth: 8,
      items: 10_000,
      stringChars: room,
      browserGetters: true,
    });
    description.argument(value);
    this.truncated ||= description.incomplete;
    return this.string(description.text);
  }
}

function utf8Length(text: string): number {
  let bytes = text.length;
  for (let i = 0; i < text.length; i++) {
    const code = charCodeAt(text, i);
    if (code > 0x7f) bytes += code > 0x7ff && (code < 0xd800 || code > 0xdfff) ? 2 : 1;
  }
  return bytes;
}
