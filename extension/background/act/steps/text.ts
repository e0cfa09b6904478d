// type and press.
import type { Key } from "../../../shared/act.ts";
import type { Step } from "../../../shared/wire.gen.ts";
import type { Frame } from "../../core/frame.ts";
import { findReady, NotYet, withRetries } from "../aim.ts";
import type { Batch } from "../batch.ts";
import { Keyboard } from "../keyboard.ts";
import { chordOf, keysTyping, ON_MAC } from "../keys.ts";
import { namesElement } from "../named.ts";
import { differenceAfterKeys } from "./values.ts";

/** A hidden tab runs its timers once a second. */
const TIMERS_MS = 1500;

/** Gives the keyboard with the focus on the step's element, if it names one. */
async function keyboardFor(batch: Batch, step: Step, caret: "keep" | "end"): Promise<Keyboard> {
  const { keyboard, caretMisplaced } = await withRetries(batch, step, async (attempt) => {
    const needs = { enabled: true, onTop: step.selector !== "body" };
    const aimed = namesElement(step) ? await findReady(batch, step, attempt, needs) : undefined;
    const keyboard = new Keyboard(batch, aimed);
    if (aimed) return { keyboard, caretMisplaced: await keyboard.focusOn(aimed, caret) };
    if ((await keyboard.holder()).focus.on === "nothing" && step.action === "type") {
      throw new NotYet("nothing has the focus", "Give the step a ref, a selector or a name.");
    }
    return { keyboard, caretMisplaced: false };
  });
  if (caretMisplaced) await keyboard.press(chordOf(ON_MAC ? "Meta+ArrowDown" : "Control+End"), false);
  return keyboard;
}

export async function type(batch: Batch, step: Step): Promise<void> {
  const { text = "" } = step;
  const keys = keysTyping(text);
  const keyboard = await keyboardFor(batch, step, "end");
  if (keys.length === 0) return;
  const { frame, focus } = await keyboard.holder();
  // A code editor renders with the next frame.
  const readable = focus.on !== "code" || (await batch.ensureFrames(frame));
  const rendered = () => (focus.on === "code" ? batch.paint(frame) : batch.ask(frame, "actYield", null));
  if (focus.on === "code") await rendered();
  await pressEach(batch, keyboard, frame, keys);
  await rendered();
  const fields = await batch.ask(frame, "actTyped", null);
  const difference = readable
    ? differenceAfterKeys(fields, text)
    : "the editor draws its text only once its tab is shown, so it was not read back";
  if (difference) batch.note(difference);
}

export async function pressEach(batch: Batch, keyboard: Keyboard, frame: Frame, keys: Key[]): Promise<void> {
  for (const [index, key] of keys.entries()) {
    const isLast = index === keys.length - 1;
    // The key follows a later question to this frame, so this one need not be waited for.
    frame.ask("actBeforeKey", { first: index === 0 }).catch(() => {});
    await keyboard.press([key], isLast);
    if (!isLast) await betweenKeys(batch, frame);
  }
}

/** Gives an input what a person's pace would: the time to pass the focus on, or to put the caret right. */
async function betweenKeys(batch: Batch, frame: Frame): Promise<void> {
  const [box, { hidden }, pending] = await Promise.all([
    batch.ask(frame, "actBox", null),
    batch.ask(frame, "actYield", null),
    batch.guard(frame.call("actPending", null)),
  ]);
  if (box === "none") return;
  const timers = box === "full" ? pending.timers : pending.brief;
  const frames = box !== "other" && pending.frames;
  if (!timers && !frames) return;
  if (!batch.keepAwake(hidden) && box === "other") return;
  if (frames) await batch.paint(frame);
  if (timers)
    await batch.upTo(
      Math.min(Date.now() + TIMERS_MS, batch.deadline),
      frame.call("actTimers", { briefOnly: box !== "full" }),
    );
  await batch.ask(frame, "actYield", null);
}

export async function press(batch: Batch, step: Step): Promise<void> {
  const keyboard = await keyboardFor(batch, step, "keep");
  await keyboard.press(chordOf(step.key ?? ""), true);
}
