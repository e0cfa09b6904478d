const MAX_BYTES = 32 << 20;

/** What a content script asks the background to fetch for it, in Firefox. */
export interface DownloadRequest {
  download: string;
  cache: RequestCache;
  deadline: number;
}

export interface DownloadReply {
  /** After redirects. */
  url: string;
  headers: [string, string][];
  bytes: Uint8Array;
}

export function signalAt(deadline: number): AbortSignal {
  return AbortSignal.timeout(Math.max(0, deadline - Date.now()));
}

/**
 * Throws for a body that is too large. Firefox gives a content script the chunks in the page's world, where it may
 * copy their bytes but not read them.
 */
export async function readBody(response: Response): Promise<Uint8Array> {
  const reader = response.body?.getReader();
  const chunks: Uint8Array[] = [];
  let size = 0;
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
    size += part.value.length;
    if (size > MAX_BYTES) {
      await reader?.cancel();
      throw new RangeError("too large");
    }
    chunks.push(part.value);
  }
  const bytes = new Uint8Array(size);
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}
