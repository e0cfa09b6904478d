// Holds what a field has against what a step put there, and words the difference.
import type { Field, Typed } from "../../../shared/act.ts";
import { shortenWords } from "../../../shared/snapshot.ts";

const SHOWN_CHARS = 200;
/** How much of an excerpt may come before the edit. */
const LEAD_CHARS = 150;

export function differenceIn(field: Field, text: string): string {
  const [held, wanted] = [comparable(field, field.value), comparable(field, text)];
  if (held === wanted) return "";
  // Two long texts may begin alike.
  const from = Math.max(held.length, wanted.length) > SHOWN_CHARS ? excerptStart(held, sharedStart(held, wanted)) : 0;
  if (field.secret || from === undefined) {
    return `${field.label} holds other text than was filled in (${field.value.length} characters for ${text.length})`;
  }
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
  const edit = sharedStart(before, after);
  // What follows all of the old text came from the keys.
  const from =
    after.length > SHOWN_CHARS ? (excerptStart(after, edit) ?? (edit === before.length ? edit : undefined)) : 0;
  if (from === undefined || fields.some(({ secret }) => secret))
    return `${subject} ${verb} other text than was typed (${after.length} characters after ${text.length} keys)`;
  return `${subject} ${verb} ${shown(from > 0 ? `…${after.slice(from)}` : after)}`;
}

/**
 * A credential is masked by its name or its prefix, so an excerpt takes the edit's line from the break before it.
 * Gives undefined if that is too far back, or within a PEM block, whose lines do not say what they are.
 */
function excerptStart(text: string, edit: number): number | undefined {
  if (edit <= LEAD_CHARS) return 0;
  const start = text.lastIndexOf("\n", edit - 1);
  const isInBlock = text.lastIndexOf("-----BEGIN ", start) > text.lastIndexOf("-----END ", start);
  return edit - start > LEAD_CHARS || isInBlock ? undefined : start;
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
  return JSON.stringify(shortenWords(text, SHOWN_CHARS).toWellFormed());
}
