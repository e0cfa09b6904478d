// Makes a press of each key that does more than edit a text or work the browser.
import type { Deed } from "../../shared/wire.gen.ts";
import { isCodeInput } from "../act/editors.ts";
import { isField, isTextControl } from "../act/focus.ts";
import { matches } from "../snapshot/members.ts";
import { isControlRole, roleOf } from "../snapshot/role.ts";
import { closest, isOffLimits } from "../snapshot/tree.ts";
import { deedOf, finish, gapOf, later, unfinished } from "./outbox.ts";
import { isSecretField } from "./secrets.ts";
import { nameNow, Sighting } from "./sighting.ts";
import { forgetName, noteEdit, noteEnter, noteStroke, targetOf } from "./typing.ts";

const NAMED =
  /^(Enter|Escape|Tab|Backspace|Delete|Insert|Home|End|Page(Up|Down)|Arrow\w+|F([1-9]|1[0-2])|ContextMenu)$/;
/** With Control or Meta, in a field. */
const EDITS = /^([vxzy]|Backspace|Delete)$/i;
const SELECTS = /^([ac]|Arrow\w+|Home|End|Insert)$/i;
/** These take the arrows for their value. */
const STEPPED =
  "select, input:not([type=text i], [type=search i], [type=email i], [type=url i], [type=tel i], :not([type]))";
/** More characters than this in a row, which the page did not take, may be a password that missed its field. */
const MAX_LETTERS = 3;
const MAX_HELD = 200;
/** A key's click comes with its press or its release. */
const CLICK_MS = 50;

interface Letter {
  event: KeyboardEvent;
  deed: () => Deed;
}

let letters: Letter[] = [];
let lettersAt = 0;
let keyAt = 0;
let last: Sighting | undefined;

unfinished.add(endLetters);

export function followsKey(): boolean {
  return Date.now() - keyAt < CLICK_MS;
}

export function onKeyUp(): void {
  keyAt = Date.now();
}

export function modifiersOf({ ctrlKey, metaKey, altKey, shiftKey }: MouseEvent | KeyboardEvent): string[] {
  return [ctrlKey && "Control", metaKey && "Meta", altKey && "Alt", shiftKey && "Shift"].filter(
    (name) => name !== false,
  );
}

function isCharacter(key: string): boolean {
  return [...key].length === 1;
}

/** AltGr is Control and Alt on Windows. */
function isCommand({ ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  return metaKey || (ctrlKey && !altKey);
}

function chordOf(event: KeyboardEvent): string {
  const { key } = event;
  const isShifted = isCharacter(key) && key !== " " && !(isCommand(event) && /[a-z]/i.test(key));
  const modifiers = modifiersOf(event).filter((name) => name !== "Shift" || !isShifted);
  return [...modifiers, key === " " ? "Space" : isCommand(event) && isCharacter(key) ? key.toLowerCase() : key].join(
    "+",
  );
}

/** What a key is to the field that it is pressed in. */
function useIn(field: Element, event: KeyboardEvent): "edit" | "caret" | "step" {
  const { key } = event;
  if (/^(Enter|Escape|Tab|F\d+)$/.test(key)) return "step";
  if (isSecretField(field)) return "caret";
  if (isCommand(event)) return EDITS.test(key) ? "edit" : SELECTS.test(key) ? "caret" : "step";
  // In an empty field it removes the tag before it, or goes back a box.
  if (key === "Backspace" && field instanceof HTMLInputElement && field.value === "") return "step";
  if (isCharacter(key) || key === "Backspace" || key === "Delete") return "edit";
  const hasList =
    field instanceof HTMLInputElement
      ? !matches(field, STEPPED)
      : matches(field, "[aria-activedescendant], [aria-expanded=true]");
  return hasList && /^Arrow(Up|Down)$/.test(key) ? "step" : "caret";
}

/** Without a target, a press goes to whatever has the focus, where the steps before have put it. */
function sight(target: Element): Sighting | undefined {
  if (!isControlRole(roleOf(target)) && !closest(target, isOffLimits)) return undefined;
  if (last?.element !== target || Date.now() - keyAt > 1000 || last.name !== nameNow(target))
    last = new Sighting(target);
  return last;
}

/** Reports whether the key may be a step. */
export function onKeyDown(event: KeyboardEvent): boolean {
  const { key, isComposing, keyCode } = event;
  const target = targetOf(event);
  const isKnown = typeof key === "string" && (isCharacter(key) || NAMED.test(key));
  // Some input methods end a composition before its Enter arrives.
  const isStep = target && isKnown && !isComposing && keyCode !== 229 && noteKey(target, event);
  keyAt = Date.now();
  return isStep === true;
}

function noteKey(target: Element, event: KeyboardEvent): boolean {
  const { key } = event;
  const inField = isField(target);
  const use = inField
    ? useIn(target, event)
    : matches(target, "select") && !/^(Escape|Tab)$/.test(key)
      ? "caret"
      : "step";
  if (use === "edit" && (!isTextControl(target) || isCodeInput(target))) noteEdit(target);
  const selectsAll = isCommand(event) && key.toLowerCase() === "a";
  if (use !== "step" && inField && !selectsAll)
    noteStroke(target, event, isCharacter(key) && !isCommand(event) ? key : undefined);
  if (use !== "step") return false;
  const isLetter = isCharacter(key) && key !== " " && !isCommand(event);
  if (!isLetter || letters.length === 0 || letters.length >= MAX_HELD) finish();
  const [on, time, chord] = [sight(target), Date.now(), chordOf(event)];
  const breaksLine = inField && key === "Enter" && !isCommand(event) && !(target instanceof HTMLInputElement);
  const run = breaksLine ? noteEnter(target, chord === "Enter") : undefined;
  if (!breaksLine) forgetName();
  const deed = () =>
    deedOf({ action: "press", key: chord }, on, { time, run, aside: key === "Tab" && !event.defaultPrevented });
  if (!isLetter) later(() => (event.defaultPrevented || !needsTaking(event) ? deed() : undefined));
  else if (letters.push({ event, deed }) === 1) lettersAt = time;
  return true;
}

/** Such a key is the browser's or the system's, unless the page takes it. */
function needsTaking(event: KeyboardEvent): boolean {
  const { key, repeat, altKey } = event;
  if (repeat || /^F\d/.test(key)) return true;
  return (isCommand(event) || altKey) && (!isCharacter(key) ? key !== "Enter" : /[acflnpqrtvwij\d=+-]/i.test(key));
}

function endLetters(): void {
  const [held, time] = [letters, lettersAt];
  letters = [];
  if (held.length === 0) return;
  later(() => {
    const untaken = new Set(held.filter(({ event }) => !event.defaultPrevented).map(({ event }) => event.key));
    if (untaken.size <= MAX_LETTERS) return held.map(({ deed }) => deed());
    return gapOf("characters were typed outside any field, and are left out in case they were a secret", time);
  });
}
