// Logs values from inside a tab's scripts, by breakpoints whose condition does the logging and is then false.
import { CHILD_MS, within } from "../../shared/time.ts";
import type { ProbeParams, ProbeResult } from "../../shared/wire.gen.ts";
import { alterations, inForce, type Kind } from "../alter/alteration.ts";
import { alter, sessionsOf, toRemove, withAlterable } from "../alter/index.ts";
import { isOnTrial } from "../alter/trial.ts";
import type { Caller } from "../core/caller.ts";
import { countOf } from "../core/capture.ts";
import type { Session } from "../core/debugger.ts";
import { frameConnected } from "../core/frame.ts";
import { ensureHook } from "../core/injection.ts";
import { link } from "../core/link.ts";
import type { Page, Tab } from "../core/tabs.ts";
import { ErrorsProbe, LineProbe, listOf, Probe } from "./probe.ts";
import type { Script } from "./script.ts";
import { Watcher } from "./watcher.ts";

const MAX_PROBES = 50;
const MAX_HITS = 1e9;

const lastIds = new WeakMap<Tab, number>();
const watchers = new WeakMap<Session, Watcher>();

const probing: Kind = {
  setups: () => [],
  follow(tab, session, isOpen) {
    const watcher = new Watcher(tab, session, isOpen);
    watchers.set(session, watcher);
    return watcher;
  },
};

const watchersOf = (tab: Tab) => sessionsOf(tab).flatMap((session) => watchers.get(session) ?? []);
const scriptsOf = (tab: Tab) => watchersOf(tab).flatMap(({ openScripts }) => openScripts);

export function startProbes(): void {
  frameConnected.listen(({ page, messages }) =>
    messages.listen((message) => {
      const counted = message.type === "probed" && inForce(page.tab, Probe).find(({ id }) => id === message.id);
      if (!counted) return;
      counted.hits += countOf(message.hits, MAX_HITS);
      counted.skipped += countOf(message.skipped, MAX_HITS);
    }),
  );
  link.changed.listen(() => {
    if (link.up) for (const watcher of [...alterations.keys()].flatMap(watchersOf)) watcher.bindAll();
  });
}

export function probe(params: ProbeParams, caller: Caller): Promise<ProbeResult> {
  return withAlterable(params, async (page) => {
    const { tab } = page;
    const before = inForce(tab, Probe);
    const remove = toRemove(page, "probe", before, params);
    // One that ends with another call cannot stand in for a lasting one.
    const others = params.reset ? [] : before.filter((each) => params.trial || !isOnTrial(tab, each));
    const asked = probesFor(page, params, others);
    const add = asked.filter((each) => !before.includes(each));
    const verify = () => prepare(page, params.deadline, add);
    await alter(page, params, caller, { add, remove, need: "probe", verify });
    lastIds.set(tab, Math.max(lastIds.get(tab) ?? 0, ...add.map(({ id }) => id)));
    // The hook hands over its counts ahead of any answer.
    const frames = tab.current && before.length > 0 ? tab.framesOf(tab.current) : [];
    await within(CHILD_MS, Promise.allSettled(frames.map((frame) => frame.call("flush", null))));
    const scripts = scriptsOf(tab);
    return { id: asked.at(-1)?.id, probes: inForce(tab, Probe).map((each) => each.state(scripts)) };
  });
}

/** One that is in force already is not added again, where it would log everything twice. */
function probesFor(page: Page, { add: rule, errors, owner }: ProbeParams, others: Probe[]): Probe[] {
  let id = lastIds.get(page.tab) ?? 0;
  const asked: Probe[] = [];
  const isSame = (each: Probe) => each instanceof LineProbe && JSON.stringify(each.rule) === JSON.stringify(rule);
  if (errors) asked.push(others.find((each) => each instanceof ErrorsProbe) ?? new ErrorsProbe(probing, ++id, owner));
  if (rule) asked.push(others.find(isSame) ?? new LineProbe(probing, ++id, owner, rule));
  if (new Set([...others, ...asked]).size > MAX_PROBES) {
    throw page.failure("too_large", `a tab may have at most ${MAX_PROBES} probes`, "Remove some, or reset.");
  }
  return asked;
}

/** Binds new probes to the scripts that are there. */
async function prepare(page: Page, deadline: number, added: Probe[]): Promise<void> {
  const obstacle = await ensureHook(page, deadline);
  if (obstacle && typeof obstacle === "string") throw page.failure("unsupported", `a probe cannot log: ${obstacle}`);
  const line = added.find((each) => each instanceof LineProbe);
  if (!line) return;
  const searched = new Set<Script>();
  const unsearched = () => scriptsOf(page.tab).filter((script) => !searched.has(script) && searched.add(script));
  await Promise.allSettled(unsearched().map((script) => line.search(script)));
  if (line.rivals.size > 0) {
    const files = listOf([line.file, ...line.rivals]);
    throw page.failure("invalid_input", `${line.rule.place.url} may be any of ${files}`, "Give more of the path.");
  }
  await line.searchEarlierVersions([...searched]).catch(() => {});
  line.armed = true;
  await Promise.allSettled(unsearched().map((script) => line.search(script)));
  // A frame's process may be stuck, and the page's own comes first.
  const [own, ...others] = watchersOf(page.tab).map((watcher) => watcher.sync());
  await Promise.all([own, within(CHILD_MS, Promise.allSettled(others))]);
}
