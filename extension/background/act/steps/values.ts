// Holds what a field has against what a step put there, and words the difference.
import type { Field, Typed } from "../../../shared/act.ts";

const SHOWN_CHARS = 200;

export function differenceIn(field: Field, text: string): string {
  const [held, wanted] = [comparable(field, field.value), comparable(field, text)];
  if (held === wanted) return "";
  if (field.secret) {
    return `${field.label} holds other text than was filled in (${field.value.length} characters for ${text.length})`;
  }
  // Two long texts may begin alike.
  const from =
    Math.max(held.length, wanted.length) > SHOWN_CHARS ? Math.max(0, sharedStart(held, wanted) - SHOWN_CHARS / 4) : 0;
  if (from > 0) return `${field.label} holds ${shown(`…${held.slice(from)}`)}, not ${shown(`…${wanted.slice(from)}`)}`;
  return `${field.label} holds ${shown(field.value)}, not ${shown(text)}`;
}

/** Says how the fields differ from what the keys of `text` would leave in plain ones. */
export function differenceAfterKeys(fields: Typed[], text: string): string {
  const [first] = fields;
  if (!first || text.includes("\t")) return "";
  // Enter sends a field's text away, unless it makes a line.
  if (/[\r\n]/.test(text) && (fields.length > 1 || !first.multiline || !first.value.trim())) return "";
  const [before, after] = [fields.map((each) => each.before).join(""), fields.map((each) => each.value).join("")];
  const subject = fields.length > 1 ? `the ${fields.length} fields from ${first.label} on` : first.label;
  const plain = (value: string) =>
    first.kind === "editor" || first.kind === "passage" ? value.replace(/\s/g, "") : comparable(first, value);
  if (before === after && !plain(after).includes(plain(text))) return `the keys left the value of ${subject} as it was`;
  if (isInserted(plain(before), plain(text), plain(after)))
    return before === after ? `the keys left the value of ${subject} as it was` : "";
  const verb = `${first.kind === "code" ? "show" : "hold"}${fields.length > 1 ? "" : "s"}`;
  if (fields.some(({ secret }) => secret))
    return `${subject} ${verb} other text than was typed (${after.length} characters after ${text.length} keys)`;
  const from = after.length > SHOWN_CHARS ? Math.max(0, sharedStart(before, after) - SHOWN_CHARS / 4) : 0;
  return `${subject} ${verb} ${shown(from > 0 ? `…${after.slice(from)}` : after)}`;
}

/** Whether `after` is `before` with `text` put in at one place, perhaps over a selection. */
function isInserted(before: string, text: string, after: string): boolean {
  const kept = after.length - text.length;
  if (kept < 0 || kept > before.length) return false;
  const reversed = (value: string) => value.split("").reverse().join("");
  const earliest = kept - sharedStart(reversed(before), reversed(after));
  const at = after.indexOf(text, earliest);
  return at >= 0 && at <= sharedStart(before, after);
}

function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** A rich editor turns line breaks into blocks and spaces into other spaces, and a colour is kept in lower case. */
function comparable({ kind }: Field, text: string): string {
  if (kind === "text" || kind === "code") return text.replace(/\r\n?/g, "\n");
  if (kind === "picker") return text.toLowerCase();
  return text
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/\s+/g, (space) => (space.includes("\n") ? "\n" : " "))
    .trim();
}

function shown(text: string): string {
  return JSON.stringify((text.length > SHOWN_CHARS ? `${text.slice(0, SHOWN_CHARS)}…` : text).toWellFormed());
}
