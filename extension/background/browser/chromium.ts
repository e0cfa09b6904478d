// The seam over the WebExtension API as Chromium has it. Firefox's starts from this one.
import { activeTab } from "./focus.ts";
import type { Browser, ScriptScope, Source, Traits } from "./index.ts";

const HOST_NAME = "dev.tabwire.nmhost";
const SCRIPTS = [
  { file: "page.js", world: "MAIN" },
  { file: "content.js", world: "ISOLATED" },
] as const;

export const CHROMIUM_TRAITS: Traits = {
  judgesSites: true,
  patternsTakePorts: true,
  namesPendingUrl: true,
  knowsFrameIds: false,
  fetchesAsPage: false,
  announcesWorkerRequests: false,
  filtersTabless: false,
  completesRefusedHandshakes: false,
  allHeaders: ["extraHeaders"],
  leavePromptBlocks: true,
  discardEndsHang: true,
  animatesBetweenFrames: true,
  endsEachLoad: true,
  loadsFiles: true,
  fileAccessSwitch: `"Allow access to file URLs" on the extension's details page`,
};

export function chromium(): Browser {
  const { runtime, tabs, webNavigation } = chrome;
  return {
    name: brandName(),
    version: runtime.getManifest().version,
    traits: CHROMIUM_TRAITS,
    debugger: chrome.debugger,
    webRequest: chrome.webRequest,
    cookies: chrome.cookies,
    storage: chrome.storage.local,
    events: {
      navigationStarted: sourceOf(webNavigation.onBeforeNavigate),
      committed: sourceOf(webNavigation.onCommitted),
      navigationFailed: sourceOf(webNavigation.onErrorOccurred),
      parsed: sourceOf(webNavigation.onDOMContentLoaded),
      loaded: sourceOf(webNavigation.onCompleted),
      urlChanged: sourceOf(webNavigation.onHistoryStateUpdated, webNavigation.onReferenceFragmentUpdated),
      tabOpened: sourceOf(webNavigation.onCreatedNavigationTarget),
      tabReplaced: sourceOf(tabs.onReplaced),
      tabRemoved: sourceOf<[number]>(tabs.onRemoved),
    },
    dialHost(receive, closed) {
      const port = runtime.connectNative(HOST_NAME);
      port.onMessage.addListener(receive);
      // Firefox has the reason on the port. Reading it also keeps it out of the console.
      port.onDisconnect.addListener(() => closed((runtime.lastError ?? (port as { error?: Error }).error)?.message));
      return (message) => port.postMessage(message);
    },
    tabIds: async () => (await tabs.query({})).flatMap(({ id }) => id ?? []),
    activeTab,
    tabState: (tabId) => tabs.get(tabId).catch(() => undefined),
    reloadTab: (tabId) => tabs.reload(tabId),
    frames: async (tabId) => (await webNavigation.getAllFrames({ tabId }).catch(() => null)) ?? [],
    parentFrameId: async (tabId, frameId) => (await webNavigation.getFrame({ tabId, frameId }))?.parentFrameId,
    async inject(tabId, documentId) {
      const target = { tabId, documentIds: [documentId] };
      for (const { file, world } of SCRIPTS) {
        await chrome.scripting.executeScript({ target, files: [file], world, injectImmediately: true });
      }
    },
    registerScripts,
    afterRequestEvents: (step) => step(),
  };
}

interface BrowserEvent<Args extends unknown[]> {
  addListener(listener: (...args: Args) => void): void;
  removeListener(listener: NoInfer<(...args: Args) => void>): void;
}

export function sourceOf<Args extends unknown[]>(...events: BrowserEvent<Args>[]): Source<Args> {
  return {
    listen(listener) {
      for (const event of events) event.addListener(listener);
      return () => {
        for (const event of events) event.removeListener(listener);
      };
    },
  };
}

function brandName(): string {
  const { userAgentData } = navigator as { userAgentData?: { brands: { brand: string; version: string }[] } };
  const brands = userAgentData?.brands.filter(({ brand }) => !/not.*brand/i.test(brand)) ?? [];
  const named = brands.find(({ brand }) => brand !== "Chromium") ?? brands[0];
  return named ? `${named.brand} ${named.version}` : "Chromium";
}

async function registerScripts(scopes: ScriptScope[]): Promise<void> {
  const common = { runAt: "document_start", allFrames: true } as const;
  const wanted = scopes.flatMap((scope) =>
    SCRIPTS.map(({ file, world }) => ({ ...scope, ...common, id: `${scope.id}-${file}`, js: [file], world })),
  );
  const present = (await chrome.scripting.getRegisteredContentScripts()).map(({ id }) => id);
  // Updating in place leaves no moment in which a page could load without the hook.
  const kept = wanted.filter(({ id }) => present.includes(id));
  const added = wanted.filter(({ id }) => !present.includes(id));
  const removed = present.filter((id) => !wanted.some((script) => script.id === id));
  if (removed.length > 0) await chrome.scripting.unregisterContentScripts({ ids: removed });
  if (kept.length > 0) await chrome.scripting.updateContentScripts(kept);
  if (added.length > 0) await chrome.scripting.registerContentScripts(added);
}
