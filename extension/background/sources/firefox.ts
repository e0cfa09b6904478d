// Fetches scripts and source maps for content scripts. In Firefox their own fetch is the page's: its policy would
// block and report it, and its service worker would answer it.
import type { DownloadRequest } from "../../shared/download.ts";
import { downloadFor } from "./download.ts";

type Sender = chrome.runtime.MessageSender & { tab?: { cookieStoreId?: string } };

export function serveDownloads(ready: Promise<unknown>): void {
  chrome.runtime.onMessage.addListener((request: DownloadRequest, { origin = "", tab }: Sender, answer) => {
    if (typeof request?.download !== "string") return false;
    // The cookies of a container or a private window are out of reach.
    const hasCookies = tab?.cookieStoreId === "firefox-default";
    void ready.then(() => downloadFor(origin, request, hasCookies)).then(answer, () => answer(null));
    return true;
  });
}
