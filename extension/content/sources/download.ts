// A content script fetches with the document's origin and cookies, under CORS. But the page's CSP, service worker,
// resource timings and wrappers of fetch have no part in it. That holds in Chromium; in Firefox the background
// fetches instead.
import { type DownloadReply, type DownloadRequest, readBody, signalAt } from "../../shared/download.ts";
import { inFirefox } from "../../shared/family.ts";
import { SOURCE_FETCH_MARK } from "../../shared/sources.ts";

export interface Download {
  /** After redirects. */
  url: string;
  headers: Headers;
  bytes: Uint8Array;
}

/** Gives null for whatever cannot be had in time, or is too large. */
export async function download(address: string, cache: RequestCache, deadline: number): Promise<Download | null> {
  const url = new URL(address);
  // A blob or a file is out of the background's reach.
  if (inFirefox && !["blob:", "file:"].includes(url.protocol))
    return byBackground({ download: address, cache, deadline });
  if (url.protocol !== "data:") url.hash = SOURCE_FETCH_MARK;
  const signal = signalAt(deadline);
  const get = (credentials: RequestCredentials) =>
    fetch(url, { cache, credentials, signal, priority: "low" }).catch(() => null);
  let response = await get("same-origin");
  // Another origin may want its cookies. Sent at once, they would rule out those that allow every origin.
  if (url.origin !== origin && (!response || response.status === 401 || response.status === 403)) {
    void response?.body?.cancel().catch(() => {});
    response = await get("include");
  }
  const bytes = response && (await readBody(response).catch(() => null));
  return response?.ok && bytes ? { url: response.url, headers: response.headers, bytes } : null;
}

export function textOf({ bytes }: Download): string {
  return new TextDecoder().decode(bytes);
}

async function byBackground(request: DownloadRequest): Promise<Download | null> {
  const reply: DownloadReply | null = await chrome.runtime.sendMessage(request).catch(() => null);
  return reply && { ...reply, headers: new Headers(reply.headers) };
}
