import { CHILD_MS, within } from "../../shared/time.ts";
import type { Alteration } from "../alter/alteration.ts";
import { askTop } from "../alter/conditions.ts";
import { holdDebugger } from "../core/debugger.ts";
import type { Tab } from "../core/tabs.ts";
import { dialogOf } from "../core/target.ts";

const DRAWN = ["device", "viewport", "colorScheme", "reducedMotion", "media"];
const DRAW_MS = 3000;

/** A page learns of a new screen only with its next frame, for which a hidden tab has to be woken. */
export async function redraw(tab: Tab, changed: Alteration[]): Promise<void> {
  if (!changed.some(({ name }) => DRAWN.includes(name)) || !tab.current || dialogOf(tab.current)) return;
  const isHidden = await askTop(tab, "readHidden", CHILD_MS);
  if (isHidden === false) await askTop(tab, "awaitDrawn", DRAW_MS);
  if (!isHidden) return;
  const { attachment, release } = holdDebugger(tab.number);
  const wake = (enabled: boolean) => {
    const sent = attachment.ready.then(() => attachment.root.send("Emulation.setFocusEmulationEnabled", { enabled }));
    return within(CHILD_MS, sent).catch(() => {});
  };
  await wake(true);
  await askTop(tab, "awaitDrawn", DRAW_MS);
  await wake(false);
  release();
}
