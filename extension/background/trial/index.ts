// Ends the conditions that a call brought along, and says how they fared.
import type { Ownership, TrialEnd } from "../../shared/wire.gen.ts";
import { alterations } from "../alter/alteration.ts";
import { end } from "../alter/index.ts";
import { trials } from "../alter/trial.ts";
import { tabNumberIn } from "../core/identity.ts";
import { link } from "../core/link.ts";
import { knownTab, type Tab } from "../core/tabs.ts";
import { redraw } from "../emulate/redraw.ts";
import { Mock } from "../mock/mock.ts";

export async function endTrial({ tabId, owner }: Ownership): Promise<TrialEnd> {
  const tab = knownTab(tabNumberIn(tabId) ?? -1);
  return tab && trials.get(tab)?.owner === owner ? finish(tab) : { mocks: [], ended: [] };
}

async function finish(tab: Tab): Promise<TrialEnd> {
  const { brought = [], ended = [] } = trials.get(tab) ?? {};
  trials.delete(tab);
  const mocks = brought
    .filter((each) => each instanceof Mock)
    .map(({ id, hits, held }) => ({ id, hits, held: held.size }));
  const left = alterations.get(tab)?.filter((each) => brought.includes(each)) ?? [];
  await end(tab, brought);
  await redraw(tab, left);
  return { mocks, ended };
}

/** No call outlasts its host. */
export function startTrials(): void {
  link.changed.listen(() => {
    if (!link.up) for (const tab of alterations.keys()) void finish(tab);
  });
}
