import { Failure } from "../../../shared/failure.ts";
import { pause } from "../../../shared/time.ts";
import type { Step } from "../../../shared/wire.gen.ts";
import { isOpen } from "../../core/access.ts";
import { type Frame, FrameGone } from "../../core/frame.ts";
import { currentPage, goneFailure, refOf } from "../../core/target.ts";
import { isOffLimits, type Located, openFrames, ownerOf } from "../../snapshot/frames.ts";
import { locateAll } from "../../snapshot/locate.ts";
import type { Batch } from "../batch.ts";
import { findNamed, isNamedOrNarrowed, namesElement, wordsFor } from "../named.ts";

const POLL_MS = 25;
/** Looking takes at most a fifth of a large page's time. */
const REST_FACTOR = 4;
const MAX_REST_MS = 500;

export async function wait(batch: Batch, step: Step): Promise<void> {
  const startedAt = Date.now();
  const giveUpAt = Math.min(startedAt + (step.timeoutMs ?? Number.POSITIVE_INFINITY), batch.deadline);
  if (step.url === undefined && step.text === undefined && !namesElement(step)) {
    await batch.upTo(giveUpAt, new Promise(() => {}));
    if (startedAt + (step.timeoutMs ?? 0) <= batch.deadline) return;
    throw new Failure("timeout", `the call's time ran out after ${Date.now() - startedAt} ms of the pause`);
  }
  if (step.ref !== undefined && step.ref > batch.tab.refSequence.last) {
    throw new Failure("stale_ref", `no snapshot of this tab has given out the ref [${step.ref}]`);
  }
  for (;;) {
    const lookedAt = Date.now();
    const unmet = await unmetIn(batch, step).catch((thrown) => {
      if (thrown instanceof FrameGone) return "the tab is loading another document";
      throw thrown;
    });
    if (!unmet) return;
    if (Date.now() >= giveUpAt) {
      const hint = "Take a snapshot to see the page's state, or give the step a longer timeoutMs.";
      throw new Failure("timeout", `after ${Date.now() - startedAt} ms, ${unmet}`, hint);
    }
    const rest = Math.min(Math.max(POLL_MS, (Date.now() - lookedAt) * REST_FACTOR), MAX_REST_MS);
    await batch.upTo(Math.min(Date.now() + rest, giveUpAt), pause(rest));
  }
}

interface Sought {
  text?: string;
  refs?: number[];
}

/** A document cannot tell that the element of its frame is hidden or ignored. */
async function isShown(batch: Batch, frame: Frame, sought: Sought): Promise<boolean> {
  if (!(await batch.ask(frame, "actShows", sought))) return false;
  const owner = await batch.guard(ownerOf(frame));
  return !owner || (!(await batch.guard(isOffLimits(frame))) && isShown(batch, owner.frame, { refs: [owner.ref] }));
}

/** Nothing is left within an element that has gone. */
function noneIfStale(thrown: unknown): Located[] {
  if (thrown instanceof Failure && thrown.code === "stale_ref") return [];
  throw thrown;
}

/** Says which condition does not hold, if any. */
async function unmetIn(batch: Batch, step: Step): Promise<string> {
  const { url, text, selector, ref, gone = false } = step;
  const byName = isNamedOrNarrowed(step);
  const onlyUrl = text === undefined && !namesElement(step);
  const page = await currentPage(batch.tab);
  if (batch.tab.closed) throw await goneFailure(page);
  if (url !== undefined) {
    // Of a site that is not allowed this is the origin alone, so that waiting reveals no more than `pages` does.
    const { url: shown } = await refOf(page);
    if (shown.toLowerCase().includes(url.toLowerCase()) === gone) return `the tab is at ${shown}`;
    if (!isOpen(page.site) && onlyUrl) return "";
    if (!isOpen(page.site)) return `the tab is at ${shown}, which is not allowed`;
  }
  if (onlyUrl) return "";
  const top = await batch.top();
  if (batch.trusted) await batch.ensureFrames(top);
  const shows = async (sought: (frame: Frame) => Sought) =>
    (await Promise.all(openFrames(top.page).map((frame) => isShown(batch, frame, sought(frame))))).includes(true);
  const state = gone ? "is still there" : "has not appeared";
  if (text !== undefined && (await shows(() => ({ text }))) === gone)
    return `the text ${JSON.stringify(text)} ${state}`;
  if (ref !== undefined && !byName && (await shows(() => ({ refs: [ref] }))) === gone) return `[${ref}] ${state}`;
  if (selector === undefined && !byName) return "";
  const matches = await batch.guard(
    selector && !byName ? locateAll(top.page, selector) : findNamed(top.page, step).catch(noneIfStale),
  );
  const visible = await shows((frame) => ({
    refs: matches.filter((each) => each.frame === frame).map(({ ref }) => ref),
  }));
  return visible === gone ? `${wordsFor(step)} ${state}` : "";
}
