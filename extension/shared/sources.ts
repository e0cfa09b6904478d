import type { SourceMapText } from "./wire.gen.ts";

/** Ends the URL of each request for a script or a map. A fragment reaches no server and no cache key. */
export const SOURCE_FETCH_MARK = "#tabwire-source";

/** Whether a URL, or a message of the browser that quotes one, is about a request of ours rather than the page's. */
export function isSourceFetch(text: string): boolean {
  return text.includes(SOURCE_FETCH_MARK);
}

export const NO_SOURCE_MAP: SourceMapText = { url: "", text: "" };

/** What tells the build that a frame loaded from others at the same URL. */
export interface Build {
  etag?: string;
  lastModified?: string;
  digest?: string;
}

export type SourcesContentMethods = {
  /** `builds` has an item for each load of the script that the background saw. */
  sourceMap: { params: { url: string; builds: Build[]; deadline: number }; result: SourceMapText };
  scriptDigest: { params: { url: string; deadline: number }; result: string | null };
};
