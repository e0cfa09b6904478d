import type { Field } from "../../../shared/act.ts";
import { Failure } from "../../../shared/failure.ts";
import { pause } from "../../../shared/time.ts";
import type { Step } from "../../../shared/wire.gen.ts";
import type { Located } from "../../snapshot/frames.ts";
import { type Aimed, findReady, unlessObstacle, withRetries } from "../aim.ts";
import type { Batch } from "../batch.ts";
import { Keyboard } from "../keyboard.ts";
import { chordOf, keysTyping } from "../keys.ts";
import { pressEach } from "./text.ts";
import { differenceIn } from "./values.ts";
import { noteScripted, readBack } from "./verify.ts";

/** How long a code editor gets to take a paste in. Monaco first asks its plug-ins. */
const PASTE_MS = 1000;
const PASTE_POLL_MS = 20;
/** How long the page gets to take a paste back. Monaco tells it after the event, so its timers are not seen. */
const UNDO_MS = 150;

export async function fill(batch: Batch, step: Step): Promise<void> {
  const { text = "" } = step;
  const { aimed, keyboard, before } = await withRetries(batch, step, async (attempt) => {
    const aimed = await findReady(batch, step, attempt);
    const before = unlessObstacle<Field>(await batch.ask(aimed.frame, "actField", { ref: aimed.ref, text }));
    const keyboard = new Keyboard(batch, aimed);
    await keyboard.focusOn(aimed, before.kind === "picker" ? "keep" : "all");
    return { aimed, keyboard, before };
  });
  if (before.kind === "code") return fillCode(batch, step, aimed, keyboard);
  await replaceValue(batch, aimed, keyboard, before, step);
  const read = async ({ frame, ref }: Located) => unlessObstacle<Field>(await batch.ask(frame, "actField", { ref }));
  const after = await readBack(batch, step, aimed, read);
  if (!after) return;
  judge(batch, before, after, text);
  if (before.kind === "editor" && !text.endsWith("\n")) await batch.input(aimed.frame, "actCaretToEnd", {});
  batch.recheck = async () => {
    const later = await read(aimed);
    const change = later.value !== after.value && differenceIn(later, text);
    if (change) batch.note(`the page then changed it: ${change}`);
  };
}

function judge(batch: Batch, before: Field, after: Field, text: string): void {
  const difference = differenceIn(after, text);
  if (difference && after.value === before.value)
    throw new Failure("not_actionable", `the value did not change: ${difference}`, "Try type, which sends each key.");
  if (difference) batch.note(difference);
}

/** An editor keeps a selection of its own, and may render only a part of its text. */
async function selectAll(keyboard: Keyboard, { frame, ref }: Located): Promise<void> {
  await keyboard.press(chordOf("ControlOrMeta+a"), false);
  await keyboard.requireFocusOn(frame, ref);
}

async function replaceValue(batch: Batch, aimed: Aimed, keyboard: Keyboard, field: Field, step: Step) {
  const { frame, ref } = aimed;
  const { text = "", typed } = step;
  if (field.kind === "editor") await selectAll(keyboard, aimed);
  batch.unverified = "the value";
  if (field.kind === "picker") {
    noteScripted(batch);
    batch.lastInput();
    await batch.commit(frame, () => batch.input(frame, "actFill", { ref, text }));
  } else if (text && typed) {
    await pressEach(batch, keyboard, frame, keysTyping(text));
  } else if (!text && (keyboard.devices.real || field.kind !== "text")) {
    await keyboard.press(chordOf("Delete"), true);
  } else {
    batch.lastInput();
    await batch.commit(frame, () => keyboard.devices.replace(frame, ref, text));
  }
}

/** Pastes, since typed text would be indented and its brackets closed, and reads the whole model back by a copy. */
async function fillCode(batch: Batch, step: Step, aimed: Aimed, keyboard: Keyboard): Promise<void> {
  const { text = "" } = step;
  const { frame, ref } = aimed;
  let editor: Located = aimed;
  const readAll = async (at: Located) => {
    // The page may have put a new editor in its place.
    if (at.ref === editor.ref) await keyboard.requireFocusOn(at.frame, at.ref);
    else await keyboard.focusOn(at, "keep");
    editor = at;
    await selectAll(keyboard, at);
    return batch.ask(at.frame, "actCopy", { ref: at.ref });
  };
  const deselect = () => keyboard.press(chordOf("ArrowRight"), false);
  const before = await readAll(editor);
  batch.unverified = "the value";
  if (text) {
    batch.lastInput();
    const pasted = await batch.commit(frame, () => batch.input(frame, "actPaste", { ref, text }));
    if (!pasted) await keyboard.devices.replace(frame, ref, text);
  } else await keyboard.press(chordOf("Delete"), true);
  const giveUpAt = Math.min(Date.now() + PASTE_MS, batch.deadline - PASTE_MS / 4);
  let after = await readBack(batch, step, editor, readAll);
  while (after?.value === before.value && differenceIn(after, text) && Date.now() < giveUpAt) {
    await pause(PASTE_POLL_MS);
    after = await readBack(batch, step, editor, readAll);
  }
  if (!after) return;
  const { value } = after;
  const recheckAt = Math.min(Date.now() + UNDO_MS, batch.deadline - PASTE_MS / 4);
  await deselect();
  judge(batch, before, after, text);
  batch.recheck = async () => {
    await batch.caller.during(pause(Math.max(0, recheckAt - Date.now())));
    // These keys are no input of the step's, whose effects would be waited for.
    const { phase } = batch.activity;
    try {
      const later = await readAll(editor);
      const change = later.value !== value && differenceIn(later, text);
      if (change) batch.note(`the page then changed it: ${change}`);
      await deselect();
    } finally {
      batch.activity.phase = phase;
    }
  };
}
