// Passes on to the host what is done in allowed tabs, and the loads between.
import { Queues } from "../../shared/queues.ts";
import { CHILD_MS, LATE, until } from "../../shared/time.ts";
import type { News, Travel } from "../../shared/trail.ts";
import type { Deed, Mark, Target, TrailContext, TrailSpan, TrailSync } from "../../shared/wire.gen.ts";
import { requestChanged } from "../act/traffic.ts";
import { browser, type DocumentEvent, isActive } from "../browser/index.ts";
import { isOpen, requireOpen } from "../core/access.ts";
import { settingsChanged } from "../core/enforce.ts";
import { type Frame, frameConnected } from "../core/frame.ts";
import { pageIdOf } from "../core/identity.ts";
import { link, tell } from "../core/link.ts";
import { settings } from "../core/settings.ts";
import { type Page, type Tab, tabOf, tabs } from "../core/tabs.ts";
import { dialogOf, findPage, refOf } from "../core/target.ts";
import { sync } from "../logs/index.ts";
import { disown, noteAborted, noteDocument, noteRequest, noteStep, noteTravel } from "./causes.ts";
import { conditionsAt, followConditions } from "./conditions.ts";
import { framed, pathTo } from "./frames.ts";

/** Bounds what waits here while no host is connected. */
const MAX_HELD = 500;

let held: Mark[] = [];
/** Keeps each tab's marks in order. */
const queues = new Queues<Tab>();
/** The address that each document was last known to have. */
const addresses = new WeakMap<Page, string>();

export function startTrail(ready: Promise<unknown>): void {
  followConditions();
  frameConnected.listen((frame) => {
    frame.trail.listen((news) => receive(frame, news));
    switchIn(frame);
  });
  settingsChanged.listen(() => {
    held = held.filter(({ sites }) => settings.trail && sites.every((site) => isOpen(site)));
    for (const tab of tabs.values()) for (const frame of tab.frames) switchIn(frame);
  });
  link.changed.listen(() => link.up && held.splice(0).forEach(post));
  requestChanged.listen(({ tab, request }) => request.open && noteRequest(tab));
  browser.events.tabOpened.listen(({ sourceTabId }) => noteOpened(tabs.get(sourceTabId)?.current));
  browser.events.committed.listen((commit) => void ready.then(() => noteLoad(commit)));
  browser.events.navigationFailed.listen(
    (fault) => void ready.then(() => noteLoad(fault, fault.error === "net::ERR_ABORTED")),
  );
}

function switchIn(frame: Frame): void {
  frame.ask("trailSwitch", { on: settings.trail }).catch(() => {});
}

function post(mark: Mark): void {
  if (!settings.trail || tell("marked", mark)) return;
  // With the load's mark gone too, the host says that the trail began late.
  if (held.push(mark) > MAX_HELD) held = [];
}

function enqueue(tab: Tab, where: Omit<Mark, "deed" | "tabId">, deed: Deed | Promise<Deed>): void {
  const known = Promise.resolve(deed).catch(() => undefined);
  void queues.run(tab, () => known.then((ready) => ready && post({ deed: ready, ...where, tabId: tab.id })));
}

/** The browser's error page is a document too. */
function noteLoad(event: DocumentEvent, isAborted = false): void {
  const { tabId, frameId, documentId, url } = event;
  if (tabId < 0 || frameId !== 0 || !isActive(event)) return;
  const tab = tabOf(tabId);
  if (isAborted || !documentId) {
    noteAborted(tab);
    return;
  }
  const deed: Deed = { kind: noteDocument(tab) ? "arrival" : "load", time: Date.now() };
  if (isOpen(url)) enqueue(tab, { pageId: pageIdOf(tabId, documentId), url, sites: [url] }, deed);
  else disown(tab);
}

function noteOpened(from: Page | undefined): void {
  if (!from || !isOpen(from.site)) return;
  const deed: Deed = { kind: "gap", time: Date.now(), gap: "the page opened a tab, which has a trail of its own" };
  enqueue(from.tab, { pageId: from.id, url: from.url, sites: [from.site] }, deed);
}

function receive(frame: Frame, news: News): void {
  const { page, site, ancestors } = frame;
  if (!settings.trail || !isOpen(site, ancestors) || !isOpen(page.site)) return;
  const where = { pageId: page.id, url: addresses.get(page) ?? page.url, sites: [site, page.site] };
  if (news.kind === "entered") void pathTo(frame);
  else if ("how" in news) travel(page, news);
  else {
    if (news.kind === "step" && !news.idle) noteStep(page.tab, news.end ?? news.time);
    enqueue(page.tab, where, framed(frame, news));
  }
}

function travel(page: Page, news: Travel): void {
  const { kind, how, url, time } = news;
  const caused = noteTravel(page.tab, news);
  if (kind === "departure") return;
  const before = addresses.get(page) ?? page.tab.frame(page, 0)?.url ?? "";
  addresses.set(page, url);
  // A page that changes its address by itself does so in a replay too. A typed address differs only in its fragment.
  const isTyped = how === "push" && url !== before && url.split("#")[0] === before.split("#")[0];
  if (!caused && how !== "traverse" && !isTyped) return;
  if (!caused) disown(page.tab);
  enqueue(page.tab, { pageId: page.id, url, sites: [page.site] }, { kind: caused ? "arrival" : "jump", time });
}

export async function syncTrail(target: Target): Promise<TrailSync> {
  const page = await findPage(target.id);
  requireOpen(page.site, [], page.details);
  const { tab } = page;
  // Errors first, since one may make a step of a hover.
  const { gone } = await sync({ ...target, id: page.id, wholeTab: false, history: false });
  const frames = gone || dialogOf(page) ? [] : tab.framesOf(page);
  const giveUpAt = Math.min(Date.now() + CHILD_MS, target.deadline);
  const answers = await Promise.all(
    frames.map((frame) => until(giveUpAt, frame.ask("trailFlush", null)).catch(() => null)),
  );
  const sent = queues.run(tab, () => {});
  const isWhole = !answers.includes(LATE) && (await until(target.deadline, sent)) !== LATE;
  const gaps = isWhole ? [] : ["the page is too busy to hand over its latest steps and errors"];
  const screen = answers[frames.findIndex(({ id }) => id === 0)];
  return { ...(await refOf(page)), site: page.site, gone, gaps, screen: screen && screen !== LATE ? screen : {} };
}

export async function trailContext({ id, pageIds, times }: TrailSpan): Promise<TrailContext> {
  const { tab } = await findPage(id);
  const context = conditionsAt(tab, times);
  // The host knows by itself whether a restart has cost the trail anything.
  const gaps = pageIds
    .flatMap((pageId) => [...(tab.pages.get(pageId)?.gaps ?? [])])
    .filter(([cause]) => cause !== "host");
  return { ...context, gaps: [...new Set(gaps.map(([, text]) => text)), ...context.gaps] };
}
