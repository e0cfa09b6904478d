import { pause } from "../../shared/time.ts";
import { requestsSince } from "../act/traffic.ts";
import { askTop } from "../alter/conditions.ts";
import { trials } from "../alter/trial.ts";
import type { Page, Tab } from "../core/tabs.ts";
import { dialogOf } from "../core/target.ts";

const CALM_MS = 250;
/** A page that takes this much longer to answer is at work. */
const BUSY_MS = 50;
const MAX_WAIT_MS = 3000;

/** A call's conditions must outlast the start of an app that it loaded. Reports whether it waited. */
export async function awaitAppStart(tab: Tab, deadline: number): Promise<boolean> {
  const [trial, page] = [trials.get(tab), tab.current];
  if (!trial || !page || trial.page === page) return false;
  await awaitCalm(page, deadline);
  return true;
}

/** An app starts and fetches its data after the load. Reports whether it came to rest. */
export async function awaitCalm(page: Page, deadline: number): Promise<boolean> {
  const { tab } = page;
  let giveUpAt = Math.min(deadline, Date.now() + MAX_WAIT_MS);
  while (Date.now() + CALM_MS < giveUpAt && !dialogOf(page)) {
    const from = Date.now();
    const open = requestsSince(tab, page.since).filter(({ open }) => open);
    await pause(CALM_MS);
    await askTop(tab, "readProcess", giveUpAt - Date.now());
    const requests = [...open, ...requestsSince(tab, from)];
    if (requests.length === 0 && Date.now() - from <= CALM_MS + BUSY_MS) return true;
    // A dev server may take long to compile it, and nothing works without it.
    if (requests.some(({ isAppCode }) => isAppCode)) giveUpAt = Math.min(deadline, Date.now() + MAX_WAIT_MS);
  }
  return false;
}
