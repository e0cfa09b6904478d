// A content script fetches with the document's origin and cookies, under CORS. But the page's CSP, service worker,
// resource timings and wrappers of fetch have no part in it.
import { SOURCE_FETCH_MARK } from "../../shared/sources.ts";

const MAX_BYTES = 32 << 20;

export interface Download {
  /** After redirects. */
  url: string;
  headers: Headers;
  bytes: Uint8Array;
}

/** Gives null for whatever cannot be had in time, or is too large. */
export async function download(address: string, cache: RequestCache, deadline: number): Promise<Download | null> {
  const url = new URL(address);
  if (url.protocol !== "data:") url.hash = SOURCE_FETCH_MARK;
  const signal = AbortSignal.timeout(Math.max(0, deadline - Date.now()));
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

async function readBody(response: Response): Promise<Uint8Array> {
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MAX_BYTES) throw new RangeError("too large");
      output.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body?.pipeThrough(bounded)).arrayBuffer());
}
