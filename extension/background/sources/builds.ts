// Remembers which build of each script a document loaded, since the URL may serve another by the time it throws.
import type { Build, Builds } from "../../shared/sources.ts";
import { LATE, within } from "../../shared/time.ts";
import { trim } from "../../shared/trim.ts";
import { initiatorOf, type RequestDetails } from "../browser/index.ts";
import { isOpen } from "../core/access.ts";
import type { Frame } from "../core/frame.ts";
import { frameConnected } from "../core/frame.ts";
import { tell } from "../core/link.ts";
import { tabOf, tabs } from "../core/tabs.ts";
import { stages } from "../network/listeners.ts";
import { afterRequests, queued } from "../network/queue.ts";
import { requesterOf } from "../network/requesters.ts";
import { scriptMocked } from "../network/webrequest.ts";

const MAX_DOCUMENTS = 100;
const MAX_SCRIPTS_PER_DOCUMENT = 5000;
const MAX_LOADS_PER_SCRIPT = 20;
const MAX_DIGESTS_PER_DOCUMENT = 100;
const DIGEST_MS = 5000;

type Response = RequestDetails["answered" | "completed"];

interface Script {
  loads: (Build | Promise<Build>)[];
  /** The frame for which the host holds an answer that another load would outdate. */
  askedBy?: Frame;
}

interface Loaded {
  scripts: Map<string, Script>;
  digests: number;
}

/** By documentId, the one used longest ago first. */
const documents = new Map<string, Loaded>();

export function followScripts(): void {
  const note = queued(noteLoad);
  stages.answered.listen((response) => response.type === "script" && note(response));
  scriptMocked.listen(note);
}

/** Gives null for a script that was loaded too often to keep track of. */
export async function buildsOf(frame: Frame, url: string): Promise<Build[] | null> {
  await afterRequests(frame.page.tab.number);
  const script = scriptOf(loadedBy(frame.documentId), url);
  if (!script) return [];
  if (script.loads.length > MAX_LOADS_PER_SCRIPT) return null;
  script.askedBy = frame;
  return Promise.all(script.loads);
}

/** For evaluated code, which any of a document's scripts may have held. */
export async function allBuildsOf(frame: Frame): Promise<Builds> {
  await afterRequests(frame.page.tab.number);
  const builds: Builds = {};
  for (const [url, { loads }] of [...loadedBy(frame.documentId).scripts]) {
    builds[url] = loads.length > MAX_LOADS_PER_SCRIPT ? null : await Promise.all(loads);
  }
  return builds;
}

function loadedBy(documentId: string): Loaded {
  const loaded = documents.get(documentId) ?? { scripts: new Map(), digests: 0 };
  documents.delete(documentId);
  trim(documents.set(documentId, loaded), MAX_DOCUMENTS);
  return loaded;
}

function scriptOf({ scripts }: Loaded, url: string): Script | undefined {
  if (!scripts.has(url) && scripts.size < MAX_SCRIPTS_PER_DOCUMENT) scripts.set(url, { loads: [] });
  return scripts.get(url);
}

async function noteLoad(response: Response): Promise<void> {
  const { tabId, url, statusCode } = response;
  const initiator = initiatorOf(response);
  const hasScript = url.startsWith("http") && (statusCode < 300 || statusCode === 304);
  if (!response.documentId || !hasScript || !isOpen(initiator)) return;
  const requester = tabId < 0 ? undefined : await requesterOf(tabOf(tabId), response);
  const documentId = requester?.id === 0 ? requester.page.documentId : response.documentId;
  const loaded = loadedBy(documentId);
  const script = scriptOf(loaded, url);
  if (!script || script.loads.length > MAX_LOADS_PER_SCRIPT) return;
  if (script.askedBy) tell("scriptsChanged", { pageId: script.askedBy.page.id, frame: script.askedBy.id });
  script.askedBy = undefined;

  const header = (wanted: string) => response.responseHeaders?.find(({ name }) => name.toLowerCase() === wanted)?.value;
  const sameOrigin = new URL(url).origin === initiator;
  // CORS hides the ETag from the fetch that it would be compared with.
  const build = { etag: sameOrigin ? header("etag") : undefined, lastModified: header("last-modified") };
  const readable = sameOrigin || header("access-control-allow-origin") !== undefined;
  // What is not in the cache takes a second request, which only a plain file is sure to take without effect.
  const repeatable = !header("cache-control")?.includes("no-store") || /\.[cm]?js$/.test(new URL(url).pathname);
  const needsDigest = !build.etag && !build.lastModified && readable && repeatable;
  const mayDigest = needsDigest && ++loaded.digests <= MAX_DIGESTS_PER_DOCUMENT;
  const load = mayDigest ? digestNow({ ...response, documentId }) : build;
  const index = script.loads.push(load) - 1;
  void Promise.resolve(load).then((known) => (script.loads[index] = known));
}

/** With no validator, only the content itself tells builds apart, and only if it is read before the next. */
async function digestNow(response: Response): Promise<Build> {
  const frame = await frameOf(response);
  if (!frame || !isOpen(frame.site, frame.ancestors)) return {};
  const asked = frame.ask("scriptDigest", { url: response.url, deadline: Date.now() + DIGEST_MS });
  return { digest: (await asked.catch(() => null)) ?? undefined };
}

/**
 * A document's first scripts can arrive before its content script has connected, and even before the browser
 * gives their responses the right frameId.
 */
async function frameOf({ tabId, documentId }: Response): Promise<Frame | undefined> {
  const found = Promise.withResolvers<Frame>();
  const consider = (frame: Frame) => frame.documentId === documentId && found.resolve(frame);
  const stop = frameConnected.listen(consider);
  for (const frame of tabs.get(tabId)?.frames ?? []) consider(frame);
  const frame = await within(DIGEST_MS, found.promise).finally(stop);
  return frame === LATE ? undefined : frame;
}
