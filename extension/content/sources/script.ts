// Finds the source map of a script file, and makes sure that it belongs to the build which this document runs.

import { keptSections } from "../../shared/sections.ts";
import { type Build, isStyleSheet } from "../../shared/sources.ts";
import type { SourceMaps } from "../../shared/wire.gen.ts";
import { type Download, download, textOf } from "./download.ts";
import { digestOf, isLoadedBuild, wasLoaded } from "./identity.ts";

export async function scriptMap(
  url: string,
  builds: Build[] | null | undefined,
  deadline: number,
): Promise<SourceMaps | null> {
  // A blob never changes. Any other URL in a stack is the page's word, and may be no script at all.
  const isBlob = url.startsWith("blob:");
  if (!builds || (!isBlob && !wasLoaded(url, builds))) return null;
  // A fetch of a style sheet's own URL would take the place of the text in which the debugger finds the lines of rules.
  const address = isStyleSheet(url) ? url + (url.includes("?") ? "&" : "?") : url;
  const script = await download(address, address === url ? "force-cache" : "no-store", deadline);
  if (!script || !(isBlob || isLoadedBuild(url, script, builds))) return null;
  const reference = mapReference(script);
  if (!reference || !URL.canParse(reference, script.url)) return null;

  const mapUrl = new URL(reference, script.url).href;
  const map = await download(mapUrl, "no-store", deadline);
  if (!map) return null;
  if (mapUrl.startsWith("data:")) return only(script.url, textOf(map));
  if (isBlob) return only(map.url, textOf(map));

  // The map is the server's latest, so the script has to be as well. Asking last also catches a rebuild meanwhile.
  const latest = await download(address, "no-store", deadline);
  if (!latest) return null;
  // A new comment moves the original lines and leaves the minified code as it was, so validators count too.
  if (digestOf(latest) === digestOf(script) && isLoadedBuild(url, latest, builds)) return only(map.url, textOf(map));

  const kept = keptSections(textOf(script), textOf(latest), textOf(map));
  const mapAgain = kept && (await download(mapUrl, "no-store", deadline));
  return kept && mapAgain && digestOf(mapAgain) === digestOf(map) ? only(map.url, kept) : null;
}

const only = (url: string, map: string): SourceMaps => ({ url, versions: [{ since: 0, map }] });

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
