// Puts alterations in force, and ends them. This is the user's own browser, so every way to be forgotten is a way
// to end.
import { Queues } from "../../shared/queues.ts";
import { CHILD_MS, within } from "../../shared/time.ts";
import type { AlterParams, Ownership, PageRef, Target } from "../../shared/wire.gen.ts";
import { browser, isActive } from "../browser/index.ts";
import { isOpen, requireOpen, requireUnpaused, siteOf } from "../core/access.ts";
import type { Caller } from "../core/caller.ts";
import { type Session, withDebugger } from "../core/debugger.ts";
import { settingsChanged } from "../core/enforce.ts";
import { tabNumberIn } from "../core/identity.ts";
import { webUrl } from "../core/policy.ts";
import { settings } from "../core/settings.ts";
import { knownTab, type Page, type Tab, tabs } from "../core/tabs.ts";
import { findPage, goneFailure, isGone, refOf, whileAlive } from "../core/target.ts";
import { type Alteration, alterations } from "./alteration.ts";
import { Driver, type Loss } from "./driver.ts";
import { noteTold, noticeOf, report, reported, resumeReports } from "./reports.ts";
import { isOnTrial, trialOf, trials } from "./trial.ts";

const IDLE_MINUTES = 30;
const BY_USER = "the user ended it";

const drivers = new Map<Tab, Driver>();
const usedAt = new WeakMap<Tab, number>();
const queues = new Queues<Tab>();

/** Runs a call that alters a page, after those before it. */
export async function withAlterable<T>(target: Target, work: (page: Page) => Promise<T>): Promise<PageRef & T> {
  const page = await findPage(target.id);
  if (isGone(page)) throw await goneFailure(page);
  requireAlterable(page);
  const result = await queues.run(page.tab, () => work(page));
  return { ...(await refOf(page.tab.current ?? page)), ...result };
}

/** A blank tab holds nothing of the user's, and altering it is the way to have a first load under new conditions. */
function requireAlterable(page: Page): void {
  if (page.site === "about:blank") requireUnpaused();
  else requireOpen(page.site, [], page.details);
}

export interface Change {
  add: Alteration[];
  remove: Alteration[];
  /** Completes "… needs the debugger". */
  need: string;
  /** Throws if what was added must not stay. */
  verify?(): Promise<void>;
}

/** Those of a tab's mocks or probes that a call's `remove` or `reset` names. */
export function toRemove<T extends { id: number }>(
  page: Page,
  noun: string,
  all: T[],
  { remove, reset }: { remove?: number; reset?: boolean },
): T[] {
  const named = all.filter(({ id }) => reset || id === remove);
  if (!remove || named.length > 0) return named;
  const hint = `The ${noun}s in force are: ${all.map(({ id }) => id).join(", ") || "none"}.`;
  throw page.failure("invalid_input", `the tab has no ${noun} ${remove}`, hint);
}

/** Makes the whole change or none of it. */
export async function alter(page: Page, params: AlterParams, caller: Caller, change: Change): Promise<void> {
  const { tab } = page;
  await caller.confirm();
  const replaces = ({ name }: Alteration) => !params.trial && change.add.some((each) => each.name === name);
  const replaced = allIn(tab).filter(replaces);
  if (params.trial) trialOf(page, params.owner).brought.push(...change.add);
  if (change.add.length > 0) {
    const putting = () => put(page, change, replaces);
    await withDebugger(page, change.need, () => whileAlive(page, params.deadline, putting)).catch(async (thrown) => {
      const others = allIn(tab).filter((each) => !change.add.includes(each));
      const back = reported.get(tab)?.filter((each) => !others.includes(each)) ?? [];
      await settle(tab, [...back, ...others]);
      throw thrown;
    });
    usedAt.set(tab, Date.now());
  }
  tellTrial(tab, replaced, "another call replaced it");
  const removed = change.remove.filter((each) => !replaced.includes(each));
  const theirs = removed.filter(({ owner }) => owner !== params.owner && owner !== "");
  const ending = [end(tab, theirs, "another client ended it"), end(tab, removed)];
  if (change.add.length > 0) report(tab);
  await Promise.all(ending);
}

async function put(page: Page, { add, verify }: Change, replaces: (each: Alteration) => boolean): Promise<void> {
  const { tab } = page;
  requireAlterable(tab.current ?? page);
  if (drivers.get(tab)?.leaving) throw page.failure("page_busy", "the tab is going to a site that is not allowed");
  alterations.set(tab, [...allIn(tab).filter((each) => !replaces(each)), ...add]);
  const driver = drivers.get(tab) ?? new Driver(tab, (loss) => lose(tab, loss));
  drivers.set(tab, driver);
  await driver.start();
  await verify?.();
  if (driver.leaving || !driver.attachment.alive) {
    throw page.failure("page_gone", "the tab left the site or lost the debugger meanwhile, so nothing is in force");
  }
}

/** Those of an altered tab, the page's own first. */
export function sessionsOf(tab: Tab): Session[] {
  return [...(drivers.get(tab)?.attachment.sessions.values() ?? [])];
}

function allIn(tab: Tab): Alteration[] {
  return alterations.get(tab) ?? [];
}

