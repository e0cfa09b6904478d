// The synthetic keyboard. A browser does nothing of its own for a made-up key, so the usual defaults are here too.

import type { Key } from "../../shared/act.ts";
import { dom, matches } from "../snapshot/members.ts";
import { deepActiveElement } from "../snapshot/tree.ts";
import { own } from "../trail/own.ts";
import { moveCaret } from "./caret.ts";
import { announceChange, commit, edit } from "./editing.ts";
import { editContextOf } from "./editors.ts";
import { isEditable, isField, isTextControl, moveFocus, tabFrom } from "./focus.ts";

const CARET_MOVES: Record<string, [direction: string, unit: string, largerUnit: string]> = {
  ArrowLeft: ["left", "character", "word"],
  ArrowRight: ["right", "character", "word"],
  ArrowUp: ["backward", "line", "paragraph"],
  ArrowDown: ["forward", "line", "paragraph"],
  Home: ["backward", "lineboundary", "documentboundary"],
  End: ["forward", "lineboundary", "documentboundary"],
};
const ARROWS: Record<string, number> = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };
const BUTTON = "button, summary, input:is([type=button], [type=submit], [type=reset], [type=image])";

/** A space clicks on its release. */
let spaceOn: Element | undefined;

function fire(target: Element, type: string, { key, code, keyCode, text, modifiers }: Key): boolean {
  const charCode = type === "keypress" ? (text.codePointAt(0) ?? 0) : 0;
  const codes = { charCode, keyCode: charCode || keyCode, which: charCode || keyCode };
  const init = { bubbles: true, cancelable: true, composed: true, view: window, key, code, ...codes, ...modifiers };
  return dom(target).dispatchEvent(own(new KeyboardEvent(type, init)));
}

function active(): Element {
  return deepActiveElement() ?? dom(document).documentElement;
}

export function keyDown(key: Key): void {
  if (!fire(active(), "keydown", key)) return;
  const target = active();
  if (key.text && !fire(target, "keypress", key)) return;
  if (key.key === "Tab") tabFrom(target, key.modifiers.shiftKey);
  else if (key.key === "Escape") dismissTopLayer();
  else if (key.key === "Enter") enter(target, key);
  else if (stepValue(target, key.key)) announceChange(target);
  else if (isField(target)) editWith(target, key);
  else if (key.key === " ") spaceOn = target;
}

export function keyUp(key: Key): void {
  const [target, pressed] = [active(), spaceOn];
  spaceOn = undefined;
  const clicks = target === pressed && matches(target, `${BUTTON}, input[type=checkbox], input[type=radio]`);
  if (fire(target, "keyup", key) && clicks) dom(target as HTMLElement).click();
}

function dismissTopLayer(): void {
  const top = [...dom(document).querySelectorAll<HTMLElement>(":popover-open:not([popover=manual]), dialog:modal")].at(
    -1,
  );
  if (!(top instanceof HTMLDialogElement)) dom(top)?.hidePopover();
  else if (dom(top).dispatchEvent(new Event("cancel", { cancelable: true }))) top.close();
}

function enter(target: Element, { modifiers }: Key): void {
  if (target instanceof HTMLTextAreaElement) edit(target, "insertLineBreak");
  else if (isEditable(target) || editContextOf(target))
    edit(target, modifiers.shiftKey ? "insertLineBreak" : "insertParagraph");
  else if (matches(target, `${BUTTON}, a[href]`)) dom(target as HTMLElement).click();
  else if (target instanceof HTMLInputElement) {
    commit(target);
    if (target.form) submitImplicitly(target.form);
  }
}

function submitImplicitly(form: HTMLFormElement): void {
  const controls = [...dom(form).elements] as HTMLInputElement[];
  const button = controls.find(({ type }) => type === "submit");
  if (button) button.click();
  else if (controls.filter((each) => each instanceof HTMLInputElement && isTextControl(each)).length === 1) {
    dom(form).requestSubmit();
  }
}

/** Reports whether an arrow key changed the value of a select, a number or a range. */
function stepValue(target: Element, key: string): boolean {
  const step = ARROWS[key];
  if (!step) return false;
  if (target instanceof HTMLSelectElement) {
    const options = [...target.options].filter((each) => each.selected || !matches(each, ":disabled"));
    const next = options[options.findIndex(({ selected }) => selected) + step];
    if (next) target.selectedIndex = next.index;
    return next !== undefined;
  }
  if (!(target instanceof HTMLInputElement) || target.readOnly) return false;
  const vertical = key === "ArrowUp" || key === "ArrowDown";
  if (target.type === "radio") stepRadio(target, step);
  if (target.type !== "range" && !(target.type === "number" && vertical)) return false;
  const [before, by] = [target.value, vertical ? -step : step];
  if (target.step === "any") target.valueAsNumber = (target.valueAsNumber || 0) + by;
  else target.stepUp(by);
  return target.value !== before;
}

function stepRadio(radio: HTMLInputElement, step: number): void {
  const all = dom(radio.getRootNode() as ParentNode).querySelectorAll<HTMLInputElement>("input[type=radio]:enabled");
  const group = [...all].filter(({ name, form }) => name === radio.name && form === radio.form);
  const next = group.at((group.indexOf(radio) + step) % group.length);
  moveFocus(next);
  next?.click();
}

function editWith(target: HTMLElement, { key, text, modifiers }: Key): void {
  const shortcut = modifiers.ctrlKey || modifiers.metaKey;
  const caret = CARET_MOVES[key];
  if (text) edit(target, "insertText", text);
  else if (caret) moveCaret(target, caret[0], caret[shortcut ? 2 : 1], modifiers.shiftKey);
  else if (key === "Backspace") edit(target, "deleteContentBackward");
  else if (key === "Delete") edit(target, "deleteContentForward");
  else if (shortcut && key.toLowerCase() === "a") dom(document).execCommand("selectAll");
  else if (shortcut && key.toLowerCase() === "z") edit(target, modifiers.shiftKey ? "historyRedo" : "historyUndo");
}
