// Serves the toolbar popup, and keeps the badge on its icon.

import { messageOf } from "../../shared/failure.ts";
import { say } from "../../shared/i18n.ts";
import type { PopupCommand, PopupState } from "../../shared/popup.ts";
import { restoreTab } from "../alter/index.ts";
import { alteredChanged, reported } from "../alter/reports.ts";
import { activeTab } from "../browser/focus.ts";
import { browser } from "../browser/index.ts";
import { requests, ruleFor, standingOf } from "../core/access.ts";
import { changeSettings, settingsChanged } from "../core/enforce.ts";
import { release } from "../core/identity.ts";
import { ask, link } from "../core/link.ts";
import { offlineAdvice } from "../core/offline.ts";
import { settings } from "../core/settings.ts";
import { type Tab, tabOf, tabs } from "../core/tabs.ts";
import { currentPage } from "../core/target.ts";
import { startPicking } from "../inspect/picking.ts";
import { endTasksIfPaused } from "../tasks/index.ts";

/** What came of the last command. */
type Outcome = Pick<PopupState, "failure" | "picking">;

const signals = [link.changed, requests.changed, settingsChanged];

export function servePopup(port: chrome.runtime.Port, ready: Promise<unknown>): void {
  let outcome: Outcome = { failure: "", picking: false };
  const show = () =>
    void ready
      .then(() => state(outcome))
      .then((current) => port.postMessage(current))
      .catch(() => {}); // The popup has closed.
  // A command failed under the link and the settings of its time.
  const forgetFailure = () => (outcome = { ...outcome, failure: "" });
  const stops = [
    link.changed.listen(forgetFailure),
    settingsChanged.listen(forgetFailure),
    alteredChanged.listen(show),
    ...signals.map((signal) => signal.listen(show)),
  ];
  port.onDisconnect.addListener(() => {
    for (const stop of stops) stop();
  });
  port.onMessage.addListener(async (command: PopupCommand) => {
    const failure = await handle(command).then(() => "", messageOf);
    outcome = { failure, picking: command.type === "pick" && !failure };
    show();
  });
  show();
}

async function handle(command: PopupCommand): Promise<void> {
  if (command.type === "pause") await Promise.all([changeSettings({ paused: command.paused }), endTasksIfPaused()]);
  else if (command.type === "pick") await startPicking();
  else if (command.type === "restore") await Promise.all([...reported.keys()].map(restoreTab));
  else if (command.type === "decide") await ask("decide", { origin: command.origin, allow: command.allow });
  else {
    requests.origins.delete(command.origin);
    requests.changed.emit();
  }
}

async function state(outcome: Outcome): Promise<PopupState> {
  const tab = await activeTab();
  const site = tab === undefined ? "" : (await currentPage(tabOf(tab))).site;
  return {
    connected: link.up,
    problem: problem(),
    paused: settings.paused,
    trail: settings.trail,
    site: { origin: ruleFor(site), standing: standingOf(site) },
    requests: [...requests.origins],
    altered: [...reported].map(([{ current }, all]) => ({
      tab: current?.url.replace(/^https?:\/\/|[?#].*/g, "") ?? "",
      texts: all.map(({ text }) => text),
    })),
    ...outcome,
  };
}

function problem(): string {
  if (!link.up) return offlineAdvice();
  const { host } = settings;
  const own = release();
  if (host.build === own.build) return settings.problem ?? "";
  return say("versionsDiffer", `${host.version} (${host.build})`, `${own.version} (${own.build})`);
}

export function keepBadge(): void {
  const update = () => {
    const count = requests.origins.size;
    const [text, color] = settings.paused
      ? ["off", "#5f6368"]
      : !link.up
        ? ["!", "#b3261e"]
        : [count ? `${count}` : "", "#b45309"];
    void chrome.action.setBadgeText({ text });
    void chrome.action.setBadgeBackgroundColor({ color });
  };
  for (const signal of signals) signal.listen(update);
  alteredChanged.listen(markTab);
  // The browser clears a tab's own badge with each document, an error page too.
  const markAgain = ({ tabId }: { tabId: number }) => {
    const tab = tabs.get(tabId);
    if (tab && reported.has(tab)) markTab(tab);
  };
  browser.events.committed.listen(markAgain);
  browser.events.navigationFailed.listen(markAgain);
}

/** A tab's own badge covers the common one, until its text is taken away. */
function markTab(tab: Tab): void {
  const [tabId, isAltered] = [tab.number, reported.has(tab)];
  const ignore = () => {}; // The tab has gone.
  chrome.action.setBadgeText({ tabId, text: isAltered ? "SIM" : undefined }).catch(ignore);
  chrome.action.setTitle({ tabId, title: isAltered ? `Tabwire: ${say("altered")}` : "Tabwire" }).catch(ignore);
}
