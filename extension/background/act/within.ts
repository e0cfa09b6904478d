// Narrows a search to what lies within a step's ancestors.
import { LATE } from "../../shared/time.ts";
import type { Ancestor } from "../../shared/wire.gen.ts";
import { type Frame, FrameGone } from "../core/frame.ts";
import type { Page } from "../core/tabs.ts";
import { type Located, openFrames, ownerOf, unlessGone, unlessStalled } from "../snapshot/frames.ts";
import { numbered } from "../snapshot/refs.ts";

/** The refs to search below, in each frame. Without any, it is the whole document. */
type Scope = [Frame, number[] | undefined][];

/** Gives what the last ancestor matches. The search begins in the top document, and enters only the frames named. */
export async function findWithin(page: Page, ancestors: Ancestor[]): Promise<Located[]> {
  const top = openFrames(page).find(({ id }) => id === 0);
  if (!top) throw new FrameGone();
  let scope: Scope = [[top, undefined]];
  let found: Located[] = [];
  for (const ancestor of ancestors.at(-1)?.frame ? [...ancestors, { selector: ":root" }] : ancestors) {
    const inFrames = scope.map(async ([frame, roots]) => {
      const refs = await unlessGone(frame, numbered(frame, frame.ask("actWithin", { roots, ancestor })), []);
      return refs.map((ref) => ({ frame, ref }));
    });
    found = (await Promise.all(inFrames)).flat();
    scope = ancestor.frame ? await framesIn(page, found) : scopeOf(found);
  }
  return found;
}

function scopeOf(elements: Located[]): Scope {
  return [...Map.groupBy(elements, ({ frame }) => frame)].map(([frame, all]) => [frame, all.map(({ ref }) => ref)]);
}

async function framesIn(page: Page, holders: Located[]): Promise<Scope> {
  const held = openFrames(page).map(async (frame): Promise<Scope> => {
    const owner = await unlessStalled(frame, () => unlessGone(frame, ownerOf(frame), null));
    return owner !== LATE && holders.some(({ ref }) => ref === owner?.ref) ? [[frame, undefined]] : [];
  });
  return (await Promise.all(held)).flat();
}
