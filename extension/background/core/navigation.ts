// Follows tabs from document to document.

import { trim } from "../../shared/trim.ts";
import { browser, type Commit, isActive } from "../browser/index.ts";
import { isOpen } from "./access.ts";
import { checkedEntry, emit } from "./capture.ts";
import { FrameGone } from "./frame.ts";
import { injectTab, noteClosedFrame } from "./injection.ts";
import { tell } from "./link.ts";
import { noticeAddress } from "./registration.ts";
import { closeTab, renumberTab, type Tab, tabOf, tabs } from "./tabs.ts";

/** How long after the next document's commit the answers of the last one may still arrive. */
const LAST_ANSWERS_MS = 500;

const MAX_PRERENDERED = 100;
const PRERENDERED =
  "the browser loaded this page ahead of the visit, so its first requests are missing: a reload shows them";

/** The documents that have yet to be shown. */
const prerendered = new Set<string>();

/** Listens at once, and handles in order of arrival once `ready`. */
export function followNavigation(ready: Promise<unknown>): void {
  const { events } = browser;
  events.committed.listen((commit) => void ready.then(() => committed(commit)));
  events.urlChanged.listen((commit) => void ready.then(() => urlChanged(commit)));
  events.tabRemoved.listen((number) => void ready.then(() => removed(number)));
  events.tabReplaced.listen((added, gone) => void ready.then(() => replaced(added, gone)));
}

function committed(commit: Commit): void {
  const { tabId, frameId, documentId, url } = commit;
  if (commit.documentLifecycle === "prerender") trim(prerendered.add(documentId), MAX_PRERENDERED);
  if (tabId < 0 || !isActive(commit)) return;
  const tab = tabOf(tabId);
  if (frameId === 0) {
    tab.show(documentId, url);
    if (prerendered.delete(documentId)) tab.current?.noteGap("prerendered", PRERENDERED);
    setTimeout(abandonCalls, LAST_ANSWERS_MS, tab);
  } else if (tab.current && !isOpen(url)) noteClosedFrame(tab.current, url);
  if (noticeAddress(url)) void injectTab(tab);
}

/** Firefox can keep the port of a document that the tab has left, and a call to it would wait until its deadline. */
function abandonCalls(tab: Tab): void {
  for (const { page, calls } of tab.frames) if (page !== tab.current) calls.failAll(() => new FrameGone());
}

function urlChanged({ tabId, frameId, documentId, url }: Commit): void {
  const page = tabs.get(tabId)?.current;
  if (frameId !== 0 || page?.documentId !== documentId || page.announcedUrl === url) return;
  page.url = page.announcedUrl = url;
  if (!isOpen(page.site)) return;
  emit({ page, id: 0, site: page.site }, [
    checkedEntry({ level: "info", kind: "navigation", text: `Navigated to ${url}` }),
  ]);
}

function replaced(added: number, gone: number): void {
  const tab = tabs.get(gone);
  if (tab) renumberTab(tab, added);
}

function removed(number: number): void {
  const tab = tabs.get(number);
  if (!tab) return;
  closeTab(tab);
  tell("tabClosed", { tabId: tab.id });
}
