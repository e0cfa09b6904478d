// Finds the source map of a script, by the way that the document came by its code.
import type { Handlers } from "../../shared/messages.ts";
import { NO_SOURCE_MAP, SERVER_CODE, type SourcesContentMethods, WEBPACK_MODULE } from "../../shared/sources.ts";
import { download } from "./download.ts";
import { digestOf } from "./identity.ts";
import { projectRoot, serverMap } from "./next.ts";
import { scriptMap } from "./script.ts";
import { moduleMaps } from "./webpack.ts";

export const sourcesHandlers: Handlers<SourcesContentMethods> = {
  async sourceMap({ url, builds, known, deadline }) {
    if (url.startsWith(WEBPACK_MODULE)) return moduleMaps(url, builds, known, deadline);
    const found = url.startsWith(SERVER_CODE) ? serverMap(url, known, deadline) : scriptMap(url, builds[url], deadline);
    return (await found) ?? NO_SOURCE_MAP;
  },
  async scriptDigest({ url, deadline }) {
    const script = await download(url, "force-cache", deadline);
    return script && digestOf(script);
  },
  projectRoot: ({ deadline }) => projectRoot(deadline),
};
