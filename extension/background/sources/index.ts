// Gets source maps for the host, through the frame that runs the script.

import { Failure } from "../../shared/failure.ts";
import { inFirefox } from "../../shared/family.ts";
import { NO_SOURCE_MAP } from "../../shared/sources.ts";
import type { SourceMapParams, SourceMapText } from "../../shared/wire.gen.ts";
import { isOpen } from "../access.ts";
import { serveDownloads } from "../firefox/downloads.ts";
import { tell } from "../link.ts";
import { frameConnected } from "../ports.ts";
import { findPage, whileAlive } from "../target.ts";
import { buildsOf, followScripts } from "./builds.ts";

export const sourcesHandlers = { sourceMap };

export function startSources(ready: Promise<unknown>): void {
  followScripts();
  if (inFirefox) serveDownloads(ready);
  // A frame keeps its id from one document to the next. Only the top one gets a new pageId.
  frameConnected.listen(({ page, id }) => id !== 0 && tell("scriptsChanged", { pageId: page.id, frame: id }));
}

async function sourceMap({ id, frame: frameId, url, deadline }: SourceMapParams): Promise<SourceMapText> {
  const page = await findPage(id);
  const frame = page.tab.frame(page, frameId);
  if (!frame) throw new Failure("page_gone", "the document that ran the script is gone");
  return whileAlive(page, deadline, async () => {
    const builds = await buildsOf(frame, url);
    if (!builds || !isOpen(frame.site, frame.ancestors)) return NO_SOURCE_MAP;
    return frame.ask("sourceMap", { url, builds, deadline });
  });
}
