// Waits until a step's element can take input, and finds where.
import { type Aim, type Arming, isObstacle, type Needs, type Obstacle, type Point } from "../../shared/act.ts";
import { Failure } from "../../shared/failure.ts";
import { LATE, pause } from "../../shared/time.ts";
import type { Step } from "../../shared/wire.gen.ts";
import { browser } from "../browser/index.ts";
import { originOf } from "../core/access.ts";
import { type Frame, FrameGone } from "../core/frame.ts";
import { deviceOf, sizeOf } from "../emulate/setting.ts";
import {
  frameChain,
  type Located,
  openFrames,
  ownerOf,
  toTopViewport,
  unlessGone,
  unlessStalled,
} from "../snapshot/frames.ts";
import { numbered } from "../snapshot/refs.ts";
import type { Batch } from "./batch.ts";
import type { Spot } from "./devices.ts";
import { findOne, namesElement, type Sought, wordsFor } from "./named.ts";

export const MAX_WAIT_MS = 2000;
const RETRY_MS = [0, 20, 50];
const LAST_RETRY_MS = 100;
/** One frame at 60 Hz: whatever moves has moved by then. */
const STILL_MS = 17;
const STILL_PX = 0.25;
const FRAME_HINT = "Name an element inside the frame. If snapshot shows none, ask the user to allow the frame's site.";

export const CLICKABLE: Needs = { enabled: true, onTop: true };

export interface Aimed extends Found, Spot {
  offset?: Point;
  /** The elements of the frames around it, or null if one of those is not allowed. */
  chain: Located[] | null;
  /** Real input can get there. */
  reachable: boolean;
  scrolled: boolean;
  calm: boolean;
  innerControl: string;
  seenAt: number;
}

/** Something is in the way that may pass. */
export class NotYet extends Failure {
  constructor(reason: string, hint = "") {
    super("not_actionable", reason, hint);
  }
}

export function unlessObstacle<T>(answer: T | Obstacle): T {
  if (isObstacle(answer)) throw new NotYet(answer.obstacle, answer.frame ? FRAME_HINT : "");
  return answer;
}

/** Repeats `attempt` while something is in the way and it has sent no input. */
export async function withRetries<T>(batch: Batch, step: Step, attempt: (tries: number) => Promise<T>): Promise<T> {
  const giveUpAt = Math.min(Date.now() + (step.timeoutMs ?? MAX_WAIT_MS), batch.deadline);
  const before = batch.progress;
  for (let tries = 0; ; tries++) {
    const delay = RETRY_MS[tries] ?? LAST_RETRY_MS;
    try {
      return await attempt(tries);
    } catch (thrown) {
      // What a selector or a name found may have been rendered anew.
      const replaced = thrown instanceof Failure && thrown.code === "stale_ref" && step.ref === undefined;
      const passing = thrown instanceof NotYet || thrown instanceof FrameGone || replaced;
      if (!passing || batch.progress !== before) throw thrown;
      if (Date.now() + delay >= giveUpAt) {
        throw thrown instanceof FrameGone ? new NotYet("the tab is loading another document") : thrown;
      }
    }
    if (tries === 1) await batch.ensureFrames(await batch.top()).catch(() => {});
    await batch.caller.during(pause(delay));
  }
}

/** An element, a point of one, or a point of the viewport. */
export type Place = Sought & Partial<Point>;

export interface Found extends Located {
  at?: Needs["at"];
}

export async function find(batch: Batch, place: Place): Promise<Found> {
  const top = await batch.top();
  const found = await (namesElement(place) ? findElement(batch, top, place) : findAtPoint(batch, top, place));
  batch.touch(top);
  batch.touch(found.frame);
  batch.targets.add(found.ref);
  return found;
}

async function findElement(batch: Batch, top: Frame, place: Place): Promise<Found> {
  const { ref, role, name, x, y } = place;
  // In a page of one frame there is no other to ask, and the next question about a stale ref fails by itself.
  const isTops = ref && !role && !name && ref <= batch.tab.refSequence.last && openFrames(top.page).length === 1;
  const found = isTops ? { frame: top, ref } : await batch.guard(findOne(top.page, place));
  if (!found) throw new NotYet(`nothing matches ${wordsFor(place)}`);
  return { frame: found.frame, ref: found.ref, at: (x ?? y) === undefined ? undefined : { x, y } };
}

