// The background: owns the browser, on behalf of the host. Listeners are added before anything is awaited,
// since the event that woke it is delivered only to those.

import { inFirefox } from "../shared/family.ts";
import { PANEL_PORT } from "../shared/panel.ts";
import { POPUP_PORT } from "../shared/popup.ts";
import { act, startAct } from "./act/index.ts";
import { endIdle, release, restore, startAlter, used } from "./alter/index.ts";
import { chromium } from "./browser/chromium.ts";
import { firefox } from "./browser/firefox/index.ts";
import { followFocus, lastFocused } from "./browser/focus.ts";
import { browser, useBrowser } from "./browser/index.ts";
import { debuggerHolds, detachLeftovers, followDebugger } from "./core/debugger.ts";
import { changeSettings } from "./core/enforce.ts";
import { loadProfile, renewProfile } from "./core/identity.ts";
import { listFrames } from "./core/injection.ts";
import { connect, type HostHandlers } from "./core/link.ts";
import { followNavigation } from "./core/navigation.ts";
import { acceptFrame, acceptLastWords } from "./core/ports.ts";
import { loadSequences } from "./core/sequence.ts";
import { loadSettings, settings } from "./core/settings.ts";
import { tabOf } from "./core/tabs.ts";
import { emulate, startEmulate } from "./emulate/index.ts";
import { evaluate, startEval } from "./eval/index.ts";
import { inspect } from "./inspect/index.ts";
import { sync } from "./logs/index.ts";
import { mock } from "./mock/index.ts";
import { navigate, startNavigate } from "./navigate/index.ts";
import { startNetwork, syncRequests } from "./network/index.ts";
import { startWatching } from "./network/watch.ts";
import { listPages } from "./pages/index.ts";
import { keepBadge, servePopup } from "./popup/index.ts";
import { probe, startProbes } from "./probe/index.ts";
import { screenshot } from "./screenshot/index.ts";
import { serverOutput, startServer } from "./server/index.ts";
import { snapshot } from "./snapshot/index.ts";
import { sourceMap, startSources } from "./sources/index.ts";
import { storage } from "./storage/index.ts";
import { showTask, startTasks } from "./tasks/index.ts";
import { servePanel } from "./tasks/panel.ts";
import { withoutPresence } from "./tasks/presence.ts";
import { startTrail, syncTrail, trailContext } from "./trail/index.ts";
import { endTrial, startTrials } from "./trial/index.ts";

/** An operation is a folder whose index.ts exports its handler, and a `start` function if it has to listen. */
const handlers: HostHandlers = {
  act,
  emulate,
  endTrial,
  eval: evaluate,
  inspect,
  mock,
  navigate,
  pages: listPages,
  probe,
  release,
  restore,
  screenshot: (params) => withoutPresence(params, () => screenshot(params)),
  serverOutput,
  showTask,
  snapshot,
  sourceMap,
  storage,
  sync,
  syncRequests,
  syncTrail,
  trailContext,
  used,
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
  await Promise.all((await browser.tabIds()).map((id) => listFrames(tabOf(id))));
}

useBrowser(inFirefox ? firefox() : chromium());
const ready = start();
followFocus();
followNavigation(ready);
followDebugger();
startNavigate();
startEval();
startNetwork(ready);
startWatching(ready);
startSources(ready);
startAct();
startAlter(ready);
startTrials();
startEmulate();
startProbes();
startServer(ready);
startTasks();
startTrail(ready);
keepBadge();
chrome.runtime.onConnect.addListener((port) => {
  // A content script's sender has the page's origin, so it cannot pass for the popup or the panel.
  if (port.sender?.origin !== location.origin) acceptFrame(port, ready);
  else if (port.name === POPUP_PORT) servePopup(port, ready);
  else if (port.name === PANEL_PORT) servePanel(port, ready);
});
chrome.runtime.onMessage.addListener((text, sender) => void ready.then(() => acceptLastWords(text, sender)));
// These wake the background: with the browser, and after a stop when no allowed page is there to do it.
chrome.runtime.onStartup.addListener(() => {});
chrome.alarms.onAlarm.addListener(endIdle);
void chrome.alarms.create("wake", { periodInMinutes: 0.5 });
void ready.then(() => connect(handlers));
