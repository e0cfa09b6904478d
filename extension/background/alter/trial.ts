// The conditions of the one call that has brought its own to a tab.
import type { Page, Tab } from "../core/tabs.ts";
import type { Alteration } from "./alteration.ts";

export interface Trial {
  owner: string;
  /** The document that it began on. */
  page: Page;
  brought: Alteration[];
  /** What ended before the call did, and why. Only that call is told. */
  ended: string[];
}

export const trials = new WeakMap<Tab, Trial>();

export function trialOf(page: Page, owner: string): Trial {
  const known = trials.get(page.tab);
  const trial = known?.owner === owner ? known : { owner, page, brought: [], ended: [] };
  trials.set(page.tab, trial);
  return trial;
}

export function isOnTrial(tab: Tab, { owner }: Alteration): boolean {
  return trials.get(tab)?.owner === owner;
}
