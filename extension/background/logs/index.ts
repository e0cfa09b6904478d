// Makes sure that the host has everything a page has logged, and says what capture could not see.

import { LATE, until } from "../../shared/time.ts";
import { BLINDSPOT_VALUES, type BlindSpot, type SyncParams, type SyncResult } from "../../shared/wire.gen.ts";
import { hasDebugger } from "../browser/index.ts";
import { isOpen } from "../core/access.ts";
import { lossText } from "../core/capture.ts";
import { coverageOf, lateStart, requireReadable } from "../core/coverage.ts";
import { type Frame, FrameGone } from "../core/frame.ts";
import { ensureHook } from "../core/injection.ts";
import type { Page } from "../core/tabs.ts";
import { dialogOf, findPage, isAsleep, isGone, refOf } from "../core/target.ts";
import { afterRequests } from "../network/queue.ts";
import { fetchHistory, hasHistory } from "./history.ts";

/** A page that has been silent for this long since it was asked counts as stuck. */
const SILENCE_MS = 300;
/** A page that floods is never silent. */
const FLUSH_MS = 3000;
const STUCK = "the page is too busy to hand over its latest entries";

const flushes = new WeakMap<Frame, Set<{ askedAt: number }>>();

export async function sync(params: SyncParams): Promise<SyncResult> {
  const page = await findPage(params.id);
  const gaps = new Set<string>();
  requireReadable(page);
  const blindSpots = isGone(page) ? [] : await collect(page, params, gaps);

  const { pages, gone, gaps: missed } = coverageOf(page, params.wholeTab);
  const loss = params.wholeTab ? page.tab.lostAt && lossText(page.tab.lostAt) : page.gaps.get("host");
  if (loss) gaps.add(loss); // Before the lesser gaps, since the host cuts a long list.
  for (const gap of [...pages.flatMap(lateStarts), ...missed]) gaps.add(gap);
  const since = Math.min(Date.now(), ...pages.map((each) => each.since || Date.now()));
  const seq = page.tab.sequence.last;
  return { ...(await refOf(page)), gone, since, gaps: [...gaps], seq, blindSpots, hasHistory: hasDebugger() };
}

/** Names the document, or else its frames, that ran before the hook arrived. */
function lateStarts(page: Page): string[] {
  const cure = hasDebugger() ? "; `history` fetches what came earlier" : "; a reload captures all";
  const remedy = isGone(page) ? "" : cure;
  if (page.late && !hasHistory(page, page.since)) {
    return [lateStart(page.since, "the page") + remedy];
  }
  return page.tab
    .framesOf(page)
    .filter(({ lateSince }) => !hasHistory(page, lateSince))
    .map(({ id, lateSince }) => lateStart(lateSince, `frame ${id}`) + remedy);
}

/** Returns the blind spots that remain. */
async function collect(page: Page, { deadline, history, clear }: SyncParams, gaps: Set<string>): Promise<BlindSpot[]> {
  const dialog = dialogOf(page);
  const obstacle = dialog ? "a dialog blocks the page" : await ensureHook(page, deadline);
  if (obstacle) gaps.add(obstacle === LATE ? STUCK : obstacle);
  const claimed: unknown[] = [];
  const asked = (dialog ? [] : page.tab.framesOf(page)).map(async (frame) => {
    const answer = await flush(frame, deadline);
    if (answer !== LATE) frame.clearedAt = 0;
    else if (clear) frame.clearedAt = Date.now();
    if (answer === LATE)
      gaps.add(frame.id === 0 ? STUCK : `frame ${frame.id} is too busy to hand over its latest entries`);
    else claimed.push(answer?.blindSpots);
  });
  await Promise.all(asked);
  await afterRequests(page.tab.number); // A failed request is an entry too.
  const stuck = gaps.has(STUCK);
  if (stuck && (await isAsleep(page.tab))) {
    gaps.delete(STUCK);
    gaps.add("the browser has put the tab to sleep, and it may hold entries until it wakes");
  }
  if (history && isOpen(page.site) && !dialog && !stuck) {
    for (const gap of await fetchHistory(page, deadline)) gaps.add(gap);
    return [];
  }
  if (history) gaps.add("history was not fetched");
  return BLINDSPOT_VALUES.filter((spot) => claimed.some((spots) => Array.isArray(spots) && spots.includes(spot)));
}

async function flush(frame: Frame, deadline: number): Promise<{ blindSpots: unknown } | null | typeof LATE> {
  const unanswered = flushes.get(frame) ?? new Set();
  flushes.set(frame, unanswered);
  const mine = { askedAt: Date.now() };
  // The silence counts from the oldest question, so a page known to be stuck costs no further wait.
  const [oldest = mine] = unanswered;
  const giveUpAt = () =>
    Math.min(Math.max(oldest.askedAt, frame.heardAt) + SILENCE_MS, mine.askedAt + FLUSH_MS, deadline);
  if (giveUpAt() <= Date.now()) return LATE;
  unanswered.add(mine);
  const answer = frame.call("flush", null).finally(() => unanswered.delete(mine));
  try {
    for (;;) {
      const result = await until(giveUpAt(), answer);
      if (result !== LATE || giveUpAt() <= Date.now()) return result;
    }
  } catch (thrown) {
    return thrown instanceof FrameGone ? null : LATE;
  }
}
