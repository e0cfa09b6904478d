import { Failure } from "../../../shared/failure.ts";
import { browser } from "../../browser/index.ts";
import { currentPage } from "../../core/target.ts";
import { loadFailure } from "../../navigate/failures.ts";
import { requireMayStay } from "../../navigate/permission.ts";
import { disown } from "../../trail/causes.ts";
import { awaitCalm } from "../../trial/start.ts";
import type { Batch } from "../batch.ts";
import { settle } from "../settle.ts";

/** The browser begins within milliseconds, or never says that it won't. */
const START_MS = 1000;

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
  const hasBegun = () => activity.loading.has(0) || tab.current !== before;
  if (await batch.when(activity.changed, hasBegun, Date.now() + START_MS)) await settle(batch);

  const page = await currentPage(tab);
  if (activity.loadError) throw loadFailure(page, activity.loadError);
  if (page === before) {
    const hint = "The browser may be asking the user whether to leave the page, or to send a form again.";
    throw new Failure("timeout", "the tab still shows the document from before", hint);
  }
  requireMayStay(page);
  await batch.guard(awaitCalm(page, batch.deadline));
}
