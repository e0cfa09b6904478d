import { chromium } from "../chromium.ts";
import { type Browser, Missing } from "../index.ts";
import { FirefoxNavigation } from "./navigation.ts";
import { HeldRequestEvents, holdRequests } from "./requests.ts";

export function firefox(): Browser {
  const common = chromium();
  const tabs = chrome.tabs as typeof chrome.tabs & Required<Pick<Browser, "captureTab">>;
  const held = new HeldRequestEvents();
  const navigation = new FirefoxNavigation();
  return {
    ...common,
    name: `Firefox ${/Firefox\/(\d+)/.exec(navigator.userAgent)?.[1] ?? ""}`.trim(),
    traits: {
      judgesSites: true,
      patternsTakePorts: false,
      namesPendingUrl: false,
      knowsFrameIds: true,
      fetchesAsPage: true,
      announcesWorkerRequests: true,
      filtersTabless: true,
      completesRefusedHandshakes: true,
      allHeaders: [],
      leavePromptBlocks: false,
      discardEndsHang: false,
      animatesBetweenFrames: false,
      endsEachLoad: false,
      loadsFiles: false,
      fileAccessSwitch: `"Access local files on your computer" among the add-on's permissions, at about:addons`,
    },
    debugger: new Missing(
      "{need} needs the debugger, which Firefox does not give to extensions",
      "Do without, or open the page in a Chromium-family browser.",
    ),
    holdRequests,
    captureTab: (tabId, options) => tabs.captureTab(tabId, options),
    events: { ...common.events, committed: navigation.onCommitted, navigationFailed: navigation.onErrorOccurred },
    frames: async (tabId) => navigation.correct(tabId, await common.frames(tabId)),
    afterRequestEvents: (step) => held.release().then(step),
  };
}
