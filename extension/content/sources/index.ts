// Finds the source map of a script, and makes sure that it belongs to the build which this document runs.
import type { Handlers } from "../../shared/messages.ts";
import { type Build, NO_SOURCE_MAP, type SourcesContentMethods } from "../../shared/sources.ts";
import type { SourceMapText } from "../../shared/wire.gen.ts";
import { type Download, download } from "./download.ts";
import { digestOf, isLoadedBuild, wasLoaded } from "./identity.ts";

export const sourcesHandlers: Handlers<SourcesContentMethods> = {
  sourceMap: async ({ url, builds, deadline }) => (await findMap(url, builds, deadline)) ?? NO_SOURCE_MAP,
  async scriptDigest({ url, deadline }) {
    const script = await download(url, "force-cache", deadline);
    return script && digestOf(script);
  },
};

async function findMap(url: string, builds: Build[], deadline: number): Promise<SourceMapText | null> {
  // A blob never changes. Any other URL in a stack is the page's word, and may be no script at all.
  const isBlob = url.startsWith("blob:");
  if (!isBlob && !wasLoaded(url, builds)) return null;
  const script = await download(url, "force-cache", deadline);
  if (!script || !(isBlob || isLoadedBuild(url, script, builds))) return null;
  const reference = mapReference(script);
  if (!reference || !URL.canParse(reference, script.url)) return null;

  const mapUrl = new URL(reference, script.url).href;
  const map = await download(mapUrl, "no-store", deadline);
  if (!map) return null;
  if (mapUrl.startsWith("data:")) return { url: script.url, text: textOf(map) };
  // The map is the server's latest, so the script has to be as well. Asking last also catches a rebuild meanwhile.
  return isBlob || (await isStillServed(url, script, builds, deadline)) ? { url: map.url, text: textOf(map) } : null;
}

async function isStillServed(url: string, script: Download, builds: Build[], deadline: number): Promise<boolean> {
  const latest = await download(url, "no-store", deadline);
  // A new comment moves the original lines and leaves the minified code as it was, so validators count too.
  return latest !== null && digestOf(latest) === digestOf(script) && isLoadedBuild(url, latest, builds);
}

function mapReference(script: Download): string | undefined {
  return script.headers.get("sourcemap") ?? script.headers.get("x-sourcemap") ?? trailingReference(textOf(script));
}

/** Only comments may follow it. Elsewhere it is a string, or belongs to a file that was pasted into the bundle. */
function trailingReference(code: string): string | undefined {
  const at = code.lastIndexOf("sourceMappingURL=");
  if (at < 0 || !/\/[/*][#@][ \t]*$/.test(code.slice(Math.max(0, at - 20), at))) return undefined;
  const [comment = "", ...below] = code.slice(at).split("\n");
  if (below.some((line) => !/^\s*(\/\/|$)/.test(line))) return undefined;
  return /^sourceMappingURL=([^\s"`]+)$/.exec(comment.trimEnd().replace(/\*\/$/, "").trimEnd())?.[1];
}

function textOf({ bytes }: Download): string {
  return new TextDecoder().decode(bytes);
}
