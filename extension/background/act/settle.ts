// Waits for what a step set off, and for nothing else.

import { REPLY_MS } from "../../shared/network.ts";
import { LATE, pause, within } from "../../shared/time.ts";
import { type Frame, FrameGone } from "../core/frame.ts";
import { conversing } from "../network/index.ts";
import { afterRequests } from "../network/queue.ts";
import type { Batch } from "./batch.ts";

/** For requests, timers and frames. A navigation of the tab may take until the call's deadline. */
const SETTLE_MS = 3000;
/** For the rest of a document that has been parsed. */
const AFTER_PARSE_MS = 1000;
/** For the browser to announce a navigation or a request that the page has asked for. */
const ANNOUNCE_MS = 250;
/** For the page to read a response and to make its next request. */
const REACTION_MS = 15;
/** For the page to finish reading its responses. */
const READING_MS = 250;
const MAX_ROUNDS = 8;

export async function settle(batch: Batch): Promise<void> {
  const { activity, tab } = batch;
  let giveUpAt = Date.now() + SETTLE_MS;
  const idle = () => tab.closed || !activity.busy;
  const parsed = () => tab.closed || activity.parsed;
  let awaitedReplies = false;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const seen = activity.events;
    await Promise.all(framesToAsk(batch).map((frame) => runDeferred(batch, frame, giveUpAt)));
    activity.phase = "wake";
    // Once only, since a page may send all the time.
    if (!awaitedReplies && (await awaitReplies(batch))) {
      awaitedReplies = true;
      continue;
    }
    if (idle() && (activity.events === seen || round > 0)) break;
    if (!parsed()) {
      if (!(await batch.when(activity.changed, parsed, batch.deadline))) break;
      giveUpAt = Date.now() + AFTER_PARSE_MS;
    }
    if (!(await batch.when(activity.changed, () => idle() || !parsed(), giveUpAt))) break;
    await pause(REACTION_MS);
  }
  if (activity.lastRequestAt > activity.startedAt && idle()) {
    await Promise.all(framesToAsk(batch).map((frame) => ignoringGone(awaitReadings(batch, frame))));
  }
  const { downloads } = activity;
  if (batch.trusted && downloads.takeNews()) await batch.when(downloads.changed, () => !downloads.unfinished, giveUpAt);
  if (!parsed()) batch.note("the tab is still loading");
  else if (activity.requests.size > 0) batch.note("requests that it made are still open: wait for what you expect");
  activity.rest();
}

function conversingFrames({ tab }: Batch): Frame[] {
  return tab.current ? tab.framesOf(tab.current).filter((frame) => conversing.has(frame)) : [];
}

/** Gives a server a moment to answer what the step sent on a WebSocket, and reports whether it took one. */
async function awaitReplies(batch: Batch): Promise<boolean> {
  const frames = conversingFrames(batch);
  if (frames.length === 0) return false;
  const since = batch.activity.startedAt;
  const asked = Promise.all(frames.map((frame) => frame.call("flushMessages", { since }).catch(() => false)));
  const waited = await batch.upTo(Math.min(batch.deadline, Date.now() + REPLY_MS), asked);
  if (waited !== LATE && !waited.includes(true)) return false;
  await pause(REACTION_MS);
  return true;
}

/** Makes sure that the host has the messages up to now. */
export async function collectMessages(batch: Batch): Promise<void> {
  const frames = batch.dialogs.current ? [] : conversingFrames(batch);
  if (frames.length === 0) return;
  await within(REPLY_MS, Promise.allSettled(frames.map((frame) => frame.call("flushMessages", {}))));
  await afterRequests(batch.tab.number);
}

/** Lets the page run the tasks that are queued, and no more. */
export async function yieldToPage(batch: Batch): Promise<void> {
  await Promise.all(framesToAsk(batch).map((frame) => ignoringGone(yieldFrame(batch, frame))));
  batch.activity.phase = "wake";
}

function framesToAsk({ tab, touched }: Batch): Frame[] {
  return tab.current ? tab.framesOf(tab.current).filter((frame) => frame.id === 0 || touched.has(frame)) : [];
}

async function ignoringGone(work: Promise<unknown>): Promise<void> {
  await work.catch((thrown) => {
    if (!(thrown instanceof FrameGone)) throw thrown;
  });
}

async function awaitReadings(batch: Batch, frame: Frame): Promise<void> {
  const read = await batch.upTo(Date.now() + READING_MS, frame.call("actReadings", null));
  // The page may be busy with what it has read.
  if (read === LATE) await batch.ask(frame, "actYield", null);
}

/** Reports whether the tab is hidden. */
async function yieldFrame(batch: Batch, frame: Frame): Promise<boolean> {
  const { activity } = batch;
  const { leaving, hidden, downloads } = await batch.ask(frame, "actAsked", null);
  for (const asked of downloads) if (asked.time >= activity.startedAt) activity.downloads.noteAsked(asked);
  if (leaving) await batch.when(activity.changed, () => activity.navigated, Date.now() + ANNOUNCE_MS);
  return hidden;
}

/** The browser announces a request by another route than the page's answers take, and at times a slower one. */
async function pendingOnceAnnounced(batch: Batch, frame: Frame) {
  const { activity } = batch;
  const pending = { ...(await batch.guard(frame.call("actPending", null))) };
  const calledAt = Math.min(Number(pending.lastCall) || 0, Date.now());
  if (activity.lastRequestAt < calledAt && calledAt > Date.now() - SETTLE_MS) await afterRequests(batch.tab.number);
  await batch.when(activity.changed, () => activity.lastRequestAt >= calledAt, calledAt + ANNOUNCE_MS);
  return pending;
}

function runDeferred(batch: Batch, frame: Frame, giveUpAt: number): Promise<void> {
  const run = async () => {
    const [hidden, { timers, frames }] = await Promise.all([
      yieldFrame(batch, frame),
      pendingOnceAnnounced(batch, frame),
    ]);
    if (!timers && !frames) return;
    batch.activity.phase = "wake";
    if (!batch.keepAwake(hidden) && frames) {
      batch.note("the page asked for an animation frame, which it gets only once its tab is shown");
    }
    if (frames) await batch.paint(frame);
    if (timers) await batch.upTo(Math.min(giveUpAt, batch.deadline), frame.call("actTimers", { briefOnly: false }));
    await yieldFrame(batch, frame);
    await pendingOnceAnnounced(batch, frame);
  };
  return ignoringGone(run());
}
