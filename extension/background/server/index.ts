// Puts a dev server's output into the sequence of each tab on its port.
import type { ServerBatch } from "../../shared/wire.gen.ts";
import { browser } from "../browser/index.ts";
import { isOpen } from "../core/access.ts";
import { emit } from "../core/capture.ts";
import { listFrames } from "../core/injection.ts";
import { webUrl } from "../core/policy.ts";
import { type Page, tabOf, tabs } from "../core/tabs.ts";
import { NO_DOCUMENT } from "../core/target.ts";

/** After this long, the document that is being left gets what was held for the next. */
const HOLD_MS = 2000;
const MAX_RECENT = 1000;
/** Narrower than `isLocal`, since a name in .test may lead to another machine. */
const THIS_MACHINE = /(^|\.)localhost\.?$|^127(\.\d+){3}$|^\[::1]$|^0\.0\.0\.0$/;

type Output = ServerBatch & { arrivedAt: number; givenTo: WeakSet<Page> };
type Load = { since: number; until: number };

/**
 * What a server prints while it makes a document belongs to that document, which is not there yet. It is kept for
 * all tabs, since Chromium tells of a new tab's load only when that commits.
 */
const recent: Output[] = [];
/** The loads under way, by tab number, oldest first. A load can begin while the one before it is committing. */
const loads = new Map<number, Load[]>();

export function serverOutput(batch: ServerBatch): Record<string, never> {
  if (batch.entries.length + batch.dropped === 0) return {};
  const output = { ...batch, arrivedAt: Date.now(), givenTo: new WeakSet<Page>() };
  remember(output);
  for (const number of tabs.keys()) {
    const load = loads.get(number)?.at(-1);
    if (load) setTimeout(() => loads.get(number)?.includes(load) && deliver(number, output), HOLD_MS);
    else deliver(number, output);
  }
  return {};
}

/** Of older batches only the count stays. */
function remember(output: Output): void {
  recent.splice(0, recent.push(output) - 2 * MAX_RECENT);
  let room = MAX_RECENT;
  for (const each of recent.toReversed()) {
    if (room <= 0) each.dropped += each.entries.splice(0).length;
    room -= each.entries.length;
  }
}

function deliver(number: number, { ports, entries, dropped, givenTo }: Output): void {
  const page = tabs.get(number)?.current;
  if (!page || page.tab.closed || page.documentId === NO_DOCUMENT || givenTo.has(page)) return;
  if (!isOn(page.site, ports) || !isOpen(page.site)) return;
  givenTo.add(page);
  emit({ page, id: 0, site: page.site }, [...entries], dropped);
}

function isOn(site: string, ports: number[]): boolean {
  const url = webUrl(site);
  if (!url || !THIS_MACHINE.test(url.hostname)) return false;
  return ports.includes(Number(url.port || (url.protocol === "https:" ? 443 : 80)));
}

function beginLoad(number: number, since: number): void {
  const earlier = loads.get(number) ?? [];
  const last = earlier.at(-1);
  if (last && !browser.traits.endsEachLoad) return;
  if (last) last.until = since;
  loads.set(number, [...earlier, { since, until: Infinity }]);
}

/** Takes the load off the list at once, so that the next event is not mistaken for its end. */
async function endLoad(number: number, failed = false): Promise<void> {
  const load = loads.get(number)?.shift();
  if (!load) return;
  const held = recent.filter(({ arrivedAt }) => arrivedAt >= load.since && arrivedAt < load.until);
  // The browser's error page comes without a commit.
  if (failed && held.length > 0) await listFrames(tabOf(number));
  for (const output of held) deliver(number, output);
}

/** Must follow `followNavigation`, so that a tab has its new document by the time of `endLoad`. */
export function startServer(ready: Promise<unknown>): void {
  const { events } = browser;
  events.navigationStarted.listen(({ tabId, frameId, timeStamp = Date.now(), documentLifecycle }) => {
    if (frameId !== 0 || documentLifecycle === "prerender") return;
    void ready.then(() => beginLoad(tabId, Math.min(timeStamp, Date.now())));
  });
  events.committed.listen(({ tabId, frameId }) => frameId === 0 && void ready.then(() => endLoad(tabId)));
  events.navigationFailed.listen(async ({ tabId, frameId, documentId, error }) => {
    await ready;
    // The same event tells of a document that has committed, and is stopped before it has all its parts.
    const stopped = error === "net::ERR_ABORTED" && documentId === tabs.get(tabId)?.current?.documentId;
    if (frameId === 0 && !stopped) await endLoad(tabId, true);
  });
  events.tabRemoved.listen((number) => loads.delete(number));
}