/** Follows a point of the top frame's viewport down through the frames that are allowed. */
async function findAtPoint(batch: Batch, frame: Frame, { x = 0, y = 0 }: Partial<Point>): Promise<Found> {
  const unit = await batch.guard(toTopViewport(frame, { x: 0, y: 0, width: 1, height: 1 }));
  const point = unit && { x: (x - unit.x) / unit.width, y: (y - unit.y) / unit.height };
  const ref = point && (await batch.guard(numbered(frame, frame.ask("actElementAt", { point }))));
  if (!ref) throw new NotYet(`the point ${x}, ${y} is outside the viewport`, "Scroll first, or name an element.");
  for (const inner of openFrames(frame.page)) {
    const owner = await batch.guard(unlessStalled(inner, () => unlessGone(inner, ownerOf(inner), null)));
    if (owner !== LATE && owner?.ref === ref) return findAtPoint(batch, inner, { x, y });
  }
  return { frame, ref, at: { ...point, inViewport: true } };
}

export async function aimAt(
  batch: Batch,
  { frame, ref, at }: Found,
  needs: Needs,
  attempt: number,
  arm?: Arming,
): Promise<Aimed> {
  const {
    point,
    offset,
    scrolled,
    calm = false,
    innerControl = "",
  } = unlessObstacle<Aim>(await batch.ask(frame, "actAim", { ref, needs: { ...needs, at }, attempt, arm }));
  const seenAt = Date.now();
  const chain = frame.id === 0 ? [] : await batch.guard(frameChain(frame));
  const outer = await outward(batch, chain, point);
  return {
    frame,
    ref,
    at,
    point,
    offset,
    outer,
    chain,
    reachable: chain !== null && !(await isPastWindow(batch, frame, outer)),
    scrolled,
    calm,
    innerControl,
    seenAt,
  };
}

/** Carries a point to the top frame's viewport, and checks on the way that nothing covers it. */
export async function outward(batch: Batch, chain: Located[] | null, start: Point): Promise<Point> {
  let point = start;
  for (const { frame, ref } of chain ?? []) {
    ({ point } = unlessObstacle<Aim>(await batch.ask(frame, "actThrough", { ref, point })));
  }
  if (!deviceOf(batch.tab) || !chain) return point;
  // The debugger counts from the corner of the screen, which a phone moves about within the viewport.
  const screen = await batch.ask(await batch.top(), "actScreen", null);
  return { x: point.x - screen.x, y: point.y - screen.y };
}

/** An emulated screen can be larger than the window, and only within that does the browser find another site's frame. */
async function isPastWindow(batch: Batch, frame: Frame, { x, y }: Point): Promise<boolean> {
  if (!sizeOf(batch.tab) || new Set([frame.site, ...frame.ancestors].map(originOf)).size === 1) return false;
  const { scale } = await batch.ask(await batch.top(), "actScreen", null);
  const { width = 0, height = 0 } = (await browser.tabState(batch.tab.number)) ?? {};
  return x * scale >= width || y * scale >= height;
}

/** Looks again: a frame later, unless the page is calm. */
export async function requireStill(batch: Batch, first: Aimed, needs: Needs, arm?: Arming): Promise<void> {
  if (!first.calm && !browser.traits.animatesBetweenFrames) await batch.paint(first.frame);
  const wait = first.calm ? 0 : first.seenAt + STILL_MS - Date.now();
  if (wait > 0) await pause(wait);
  const { outer } = await aimAt(batch, first, needs, 0, arm);
  if (!isNear(outer, first.outer, STILL_PX)) throw new NotYet("the element keeps moving");
}

export function isNear(a: Point, b: Point, pixels: number): boolean {
  return Math.hypot(a.x - b.x, a.y - b.y) <= pixels;
}

/** Finds an element that is visible, enabled, on top and still. */
export async function findReady(batch: Batch, element: Place, attempt: number, needs = CLICKABLE) {
  const aimed = await aimAt(batch, await find(batch, element), needs, attempt);
  if (!aimed.calm) await requireStill(batch, aimed, needs);
  return aimed;
}
