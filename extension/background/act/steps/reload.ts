import { Failure } from "../../../shared/failure.ts";
import { CHILD_MS, LATE } from "../../../shared/time.ts";
import { askTop } from "../../alter/conditions.ts";
import { browser } from "../../browser/index.ts";
import type { Page } from "../../core/tabs.ts";
import { currentPage } from "../../core/target.ts";
import { loadFailure } from "../../navigate/failures.ts";
import { requireMayStay } from "../../navigate/permission.ts";
import { disown } from "../../trail/causes.ts";
import { awaitCalm } from "../../trial/start.ts";
import type { Batch } from "../batch.ts";

/** The browser begins within milliseconds, or never says that it won't. */
const START_MS = 1000;
const HUNG_MS = 3000;

/** A page that hangs holds up the debugger and the reload alike, and to end it would end the batch's tab. */
export async function requireReloadable(batch: Batch, page: Page): Promise<void> {
  const answer = page.tab.frame(page, 0)?.ask("readHidden", null);
  if (answer && (await batch.upTo(Date.now() + HUNG_MS, Promise.allSettled([answer]))) === LATE)
    throw new Failure("page_busy", "the page's main thread does not answer", "Use navigate's reload, which ends it.");
}

/** Ends once the app has started, since the next step would otherwise meet a page whose controls do nothing yet. */
export async function reload(batch: Batch): Promise<void> {
  const { tab, activity } = batch;
  if (!browser.reloadTab) {
    const hint = "Evaluate location.reload(), and send the other steps in the next call.";
    throw new Failure("unsupported", "a script tag ends with its document, and cannot go on after a reload", hint);
  }
  const before = await currentPage(tab);
  await batch.caller.refresh();
  batch.requireWanted();
  disown(tab);
  activity.beginInput();
  activity.loadError = "";
  batch.progress = "all";
  await browser.reloadTab(tab.number);
  batch.resume = () => awaitApp(batch, before);
  await batch.resume();
}

async function awaitApp(batch: Batch, before: Page): Promise<void> {
  const { tab, activity } = batch;
  await batch.when(activity.changed, () => activity.loading.has(0) || tab.current !== before, Date.now() + START_MS);
  await batch.when(activity.changed, () => tab.closed || activity.parsed, batch.deadline);

  const page = await currentPage(tab);
  if (activity.loadError) throw loadFailure(page, activity.loadError);
  if (page === before && !activity.parsed) {
    throw new Failure("timeout", "the page had not come when the time was up", "Check the server, or raise timeoutMs.");
  }
  if (page === before) {
    const hint = "The browser may be asking the user whether to leave the page, or to send a form again.";
    throw new Failure("timeout", "the tab still shows the document from before", hint);
  }
  requireMayStay(page);
  batch.keepAwake((await batch.guard(askTop(tab, "readHidden", CHILD_MS))) === true);
  if (!(await batch.guard(awaitCalm(page, batch.deadline))))
    batch.note("the page is still busy, so its controls may not work yet: wait for what you expect");
  batch.resume = undefined;
}
