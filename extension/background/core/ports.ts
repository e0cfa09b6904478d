// Admits the content scripts that connect.
import type { Greeting, ToFrame } from "../../shared/messages.ts";
import { isTrailMessage } from "../../shared/trail.ts";
import { trim } from "../../shared/trim.ts";
import { isActive } from "../browser/index.ts";
import { isOpen, siteOf } from "./access.ts";
import { captureFrom } from "./capture.ts";
import { Frame, frameConnected } from "./frame.ts";
import { webUrl } from "./policy.ts";
import { tabOf, tabs } from "./tabs.ts";

const MAX_DEPARTED = 200;

/** Frames whose port has closed, by document, since their last words may come after that. */
const departed = new Map<string, Frame>();

export function acceptLastWords(text: unknown, { tab, documentId = "" }: chrome.runtime.MessageSender): void {
  const connected = [...(tabs.get(tab?.id ?? -1)?.frames ?? [])].find((each) => each.documentId === documentId);
  const frame = connected ?? departed.get(documentId);
  if (frame && (typeof text === "string" || isTrailMessage(text)) && isOpen(frame.site, frame.ancestors))
    frame.receive(text);
}

function depart(frame: Frame): void {
  frame.close();
  departed.set(frame.documentId, frame);
  trim(departed, MAX_DEPARTED);
}

/** Listens at once, and handles in order of arrival once `ready`. */
export function acceptFrame(port: chrome.runtime.Port, ready: Promise<unknown>): void {
  let frame: Frame | undefined;
  void ready.then(() => {
    frame = admit(port);
    if (frame) frameConnected.emit(frame);
  });
  port.onMessage.addListener((text: unknown) => void ready.then(() => frame?.receive(text)));
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError; // Entering the back/forward cache is reported as an error.
    void ready.then(() => frame && depart(frame));
  });
}

function admit(port: chrome.runtime.Port): Frame | undefined {
  const { tab: browserTab, frameId = 0, documentId, origin = "" } = port.sender ?? {};
  const greeting = greetingIn(port.name);
  if (browserTab?.id === undefined || !documentId || !greeting) return dismiss(port);
  const tab = tabOf(browserTab.id);
  const { url, ancestors: above } = greeting;
  const site = siteOf(url, [origin, ...above].find((address) => webUrl(address)) ?? "");
  // A document on its way out can still connect, and must not pass for the tab's current one.
  const leaving = !isActive(port.sender ?? {});
  const known = [...tab.pages.values()].find((each) => each.documentId === documentId);
  const page = frameId !== 0 ? tab.current : leaving ? known : tab.show(documentId, url);
  if (!page || (leaving && frameId !== 0)) {
    port.disconnect();
    return undefined;
  }
  if (frameId === 0) page.site = site;
  // The origin of a file says nothing of its folder.
  const ownSite = site === "file://" ? page.site : site;
  const ancestors = frameId === 0 ? [] : [...above.filter((address) => address !== "file://"), page.site];
  if (!isOpen(ownSite, ancestors)) return dismiss(port);

  for (const earlier of tab.framesOf(page)) if (earlier.id === frameId && frameId === 0) earlier.close();
  const frame = new Frame(port, { page, id: frameId, documentId, url, site: ownSite, ancestors });
  captureFrom(frame);
  return frame;
}

/** A port's name is its greeting, unless it is from a content script of another version. */
function greetingIn(name: string): Greeting | undefined {
  try {
    const { url, ancestors } = JSON.parse(name);
    const isText = (value: unknown) => typeof value === "string";
    return isText(url) && ancestors.every(isText) ? { url, ancestors } : undefined;
  } catch {
    return undefined;
  }
}

function dismiss(port: chrome.runtime.Port): undefined {
  try {
    port.postMessage({ type: "dismiss" } satisfies ToFrame);
  } catch {
    // It has gone by itself.
  }
}
