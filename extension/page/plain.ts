// Writes the commonest values, small trees of plain objects and arrays, at a fraction of the cost of a Description,
// which writes the same text for them and deals with all else.
import { lookForVue, withoutVueProxy } from "./kinds.ts";
import {
  charCodeAt,
  dictionary,
  getOwnPropertyDescriptor,
  getOwnPropertySymbols,
  getPrototypeOf,
  indexOf,
  is,
  isArray,
  keys,
  plainPrototype,
  toText,
} from "./natives.ts";

/** These are within the limits of a console message. */
const MAX_DEPTH = 3;
const MAX_MEMBERS = 40;
const MAX_STRING = 100;
const MAX_LABELS = 1000;

let membersLeft = 0;
let labels = dictionary<string>();
let labelCount = 0;

/** Gives "" for a value that is not plain and small. */
export function plainText(value: unknown): string {
  membersLeft = MAX_MEMBERS;
  if (typeof value === "object") lookForVue();
  try {
    return valueText(value, 0);
  } catch {
    return ""; // A proxy that refuses to be looked at.
  }
}

function valueText(value: unknown, depth: number): string {
  if (typeof value === "string") return value.length <= MAX_STRING && isQuotable(value) ? `'${value}'` : "";
  if (typeof value === "function") return "";
  if (typeof value !== "object" || value === null) return primitiveText(value);
  // A cycle ends here too.
  if (depth > MAX_DEPTH) return "";
  const raw = withoutVueProxy(value);
  if (isArray(raw)) return listText(raw, depth);
  return getPrototypeOf(raw) === plainPrototype ? fieldsText(raw, depth) : "";
}

function memberText(holder: object, key: string | number, depth: number): string {
  const found = getOwnPropertyDescriptor(holder, key);
  return found && !found.get && !found.set ? valueText(found.value, depth + 1) : "";
}

function listText(list: unknown[], depth: number): string {
  const length: number = getOwnPropertyDescriptor(list, "length")?.value ?? 0;
  membersLeft -= length;
  if (membersLeft < 0) return "";
  let text = "[";
  for (let i = 0; i < length; i++) {
    const member = memberText(list, i, depth);
    if (member === "") return "";
    text += i > 0 ? `, ${member}` : member;
  }
  return `${text}]`;
}

function fieldsText(object: object, depth: number): string {
  const names = keys(object);
  membersLeft -= names.length;
  if (membersLeft < 0 || getOwnPropertySymbols(object).length > 0) return "";
  let text = "{";
  for (let i = 0; i < names.length; i++) {
    const name = names[i] ?? "";
    const label = labels[name] ?? newLabel(name);
    const member = label && memberText(object, name, depth);
    if (member === "") return "";
    text += (i > 0 ? ", " : "") + label + member;
  }
  return `${text}}`;
}

function newLabel(name: string): string {
  if (!isName(name)) return "";
  if (++labelCount % MAX_LABELS === 0) labels = dictionary();
  const label = `${name}: `;
  labels[name] = label;
  return label;
}

export function primitiveText(value: unknown): string {
  if (typeof value === "number") return is(value, -0) ? "-0" : `${value}`;
  return typeof value === "bigint" ? `${value}n` : toText(value);
}

/** Whether text can stand between single quotes as it is. */
export function isQuotable(text: string): boolean {
  return indexOf(text, "'") < 0 && indexOf(text, "\n") < 0;
}

/** Whether a key needs no quotes. */
export function isName(key: string): boolean {
  for (let i = 0; i < key.length; i++) {
    const code = charCodeAt(key, i);
    const letter = (code | 32) >= 97 && (code | 32) <= 122;
    if (!letter && !(code >= 48 && code <= 57) && code !== 36 && code !== 95) return false;
  }
  return key !== "" && key.length < 100;
}
