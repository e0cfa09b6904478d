// Remembers the fields that the keys of a type step went to. A page may pass the focus on after each.

import type { Field, Typed } from "../../shared/act.ts";
import { dom } from "../snapshot/members.ts";
import { deepActiveElement } from "../snapshot/tree.ts";
import { readField } from "./editing.ts";
import { isField } from "./focus.ts";

let before = new Map<HTMLElement, Field>();

/** Notes the field that the next key will go to. */
export function beforeKey(first: boolean): void {
  if (first) before = new Map();
  const field = deepActiveElement();
  if (isField(field) && !before.has(field)) before.set(field, readField(field));
}

/** Gives none if one has gone since, as the boxes of a code do once it is accepted. */
export function typedInto(): Typed[] {
  const fields = [...before];
  before = new Map();
  return fields.every(([field]) => dom(field).isConnected)
    ? fields.map(([field, { value }]) => ({ ...readField(field), before: value }))
    : [];
}

/** Whether the input that has the focus could be one box of several, and about to pass the focus on. */
export function boxState(): "full" | "begun" | "other" | "none" {
  const field = deepActiveElement();
  if (!(field instanceof HTMLInputElement)) return "none";
  if (field.maxLength > 0 && field.value.length >= field.maxLength) return "full";
  return field.value.length === 1 ? "begun" : "other";
}
