import { type DownloadReply, type DownloadRequest, readBody, signalAt } from "../../shared/download.ts";
import { isOpen } from "../core/access.ts";

/** The background may read any site, so this holds it to what a document of `origin` could read itself. */
export async function downloadFor(
  origin: string,
  request: DownloadRequest,
  hasCookies: boolean,
): Promise<DownloadReply | null> {
  const url = new URL(request.download);
  if (!isOpen(origin) || !["http:", "https:", "data:"].includes(url.protocol)) return null;
  // The background has a cache of its own, where an expired copy is an older build than the page's.
  const cache = request.cache === "force-cache" ? "default" : request.cache;
  const options: RequestInit = { cache, signal: signalAt(request.deadline), priority: "low" };
  // Cookies go to the document's own origin alone, so a redirect is followed without them.
  const withCookies = url.origin === origin && hasCookies;
  let response = withCookies ? await fetch(url, { ...options, credentials: "include", redirect: "manual" }) : null;
  if (!response || response.type === "opaqueredirect") response = await fetch(url, { ...options, credentials: "omit" });

  const allowed = response.headers.get("access-control-allow-origin");
  const readable =
    url.protocol === "data:" || new URL(response.url).origin === origin || allowed === "*" || allowed === origin;
  if (response.ok && readable)
    return { url: response.url, headers: [...response.headers], bytes: await readBody(response) };
  await response.body?.cancel();
  return null;
}
