// The background: owns the browser, on behalf of the host. Listeners are added before anything is awaited,
// since the event that woke it is delivered only to those.
import { PANEL_PORT } from "../shared/panel.ts";
import { POPUP_PORT } from "../shared/popup.ts";
import { actHandlers, startAct } from "./act/index.ts";
import { debuggerHolds, detachLeftovers, followDebugger } from "./debugger.ts";
import { changeSettings } from "./enforce.ts";
import { followFocus, lastFocused } from "./focus.ts";
import { identity, loadProfile, renewProfile } from "./identity.ts";
import { survey } from "./injection.ts";
import { inspect } from "./inspect/index.ts";
import { connect, type HostHandlers } from "./link.ts";
import { followNavigation } from "./navigation.ts";
import { networkHandlers, startNetwork } from "./network/index.ts";
import { evaluate } from "./operations/eval.ts";
import { navigateHandlers } from "./operations/navigate.ts";
import { listPages } from "./operations/pages.ts";
import { sync } from "./operations/sync.ts";
import { keepBadge, servePopup } from "./popup.ts";
import { acceptFrame, acceptLastWords } from "./ports.ts";
import { screenshot } from "./screenshot/index.ts";
import { loadSequences } from "./sequence.ts";
import { loadSettings, settings } from "./settings.ts";
import { snapshotHandlers } from "./snapshot/index.ts";
import { sourcesHandlers, startSources } from "./sources/index.ts";
import { followPolicies } from "./strictness.ts";
import { tabOf } from "./tabs.ts";
import { startTasks, taskHandlers } from "./tasks/index.ts";
import { servePanel } from "./tasks/panel.ts";
import { withoutPresence } from "./tasks/presence.ts";

const handlers: HostHandlers = {
  ...networkHandlers,
  ...sourcesHandlers,
  ...snapshotHandlers,
  ...actHandlers,
  ...navigateHandlers,
  ...taskHandlers,
  inspect,
  screenshot: (params) => withoutPresence(params, () => screenshot(params)),
  pages: listPages,
  eval: evaluate,
  sync,
  status: async () => ({ focusedAt: await lastFocused(), paused: settings.paused, debuggerHolds: debuggerHolds() }),
  configure: (change) => changeSettings({ problem: "", ...change }).then(() => ({})),
  newProfileId: () => renewProfile().then(reloadSoon),
  reload: reloadSoon,
};

/** Waits a moment, so that the answer gets out first. */
function reloadSoon(): Record<string, never> {
  setTimeout(() => chrome.runtime.reload(), 50);
  return {};
}

async function start(): Promise<void> {
  await Promise.all([loadProfile(), loadSettings(), loadSequences(), detachLeftovers()]);
  // A frame that reconnects before its top frame has to find its page.
  await Promise.all((await chrome.tabs.query({})).map(({ id }) => id !== undefined && survey(tabOf(id))));
}

const ready = start();
followFocus();
followNavigation(ready);
followPolicies();
followDebugger();
startNetwork(ready);
startSources(ready);
startAct();
startTasks();
keepBadge();
chrome.runtime.onConnect.addListener((port) => {
  // A content script's sender has the page's origin, so it cannot pass for the popup or the panel.
  if (port.sender?.origin !== location.origin) acceptFrame(port, ready);
  else if (port.name === POPUP_PORT) servePopup(port, ready);
  else if (port.name === PANEL_PORT) servePanel(port, ready);
});
chrome.runtime.onMessage.addListener((text, sender) => void ready.then(() => acceptLastWords(text, sender)));
// These only wake the background: with the browser, and after a stop when no allowed page is there to do it.
chrome.runtime.onStartup.addListener(() => {});
chrome.alarms.onAlarm.addListener(() => {});
void chrome.alarms.create("wake", { periodInMinutes: 0.5 });
void ready.then(() => connect(identity, handlers));
