// Makes one fill of all that is typed, pasted or composed into a field, and a select of a choice.
import { editContextOf, isCodeInput, renderedCode } from "../act/editors.ts";
import { squeezed } from "../act/elements.ts";
import { isEditable, isField, isTextControl } from "../act/focus.ts";
import { editorText } from "../snapshot/editors.ts";
import { dom, matches } from "../snapshot/members.ts";
import { richText } from "../snapshot/richtext.ts";
import { isEditor } from "../snapshot/role.ts";
import { closest, deepActiveElement, shadowRootOf } from "../snapshot/tree.ts";
import { deedOf, finish, gapOf, later, newRun, noteGap, unfinished } from "./outbox.ts";
import { CARD_FIELD, isSecretField, noteSecret, repeatsSecret } from "./secrets.ts";
import { Sighting } from "./sighting.ts";
import { noteLapse, Strokes } from "./strokes.ts";

/** After such a pause the text so far is sent, since it may be the one that brings an error. */
const PAUSE_MS = 400;
const MAX_TEXT = 50_000;

/** The work on one field, until that on another begins. */
interface Visit {
  field: Element;
  run: string;
  strokes: Strokes;
  on?: Sighting;
  /** How many lines the field had when Enter was pressed in it. With more, that key was only typing. */
  linesAtEnter?: number;
}

interface Edit {
  visit: Visit;
  time: number;
  end: number;
  /** Unset while the page has yet to put it into its editor. */
  text?: string;
}

let visit: Visit | undefined;
let edit: Edit | undefined;
/** When the last character's key went down. Its handler runs before the text changes, and is the fill's doing too. */
let keyedAt: number | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

unfinished.add(endEdit);

function visitTo(field: Element): Visit {
  if (visit?.field !== field) visit = { field, run: newRun(), strokes: new Strokes() };
  return visit;
}

export function runOf(field: Element): string {
  return visitTo(field).run;
}

/** After a step on anything else, the page may use the same field for another question. */
export function forgetName(stepOn?: Element): void {
  if (visit && visit.field !== stepOn) visit.on = undefined;
}

/** The element of an event that goes to the focus, also within a closed shadow root. */
export function targetOf(event: Event): Element | undefined {
  const [first] = event.composedPath();
  if (!(first instanceof Element)) return undefined;
  return shadowRootOf(first) ? (deepActiveElement() ?? first) : first;
}

function textOf(field: Element): string {
  if (isCodeInput(field)) return renderedCode(field as HTMLElement);
  return isTextControl(field) ? field.value : richText(field);
}

function fieldAt(target: Element): Element {
  return isEditable(target) && !isCodeInput(target) ? (closest(target, isEditor) ?? target) : target;
}

/** Whether the next key makes the field's whole text. */
function startsAnew(field: Element): boolean {
  if (!isTextControl(field)) return false;
  return field.value === "" || (field.selectionStart === 0 && field.selectionEnd === field.value.length);
}

/** Takes a key that is no step, in a field. `character` is the one that it types, if any. */
export function noteStroke(target: Element, event: KeyboardEvent, character?: string): void {
  const { strokes } = visitTo(fieldAt(target));
  const isAnew = startsAnew(target);
  if (isAnew) strokes.restart();
  if (character) {
    strokes.add(character);
    // A key that the field refuses leaves no edit.
    const time = Date.now();
    keyedAt = time;
    if (isTextControl(target)) later(() => void (event.defaultPrevented && noteLapse(time)));
    return;
  }
  if (event.key === "Backspace") strokes.takeBack();
  // A replay empties a field with a key too. A code editor's keys are its own, and an agent's fill has to use them.
  if (!(isAnew && event.key === "Delete") && !isCodeInput(target)) noteLapse();
}

