import { CHILD_MS, within } from "../../shared/time.ts";
import type { Alteration } from "../alter/alteration.ts";
import { askTop } from "../alter/conditions.ts";
import { withDebugger } from "../core/debugger.ts";
import type { Tab } from "../core/tabs.ts";
import { dialogOf } from "../core/target.ts";

const DRAWN = ["device", "viewport", "colorScheme", "reducedMotion", "media"];
const DRAW_MS = 3000;

/** A page learns of a new screen only with its next frame, for which a hidden tab has to be woken. */
export async function redraw(tab: Tab, changed: Alteration[]): Promise<void> {
  if (!changed.some(({ name }) => DRAWN.includes(name)) || !tab.current || dialogOf(tab.current)) return;
  await withDebugger(tab.current, "emulate", async ({ root: { awake } }) => {
    // Whoever has woken it may let go before the frame.
    const isHidden = awake.isHeld || (await askTop(tab, "readHidden", CHILD_MS));
    if (isHidden) awake.take(changed).catch(() => {});
    if (isHidden !== undefined) await askTop(tab, "awaitDrawn", DRAW_MS);
    await within(CHILD_MS, awake.drop(changed));
  }).catch(() => {}); // The change went with the debugger.
}
