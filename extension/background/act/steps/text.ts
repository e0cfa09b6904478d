// fill, type and press.
import type { Field } from "../../../shared/act.ts";
import { Failure } from "../../../shared/failure.ts";
import type { Step } from "../../../shared/wire.gen.ts";
import type { Located } from "../../snapshot/frames.ts";
import { type Aimed, findReady, NotYet, patiently, unlessObstacle } from "../aim.ts";
import type { Batch } from "../batch.ts";
import { Keyboard } from "../keyboard.ts";
import { chordOf, keysTyping } from "../keys.ts";
import { noteScripted, readBack } from "./verify.ts";

const SHOWN_CHARS = 200;

export async function fill(batch: Batch, step: Step): Promise<void> {
  const { text = "" } = step;
  const { aimed, keyboard, before } = await patiently(batch, step, async (attempt) => {
    const aimed = await findReady(batch, step, attempt);
    const before = unlessObstacle<Field>(await batch.ask(aimed.frame, "actField", { ref: aimed.ref, text }));
    const keyboard = new Keyboard(batch, aimed);
    await keyboard.focusOn(aimed, before.kind === "picker" ? "keep" : "all");
    return { aimed, keyboard, before };
  });
  await replaceValue(batch, aimed, keyboard, before, text);
  const read = async ({ frame, ref }: Located) => unlessObstacle<Field>(await batch.ask(frame, "actField", { ref }));
  const after = await readBack(batch, step, aimed, read);
  if (!after) return;
  const difference = differenceIn(after, text);
  if (difference && after.value === before.value)
    throw new Failure("not_actionable", `the value did not change: ${difference}`, "Try type, which sends each key.");
  if (difference) batch.note(difference);
  batch.recheck = async () => {
    const later = await read(aimed);
    const change = later.value !== after.value && differenceIn(later, text);
    if (change) batch.note(`the page then changed it: ${change}`);
  };
}

function differenceIn(field: Field, text: string): string {
  if (comparable(field, field.value) === comparable(field, text)) return "";
  return field.secret
    ? `${field.label} holds other text than was filled in (${field.value.length} characters for ${text.length})`
    : `${field.label} holds ${shown(field.value)}, not ${shown(text)}`;
}

async function replaceValue(batch: Batch, { frame, ref }: Aimed, keyboard: Keyboard, field: Field, text: string) {
  if (field.kind === "editor") {
    // An editor keeps a selection of its own, and may render only a part of its text.
    await keyboard.press(chordOf("ControlOrMeta+a"), false);
    await keyboard.requireFocusOn(frame, ref);
  }
  batch.unverified = "the value";
  if (field.kind === "picker") {
    noteScripted(batch);
    batch.lastInput();
    await batch.commit(frame, () => batch.input(frame, "actFill", { ref, text }));
  } else if (!text && (keyboard.devices.real || field.kind !== "text")) {
    await keyboard.press(chordOf("Delete"), true);
  } else {
    batch.lastInput();
    await batch.commit(frame, () => keyboard.devices.replace(frame, ref, text));
  }
}

/** An editor turns line breaks into blocks and spaces into other spaces, and a colour is kept in lower case. */
function comparable({ kind }: Field, text: string): string {
  if (kind === "text") return text.replace(/\r\n?/g, "\n");
  return kind === "picker" ? text.toLowerCase() : text.replace(/\s+/g, " ").trim();
}

function shown(text: string): string {
  return JSON.stringify(text.length > SHOWN_CHARS ? `${text.slice(0, SHOWN_CHARS).toWellFormed()}…` : text);
}

/** Gives the keyboard with the focus on the step's element, if it names one. */
function keyboardFor(batch: Batch, step: Step, caret: "keep" | "end"): Promise<Keyboard> {
  return patiently(batch, step, async (attempt) => {
    const named = step.ref !== undefined || step.selector !== undefined;
    const aimed = named ? await findReady(batch, step, attempt, { enabled: true, onTop: !isPage(step) }) : undefined;
    const keyboard = new Keyboard(batch, aimed);
    if (aimed) await keyboard.focusOn(aimed, caret);
    else if ((await keyboard.holder()).focus.on === "nothing" && step.action === "type") {
      throw new NotYet("nothing has the focus", "Give the step a ref or selector.");
    }
    return keyboard;
  });
}

function isPage({ selector }: Step): boolean {
  return selector === "body";
}

export async function type(batch: Batch, step: Step): Promise<void> {
  const keys = keysTyping(step.text ?? "");
  const keyboard = await keyboardFor(batch, step, "end");
  const read = async () => {
    const { frame, focus } = await keyboard.holder();
    return focus.on === "field" ? unlessObstacle<Field>(await batch.ask(frame, "actField", {})) : undefined;
  };
  const before = await read();
  for (const key of keys) await keyboard.press([key], key === keys.at(-1));
  // Enter and Tab send a field's text away, or the focus.
  if (!before || keys.length === 0 || /[\t\r\n]/.test(step.text ?? "")) return;
  const after = await read().catch(() => undefined);
  if (after?.label !== before.label) return;
  if (after.value === before.value) batch.note(`the keys left the value of ${after.label} as it was`);
  else if (!after.secret && !comparable(after, after.value).includes(comparable(after, step.text ?? ""))) {
    batch.note(`${after.label} holds ${shown(after.value)}`);
  }
}

export async function press(batch: Batch, step: Step): Promise<void> {
  const keyboard = await keyboardFor(batch, step, "keep");
  await keyboard.press(chordOf(step.key ?? ""), true);
}
