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

/** An app starts and fetches its data after the load. */
export async function awaitCalm(page: Page, deadline: number): Promise<void> {
  const { tab } = page;
  const giveUpAt = Math.min(deadline, Date.now() + MAX_WAIT_MS);
  for (let busy = true; busy && Date.now() + CALM_MS < giveUpAt && !dialogOf(page); ) {
    const from = Date.now();
    busy = requestsSince(tab, page.since).some(({ open }) => open);
    await pause(CALM_MS);
    await askTop(tab, "readProcess", giveUpAt - Date.now());
    busy ||= requestsSince(tab, from).length > 0 || Date.now() - from > CALM_MS + BUSY_MS;
  }
}
