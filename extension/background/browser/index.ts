// The seam between the background and its browser. Chromium, Firefox and the script tag each implement `Browser`.
// What only the extension does, such as navigate, also calls `chrome` itself, where both browsers behave alike.
import type { Rect } from "../../shared/rect.ts";

export { commonError } from "./firefox/errors.ts";

export interface Browser {
  /** Such as "Chromium 156". */
  name: string;
  /** Of Tabwire. */
  version: string;
  traits: Traits;
  debugger: typeof chrome.debugger | Missing;
  /** Without it, the hook alone tells of requests. */
  webRequest?: typeof chrome.webRequest;
  /** Keeps each request that matches waiting for `hold`, and returns the way to stop. Chromium lets no extension. */
  holdRequests?(
    filter: RequestFilter,
    hold: (request: RequestDetails["started"]) => Promise<unknown> | undefined,
  ): () => void;
  /** Without it, there are only the cookies that the page can see. */
  cookies?: typeof chrome.cookies;
  /** Draws any part of any tab, and gives a data: URL. Without it, that takes the window or the debugger. */
  captureTab?(tabId: number, options: { format: "png"; rect: Rect; scale: number }): Promise<string>;
  storage: { get(key: string): Promise<Record<string, unknown>>; set(values: Record<string, unknown>): Promise<void> };
  events: Events;
  /** Opens the link to a host, and returns the way to send. */
  dialHost(receive: (message: unknown) => void, closed: (reason?: string) => void): (message: object) => void;
  tabIds(): Promise<number[]>;
  /** The tab that the user is looking at. */
  activeTab(): Promise<number | undefined>;
  /** Undefined for a tab that has gone. */
  tabState(tabId: number): Promise<TabState | undefined>;
  /** A script tag would end with its document. */
  reloadTab?(tabId: number): Promise<void>;
  /** The frames that a tab holds now; none if it has gone. */
  frames(tabId: number): Promise<ListedFrame[]>;
  parentFrameId(tabId: number, frameId: number): Promise<number | undefined>;
  /** Brings the hook and the content script to a document that has loaded without them. */
  inject(tabId: number, documentId: string): Promise<void>;
  /** Has the documents that match, and no others, load with both. */
  registerScripts(scopes: ScriptScope[]): Promise<void>;
  /** Runs `step` once webRequest has told of all that happened before. */
  afterRequestEvents<T>(step: () => T | Promise<T>): T | Promise<T>;
}

export interface Traits {
  /** The background applies the user's rules for sites. A script tag's server does, and keeps them to itself. */
  judgesSites: boolean;
  /** Firefox accepts a match pattern with a port, and then matches nothing with it. */
  patternsTakePorts: boolean;
  /** A tab says which address it is waiting for. */
  namesPendingUrl: boolean;
  /** A content script can tell the frameId of an iframe element. */
  knowsFrameIds: boolean;
  /** A content script's fetch counts as the page's own. */
  fetchesAsPage: boolean;
  /** Of a request that a service worker answers, Firefox's webRequest tells the start alone, and Chromium's nothing. */
  announcesWorkerRequests: boolean;
  /** A listener can ask for the requests without a tab alone. In Chromium it then gets those of every tab too. */
  filtersTabless: boolean;
  /** A WebSocket's handshake is reported as complete whatever the server answered. */
  completesRefusedHandshakes: boolean;
  /** Chromium hides cookies, preflights and responses that CORS goes on to block without this. Firefox refuses it. */
  allHeaders: "extraHeaders"[];
  /** While it asks whether to leave a page, Chromium blocks that page, and Firefox may block it or not. */
  leavePromptBlocks: boolean;
  /** Firefox waits for a page before it discards it, so for one that hangs it waits for ever. */
  discardEndsHang: boolean;
  /** Firefox moves an animation on only when it draws a frame, so two looks between frames find any element still. */
  animatesBetweenFrames: boolean;
  /** Each start of a load has its commit or failure. Firefox announces a load twice, and ends none that another replaces. */
  endsEachLoad: boolean;
  /** An extension may send a tab to a file. */
  loadsFiles: boolean;
  /** Where the user lets the extension into files. */
  fileAccessSwitch: string;
}

/** In place of what a browser lacks: what to tell the caller. `{need}` in the reason stands for what was asked. */
export class Missing {
  constructor(
    readonly reason: string,
    readonly hint: string,
  ) {}
}

export interface Source<Args extends unknown[]> {
  /** Returns the way to stop listening. */
  listen(listener: (...args: Args) => void): () => void;
}

/** They come in the order that Chromium gives them. */
export interface Events {
  navigationStarted: Source<[FrameEvent & { timeStamp?: number }]>;
  committed: Source<[Commit]>;
  navigationFailed: Source<[Fault]>;
  parsed: Source<[FrameEvent]>;
  loaded: Source<[DocumentEvent]>;
  /** The address has changed within a document. */
  urlChanged: Source<[Commit]>;
  /** A page has opened a tab. */
  tabOpened: Source<[{ sourceTabId: number; tabId: number; url: string }]>;
  tabReplaced: Source<[added: number, gone: number]>;
  tabRemoved: Source<[tabId: number]>;
}

export type RequestFilter = chrome.webRequest.RequestFilter;

/** What webRequest tells at each stage of a request. */
export interface RequestDetails {
  started: chrome.webRequest.OnBeforeRequestDetails;
  sent: chrome.webRequest.OnSendHeadersDetails;
  answered: chrome.webRequest.OnHeadersReceivedDetails;
  redirected: chrome.webRequest.OnBeforeRedirectDetails;
  completed: chrome.webRequest.OnCompletedDetails;
  failed: chrome.webRequest.OnErrorOccurredDetails;
}

export type FrameEvent = { tabId: number; frameId: number; url: string; documentLifecycle?: string };
export type DocumentEvent = FrameEvent & { documentId: string };
export type Commit = DocumentEvent & { transitionQualifiers: string[] };
export type Fault = DocumentEvent & { error: string; parentDocumentId?: string };
export type TabState = Partial<
  Pick<chrome.tabs.Tab, "url" | "pendingUrl" | "status" | "frozen" | "discarded" | "width" | "height">
>;
export type ListedFrame = Omit<DocumentEvent, "tabId"> & { parentFrameId: number; errorOccurred: boolean };
export type ScriptScope = { id: string; matches: string[]; excludeMatches: string[]; matchOriginAsFallback: boolean };

/** An entry point sets it before all else, so no module may use it while it is being imported. */
let inUse: Browser;

// Declared as `browser`, it would pass for the global of that name with Mozilla's linter.
export { inUse as browser };

export function useBrowser(chosen: Browser): void {
  inUse = chosen;
}

export function hasDebugger(): boolean {
  return !(inUse.debugger instanceof Missing);
}

/** False for a document that is prerendered or on its way out. Firefox reports on neither. */
export function isActive({ documentLifecycle = "active" }: { documentLifecycle?: string }): boolean {
  return documentLifecycle === "active";
}

/** The origin of the document that made a request. */
export function initiatorOf({ initiator, originUrl = "" }: { initiator?: string; originUrl?: string }): string {
  return initiator ?? (URL.canParse(originUrl) ? new URL(originUrl).origin : "");
}
