// Runs the picker in all allowed frames of a page. They remember what was picked, so it outlives the background.
import { Failure } from "../../shared/failure.ts";
import type { Located } from "../snapshot/frames.ts";
import { numbered } from "../snapshot/refs.ts";
import type { Page } from "../tabs.ts";
import { findLivePage, isGone } from "../target.ts";
import { CHILD_MS, within } from "../time.ts";

const START_MS = 2000;

let lastPickedIn: Page | undefined;

/** Starts picking in the tab that the user is looking at. */
export async function startPicking(): Promise<void> {
  const page = await findLivePage({ id: "active", deadline: Date.now() + START_MS });
  lastPickedIn = page;
  const frames = page.tab.framesOf(page);
  void Promise.any(frames.map((frame) => frame.ask("startPicking", null)))
    .then(() => Promise.allSettled(frames.map((frame) => frame.ask("stopPicking", null))))
    .catch(() => {}); // The page has gone.
}

export async function pickedIn(page: Page): Promise<Located> {
  const times = page.tab.framesOf(page).map(async (frame) => {
    const asked = frame.ask("pickedAt", null);
    const at = await (frame.id === 0 ? asked : within(CHILD_MS, asked).catch(() => 0));
    return { frame, at: typeof at === "number" ? at : 0 };
  });
  const [latest] = (await Promise.all(times)).sort((a, b) => b.at - a.at);
  if (latest?.at)
    return { frame: latest.frame, ref: await numbered(latest.frame, latest.frame.ask("pickedRef", null)) };
  const hint =
    lastPickedIn && lastPickedIn !== page && !isGone(lastPickedIn)
      ? `The picker was last used in ${lastPickedIn.tab.id}: pass that as pageId.`
      : 'Ask the user to press "Pick an element" in the Tabwire toolbar popup, and to click the element.';
  throw new Failure("not_actionable", "the user has picked no element in this document", hint, page.details);
}