/** Ends those of `which` that are still in force. With a cause, the next reply gives it. */
export async function end(tab: Tab, which: Alteration[], cause = ""): Promise<void> {
  const shown = reported.get(tab) ?? [];
  const ending = [...new Set([...allIn(tab), ...shown])].filter((each) => which.includes(each));
  if (ending.length === 0) return;
  for (const each of ending) each.end?.();
  const stays = (each: Alteration) => !ending.includes(each);
  const undone = settle(tab, allIn(tab).filter(stays));
  tellTrial(tab, ending, cause);
  const lasting = ending.filter((each) => !isOnTrial(tab, each));
  report(tab, shown.filter(stays), noticesOf(lasting, cause));
  await undone;
}

/** The end of what a running call brought is news to that call alone. */
function tellTrial(tab: Tab, ending: Alteration[], cause: string): void {
  const brought = ending.filter((each) => isOnTrial(tab, each));
  trials.get(tab)?.ended.push(...noticesOf(brought, cause));
}

function noticesOf(ending: Alteration[], cause: string): string[] {
  const names = new Set(ending.map(({ name }) => name));
  return cause && names.size > 0 ? [noticeOf([...names], cause)] : [];
}

function endAll(tab: Tab, cause: string): Promise<void> {
  return end(tab, [...allIn(tab), ...(reported.get(tab) ?? [])], cause);
}

/** Brings the browser to `now`. A page that is stuck does so once it moves again. */
async function settle(tab: Tab, now: Alteration[]): Promise<void> {
  if (now.length > 0) alterations.set(tab, now);
  else alterations.delete(tab);
  const driver = drivers.get(tab);
  if (!driver) return;
  const isDone = now.length === 0 && !driver.leaving;
  if (isDone) drivers.delete(tab);
  await within(CHILD_MS, isDone ? driver.stop() : driver.sync()).catch(() => {});
}

function lose(tab: Tab, loss: Loss): void {
  const driver = drivers.get(tab);
  if (loss !== "left") drivers.delete(tab);
  void endAll(tab, causeOf(tab, loss));
  if (loss !== "left") driver?.stop().catch(() => {});
}

function causeOf(tab: Tab, loss: Loss): string {
  if (loss === "left") return "the tab went to a site that is not allowed";
  if (loss === "canceled_by_user") return "the user dismissed the browser's debugging bar";
  if (settings.paused) return "the user paused Tabwire";
  if (!settings.debugger) return 'the setting debugger became "never"';
  if (!isOpen(tab.current?.site ?? "")) return "the site is no longer allowed";
  return "the browser took the debugger away, as it does for its own pages and for another extension's frame";
}

/** Ends all that alters a tab at the user's word, and takes the browser's bar away with it. */
export async function restoreTab(tab: Tab): Promise<void> {
  const driver = drivers.get(tab);
  await endAll(tab, BY_USER);
  if (driver?.attachment.alive && driver.attachment.users === 0) driver.detach();
}

export async function restore({ id }: Target): Promise<PageRef> {
  const page = await findPage(id);
  await restoreTab(page.tab);
  return refOf(page);
}

export async function release({ tabId, owner }: Ownership): Promise<Record<string, never>> {
  const tab = knownTab(tabNumberIn(tabId) ?? -1);
  const owned = tab ? allIn(tab).filter((each) => each.owner === owner) : [];
  if (tab) await end(tab, owned, "the agent's connection ended");
  return {};
}

export function used({ tabId }: { tabId: string }): Record<string, never> {
  const tab = knownTab(tabNumberIn(tabId) ?? -1);
  if (tab) {
    usedAt.set(tab, Date.now());
    noteTold(tab);
  }
  return {};
}

/** By the clock rather than a timer, which stands still while the machine sleeps. */
export function endIdle(): void {
  for (const tab of reported.keys()) {
    const isIdle = Date.now() - (usedAt.get(tab) ?? 0) >= IDLE_MINUTES * 60_000;
    if (isIdle) void endAll(tab, `no call was about the tab for ${IDLE_MINUTES} minutes`);
  }
}

export function startAlter(ready: Promise<unknown>): void {
  void ready.then(resumeReports);
  const driverOf = (event: { tabId: number; frameId: number; documentLifecycle?: string }) => {
    const tab = tabs.get(event.tabId);
    return tab && event.frameId === 0 && isActive(event) ? drivers.get(tab) : undefined;
  };
  // What comes from a service worker or the back/forward cache passes the driver's gate by.
  browser.events.navigationStarted.listen((event) => {
    const driver = driverOf(event);
    if (driver && webUrl(event.url) && !isOpen(event.url)) driver.leave();
  });
  browser.events.committed.listen((event) => {
    const driver = driverOf(event);
    if (driver && !isOpen(siteOf(event.url, ""))) driver.leave();
    if (driver?.leaving) driver.detach();
  });
  browser.events.navigationFailed.listen((event) => {
    const driver = driverOf(event);
    if (driver?.leaving && !isOpen(event.url)) driver.detach();
  });
  browser.events.tabRemoved.listen(async (number) => {
    await ready;
    const tab = tabs.get(number);
    if (tab) noteTold(tab);
  });
  settingsChanged.listen(() => {
    for (const driver of drivers.values()) driver.sync().catch(() => {});
  });
}
