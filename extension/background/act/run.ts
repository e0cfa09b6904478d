// Runs the steps of a batch in order, and says what they caused.
import { errorObject, Failure } from "../../shared/failure.ts";
import type { ActResult, ErrorObject, Step, StepAction } from "../../shared/wire.gen.ts";
import { isOpen, requireOpen } from "../core/access.ts";
import type { Caller } from "../core/caller.ts";
import { FrameGone } from "../core/frame.ts";
import { settings } from "../core/settings.ts";
import type { Page } from "../core/tabs.ts";
import { currentPage, goneFailure, refOf } from "../core/target.ts";
import { awaitAppStart } from "../trial/start.ts";
import { Batch, Blocked } from "./batch.ts";
import { Changes } from "./changes.ts";
import { collectMessages, settle, yieldToPage } from "./settle.ts";
import { dialog } from "./steps/dialog.ts";
import { drag } from "./steps/drag.ts";
import { fill } from "./steps/fill.ts";
import { check, select } from "./steps/forms.ts";
import { click, hover } from "./steps/pointer.ts";
import { reload, requireReloadable } from "./steps/reload.ts";
import { scroll } from "./steps/scroll.ts";
import { press, type } from "./steps/text.ts";
import { upload } from "./steps/upload.ts";
import { wait } from "./steps/wait.ts";
import { confirmNavigating, isNavigating } from "./traffic.ts";

// biome-ignore format: a table
const ACTIONS: Record<StepAction, (batch: Batch, step: Step) => Promise<void>> = {
  click, hover, fill, type, press, select, check, scroll, drag, upload, dialog, wait, reload,
};

export async function runBatch(first: Page, steps: Step[], deadline: number, caller: Caller): Promise<ActResult> {
  const { tab } = first;
  const start = { url: first.url, entries: tab.sequence.last, requests: tab.requestSequence.last };
  const earlier = new Set(tab.pages.values());
  const batch = new Batch(tab, steps, deadline, caller);
  const changes = new Changes(batch);
  batch.takeBaseline = () => changes.follow();
  try {
    const failure = await runSteps(batch);
    if (!failure) await awaitAppStart(tab, deadline);
    caller.require();
    const last = await currentPage(tab);
    const diff = await changes.finish(last);
    await collectMessages(batch);
    const { loadError, opened } = batch.activity;
    if (loadError) batch.notes.push(`The page failed to load: ${loadError}.`);
    if (tab.closed) batch.notes.push("The tab has closed.");
    const visited = [...new Set([first, ...[...tab.pages.values()].filter((page) => !earlier.has(page)), last])];
    const synthetic = batch.usedSynthetic || batch.attachFailed || !settings.debugger;
    return {
      ...(await refOf(last)),
      done: batch.done,
      input: synthetic ? "synthetic" : "trusted",
      failure,
      ...diff,
      navigated: last !== first || last.url !== start.url,
      opened,
      downloads: batch.activity.downloads.list(),
      dialog: batch.dialogs.current,
      notes: batch.notes,
      entries: { from: start.entries, to: tab.sequence.last },
      requests: { from: start.requests, to: tab.requestSequence.last },
      startedAt: batch.activity.startedAt,
      documents: visited.filter(({ site }) => isOpen(site)).map(({ id }) => id),
    };
  } finally {
    batch.close();
  }
}

async function runSteps(batch: Batch): Promise<ErrorObject | undefined> {
  for (const step of batch.steps) {
    batch.beginStep();
    try {
      await prepare(batch, step).catch((thrown) => {
        if (!(thrown instanceof Blocked && step.action === "dialog")) throw thrown; // That is the one to answer.
      });
      await ACTIONS[step.action](batch, step);
    } catch (thrown) {
      const failure = await failureOf(batch, thrown);
      if (failure) {
        if (batch.progress !== "none") await afterStep(batch, yieldToPage);
        return failure;
      }
    }
    const next = batch.steps[batch.done + 1];
    // A wait may be for something that is over by the time the page has settled.
    const watchful = (next?.action === "wait" && !next.gone) || next?.action === "dialog";
    await afterStep(batch, watchful ? yieldToPage : settle);
    batch.touched.clear();
    batch.done++;
  }
  return undefined;
}

async function prepare(batch: Batch, step: Step): Promise<void> {
  const { tab, dialogs, activity } = batch;
  await batch.caller.confirm();
  const page = await currentPage(tab);
  if (tab.closed) throw await goneFailure(page);
  if (step.action === "dialog" && (dialogs.current || batch.answered.length > 0)) return;
  if (dialogs.current) throw new Blocked();
  if (step.action === "wait" && (isNavigating(tab) || (step.url !== undefined && !isOpen(page.site)))) return;
  if (step.action !== "dialog" && (await confirmNavigating(tab))) {
    activity.loading.set(0, "start");
    await settle(batch);
  }
  const shown = await currentPage(tab);
  requireOpen(shown.site, [], shown.details);
  if (step.action === "reload") await requireReloadable(batch, shown);
  if (batch.steps.some(({ action }) => action !== "wait")) await batch.attach();
  if (!["wait", "dialog", "reload"].includes(step.action)) await batch.ensureDrawn(shown);
  // A click does this together with its first look at the element, and a reload has no use for it.
  if (step.action !== "click" && step.action !== "reload") await batch.takeBaseline();
}

/** The step is done, whatever keeps the page from settling. */
async function afterStep(batch: Batch, waitFor: (batch: Batch) => Promise<void>): Promise<void> {
  try {
    if (!batch.dialogs.current) await waitFor(batch);
    // An element that has gone since has nothing more to tell.
    if (!batch.dialogs.current) await batch.recheck?.().catch(() => {});
  } catch (thrown) {
    if (thrown instanceof Failure && thrown.code === "page_busy") batch.note("the page has not answered since");
  }
}

/** Gives undefined for what merely cut short the checks after a step's input. */
async function failureOf(batch: Batch, thrown: unknown): Promise<ErrorObject | undefined> {
  const { progress, unverified, tab, dialogs } = batch;
  const blocked = thrown instanceof Blocked;
  if (!blocked && !(thrown instanceof FrameGone) && !tab.closed) return errorObject(thrown);
  if (progress === "all") {
    const cause = blocked ? "a dialog opened" : "the document went away";
    if (unverified) batch.note(`${cause} before ${unverified} could be read back`);
    return undefined;
  }
  const consequence = progress === "none" ? ", so no input was sent" : " after a part of the input";
  if (blocked) {
    const hint = dialogs.current?.answerable ? "Answer it with a dialog step." : "Ask the user to answer it.";
    return errorObject(new Failure("dialog_open", `a dialog blocks the page${consequence}`, hint));
  }
  const successor = tab.closed ? undefined : (await currentPage(tab)).id;
  const message = `${tab.closed ? "the tab was closed" : "the document went away"}${consequence}`;
  return errorObject(new Failure("page_gone", message, "See what the tab shows now.", { successor }));
}