/** Gives the run of an Enter in a field of many lines, which a later fill may replace. */
export function noteEnter(field: Element, isPlain: boolean): string {
  const current = visitTo(field);
  // Where a line takes Shift, a plain Enter would send the text.
  if (isPlain) current.strokes.add("\n");
  current.linesAtEnter = textOf(field).split("\n").length;
  return current.run;
}

/** Says that a field is about to change, or has, and then to what. */
export function noteEdit(target: Element, text?: string): void {
  const [field, began] = [fieldAt(target), keyedAt];
  if (edit?.visit.field !== field) finish();
  const current = visitTo(field);
  current.on ??= new Sighting(field);
  const now = Date.now();
  edit = { visit: current, time: edit?.time ?? began ?? now, end: now, text };
  // At once, since the page may quote it in an error.
  if (isSecretField(field) && text) noteSecret(current.run, text);
  clearTimeout(timer);
  timer = setTimeout(endEdit, PAUSE_MS);
}

function endEdit(): void {
  keyedAt = undefined;
  if (!edit) return;
  const { visit: current, time, end } = edit;
  const { field, on } = current;
  const text = (edit.text ?? textOf(field)).toWellFormed();
  const isPart = edit.text === undefined && editorText(field)?.partial;
  edit = undefined;
  if (text.split("\n").length <= (current.linesAtEnter ?? 0)) current.run = newRun();
  current.linesAtEnter = undefined;
  const { run } = current;
  const secret = text !== "" && (isSecretField(field) || repeatsSecret(text));
  if (isSecretField(field)) noteSecret(run, text);
  // A code editor indents what is typed, and closes its brackets.
  const typed = current.strokes.give(isCodeInput(field) ? "" : text, time, end) || undefined;
  later(() => {
    if (isPart || text.length > MAX_TEXT) return gapOf("a text was edited that is too long to be kept", time);
    const label = on?.name || (dom(field).getAttribute("name") ?? "");
    return deedOf({ action: "fill", text: secret ? undefined : text, typed }, on, { time, end, run, secret, label });
  });
}

/** An editor may take these events itself, and then no `input` follows. */
export function onEditorEvent(event: Event): void {
  const target = targetOf(event);
  if (event instanceof ClipboardEvent && event.isTrusted) {
    if (event.clipboardData?.types.join() === "Files") noteFile();
    else noteLapse();
  }
  // Formatting is a command's doing, which is a step of its own.
  const formats = event instanceof InputEvent && /^(format|insert\w*List)/.test(event.inputType);
  if (target && (isEditable(target) || isCodeInput(target)) && !formats) noteEdit(target);
}

/** An editor with an EditContext gets its text past the DOM. */
export function onFocus(event: Event): void {
  editContextOf(targetOf(event) ?? null)?.addEventListener("textupdate", onTextUpdate);
}

function onTextUpdate(event: Event): void {
  const field = event.isTrusted ? deepActiveElement() : null;
  if (field) noteEdit(field);
}

export function noteFile(): void {
  noteGap("a file was chosen: add an upload step for it");
}

export function onInput(event: Event): void {
  const target = targetOf(event) ?? null;
  if (target instanceof HTMLSelectElement) noteChoice(target);
  else if (matches(target, "input[type=file i]")) noteFile();
  else if (isTextControl(target) && !isCodeInput(target)) noteEdit(target, target.value);
  else if (isField(target) && edit?.visit.field === target) noteEdit(target);
}

function noteChoice(select: HTMLSelectElement): void {
  finish();
  if (matches(select, CARD_FIELD)) {
    noteGap("a choice in a card's field is left out");
    return;
  }
  const labels = [...select.options].map(({ label }) => squeezed(label));
  const options = [...select.selectedOptions].map(({ index, value }) => {
    const label = labels[index] ?? "";
    return (labels.indexOf(label) === index ? label : value).toWellFormed();
  });
  const [on, time] = [new Sighting(select), Date.now()];
  later(() => deedOf({ action: "select", options }, on, { time }));
}
