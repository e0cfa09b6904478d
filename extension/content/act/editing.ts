// Changes fields as a user would. In this world a value's setter is the browser's own, whatever a framework
// has put on the element, so the framework sees a change that it did not make.

import type { Field, Obstacle } from "../../shared/act.ts";
import { Failure } from "../../shared/failure.ts";
import { inFirefox } from "../../shared/family.ts";
import { labelOf } from "../snapshot/label.ts";
import { dom, matches } from "../snapshot/members.ts";
import { isSecret } from "../snapshot/secrecy.ts";
import { closest, IGNORE_ATTRIBUTE, isOffLimits } from "../snapshot/tree.ts";
import { own } from "../trail/own.ts";
import { copy, editContextOf, editInContext, isCodeInput, renderedCode } from "./editors.ts";
import { isDisabled, quoted } from "./elements.ts";
import { fieldOf, isEditable, isTextControl } from "./focus.ts";

const COMMANDS = {
  insertText: "insertText",
  insertLineBreak: "insertLineBreak",
  insertParagraph: "insertParagraph",
  deleteContentBackward: "delete",
  deleteContentForward: "forwardDelete",
  historyUndo: "undo",
  historyRedo: "redo",
};
/** The fields that take no typed text, with an example of their format. */
const PICKERS: Record<string, string> = {
  date: "2030-12-31",
  time: "23:59",
  "datetime-local": "2030-12-31T23:59",
  month: "2030-12",
  week: "2030-W52",
  color: "#00aaff",
  range: "42",
};

/** The fields that were typed into since their last `change`. */
const uncommitted = new WeakSet<Element>();

function mayInput(target: Element, inputType: string, data: string | null): boolean {
  const init = { bubbles: true, cancelable: true, composed: true, inputType, data };
  return dom(target).dispatchEvent(new InputEvent("beforeinput", init));
}

/** execCommand edits at the caret, keeps the undo history and sends `input`, but `beforeinput` only in Firefox. */
export function edit(target: Element, inputType: keyof typeof COMMANDS, text?: string): void {
  if (!inFirefox && !mayInput(target, inputType, text ?? null)) return;
  const context = editContextOf(target);
  if (context) editInContext(context, inputType, text);
  else if (dom(document).execCommand(COMMANDS[inputType], false, text)) uncommitted.add(target);
}

export function commit(target: Element): void {
  if (uncommitted.delete(target)) dom(target).dispatchEvent(new Event("change", { bubbles: true }));
}

export function announceChange(target: Element): void {
  dom(target).dispatchEvent(own(new Event("input", { bubbles: true, composed: true })));
  dom(target).dispatchEvent(new Event("change", { bubbles: true }));
}

export function requireField(element: Element): HTMLElement {
  const field = fieldOf(element);
  if (field) return field;
  const hint = "Name an input, a textarea or an editor. Other controls take select, check, upload or click.";
  throw new Failure("not_actionable", `${labelOf(element)} is not a text field`, hint);
}

function requireFormat(field: HTMLInputElement, text: string): void {
  const { type } = field;
  const example = type === "number" ? "42" : PICKERS[type];
  if (!example) return;
  // A colour or a range falls back to a default, where the others go empty.
  const trial = Object.assign(dom(document).createElement("input"), { type: type === "range" ? "number" : type });
  if (type !== "color") trial.value = text;
  const fits = type === "color" ? /^#[\da-f]{6}$/i.test(text) : trial.value !== "" || (!text && type !== "range");
  if (fits) return;
  throw new Failure("invalid_input", `${labelOf(field)} cannot hold ${quoted(text)}`, `Write it as ${example}.`);
}

/** Whether a message may not quote what a field holds. */
function isUnquotable(field: HTMLElement): boolean {
  const ignored = closest(field, isOffLimits) ?? dom(field).querySelector(`[${IGNORE_ATTRIBUTE}]`);
  return isSecret(field) || ignored !== null || /cc-/i.test(dom(field).getAttribute("autocomplete") ?? "");
}

export function describeField(element: Element, text: string | undefined): Field | Obstacle {
  const field = requireField(element);
  const label = labelOf(field);
  if (text !== undefined) {
    if (isDisabled(field)) return { obstacle: `${label} is disabled` };
    if (matches(field, ":is(input, textarea)[readonly], [aria-readonly=true i]")) {
      return { obstacle: `${label} is read-only` };
    }
    if (field instanceof HTMLInputElement) requireFormat(field, text);
  }
  return readField(field);
}

export function readField(field: HTMLElement): Field {
  const about = { label: labelOf(field), secret: isUnquotable(field), multiline: !(field instanceof HTMLInputElement) };
  if (isCodeInput(field)) return { ...about, kind: "code", value: renderedCode(field) };
  if (!isTextControl(field)) {
    // biome-ignore lint/performance/useDomNodeTextContent: textContent has no breaks between an editor's lines
    const value = dom(field).innerText;
    return { ...about, kind: isEditable(dom(field).parentElement) ? "passage" : "editor", value };
  }
  return { ...about, kind: field.type in PICKERS ? "picker" : "text", value: field.value };
}

export function copyField(element: Element): Field {
  const field = requireField(element);
  const rendered = readField(field);
  const copied = copy(field) ?? rendered.value;
  // With nothing to select, Monaco copies the caret's line and a line break.
  return { ...rendered, value: /^\r?\n$/.test(copied) && !rendered.value.includes("\n") ? "" : copied };
}

/**
 * An editor that handles `beforeinput` itself takes a line break only as an event of its own, and renders in a
 * microtask. One that watches the DOM must see all lines at once, or it takes a break for the Enter key.
 */
async function insertLines(editor: HTMLElement, text: string): Promise<void> {
  const listening = new AbortController();
  const last: { event?: Event } = {};
  addEventListener("beforeinput", (event) => Object.assign(last, { event }), {
    capture: true,
    signal: listening.signal,
  });
  for (const part of text.split(/(\r\n?|\n)/).filter(Boolean)) {
    if (/^[\r\n]/.test(part)) edit(editor, "insertParagraph");
    else edit(editor, "insertText", part);
    if (last.event?.defaultPrevented) await null;
  }
  listening.abort();
}

export async function fill(element: Element, text: string): Promise<void> {
  const field = requireField(element);
  const inputType = text ? "insertText" : "deleteContentBackward";
  if (text && isEditable(field) && !isCodeInput(field)) await insertLines(field, text);
  else if (!isTextControl(field) || isCodeInput(field)) edit(field, inputType, text || undefined);
  else if (field.type in PICKERS) {
    field.value = text;
    announceChange(field);
  } else if (mayInput(field, inputType, text || null)) {
    field.value = field.maxLength >= 0 && field.type !== "number" ? text.slice(0, field.maxLength) : text;
    dom(field).dispatchEvent(
      own(new InputEvent("input", { bubbles: true, composed: true, inputType, data: text || null })),
    );
    uncommitted.add(field);
    commit(field);
  }
}
