// Says in a step which frame it is for.
import { CHILD_MS, LATE, within } from "../../shared/time.ts";
import type { Place } from "../../shared/trail.ts";
import type { Ancestor, Deed, Step } from "../../shared/wire.gen.ts";
import type { Frame } from "../core/frame.ts";
import { frameChain, isOffLimits, openFrames } from "../snapshot/frames.ts";

/** A busy frame must not hold up the steps of the page around it. */
const RIVAL_MS = 200;

const paths = new WeakMap<Frame, Promise<Ancestor[] | null>>();

async function findPath(frame: Frame): Promise<Ancestor[] | null> {
  const chain = await frameChain(frame);
  if (!chain || (await isOffLimits(frame))) return null;
  return Promise.all(chain.toReversed().map((owner) => owner.frame.ask("trailFrame", { ref: owner.ref })));
}

/** The elements of the frames from the top document down to this one, or null if an agent can't get there. */
export function pathTo(frame: Frame): Promise<Ancestor[] | null> {
  if (frame.id === 0) return Promise.resolve([]);
  const path = paths.get(frame) ?? findPath(frame).catch(() => null);
  paths.set(frame, path);
  return path;
}

function isNamed({ role, name, selector }: Place): boolean {
  return Boolean(role || name || selector);
}

function inside(path: Ancestor[], step: Step): Step {
  const narrow = <T extends Place>(place: T): T =>
    isNamed(place) ? { ...place, within: [...path, ...(place.within ?? [])] } : place;
  return { ...narrow(step), to: step.to && narrow(step.to) };
}

/** A place without ancestors is looked for in every frame. */
async function keptToTop<T extends Place>(top: Frame, place: T): Promise<T> {
  if (!isNamed(place) || place.within) return place;
  const { role, name, selector } = place;
  const inner = openFrames(top.page).filter(({ id }) => id !== 0);
  const answers = inner.map((frame) =>
    within(RIVAL_MS, frame.ask("trailMatches", { role, name, selector })).catch(() => false),
  );
  const isShared = (await Promise.all(answers)).some((answer) => answer !== false);
  return isShared ? { ...place, within: [{ selector: selector === "body" ? ":root" : "body" }] } : place;
}

export async function framed(frame: Frame, deed: Deed): Promise<Deed> {
  const { ways, time } = deed;
  if (!ways) return deed;
  if (frame.id === 0) {
    const kept = ways.map(async (step) => ({
      ...(await keptToTop(frame, step)),
      to: step.to && (await keptToTop(frame, step.to)),
    }));
    return { ...deed, ways: await Promise.all(kept) };
  }
  const path = await within(5 * CHILD_MS, pathTo(frame));
  if (path && path !== LATE) return { ...deed, ways: ways.map((step) => inside(path, step)) };
  return { kind: "gap", time, gap: "something was done in a frame that agents cannot reach" };
}
