// Runs the Debugger domain of one session for a tab's probes. The page pauses before each new script, until the probes
// are bound to it, and at exceptions while their locals are wanted. No pause of ours outlasts MAX_PAUSE_MS, and those
// of the user's DevTools are left alone.
import type { Protocol } from "devtools-protocol";
import { messageOf } from "../../shared/failure.ts";
import { HOOK_PROPERTY, PROBE_REST_SECONDS } from "../../shared/messages.ts";
import { LATE, within } from "../../shared/time.ts";
import { trim } from "../../shared/trim.ts";
import { alterations, type Follower, inForce } from "../alter/alteration.ts";
import { emit } from "../core/capture.ts";
import type { ProtocolEvent, Session } from "../core/debugger.ts";
import type { Tab } from "../core/tabs.ts";
import { Breakpoints } from "./breakpoints.ts";
import { Exceptions } from "./exceptions.ts";
import { keepLocals } from "./locals.ts";
import { ErrorsProbe, LineProbe } from "./probe.ts";
import { LIBRARY, NOT_THE_PAGES, Script } from "./script.ts";

type Pause = Protocol.Debugger.PausedEvent;

const MAX_PAUSE_MS = 2000;
const MAX_SCRIPTS = 20_000;
/** How long a pause that seems to be another debugger's lasts before that is put to the test. */
const DOUBT_MS = 1000;
const OF_EXCEPTIONS = ["exception", "promiseRejection", "assert"];
const TOO_MANY = "The page throws so often that some errors go without locals.";
const UNREAD = "The locals of an error could not be read, since its source map is broken or came too late.";
/** Gaps that follow each other within this time are told as one. */
const GAP_MS = 4000;

let alarmAt = 0;

export class Watcher implements Follower {
  private readonly scripts = new Map<string, Script>();
  private readonly breakpoints = new WeakMap<Script, Breakpoints>();
  private readonly binding = new WeakMap<Script, Promise<boolean>>();
  private readonly resting = new Set<LineProbe>();
  private readonly exceptions: Exceptions;
  private readonly stopListening: () => void;
  private enabled: Promise<unknown> | undefined;
  private ignoreList = "";
  private hold: Promise<string | undefined> | undefined;
  /** The pause of another debugger, if there is one now. */
  private foreign: { timer: ReturnType<typeof setTimeout> } | undefined;
  /** Counts pauses and their ends. */
  private pauses = 0;
  private lastPause = 0;
  private gapAt = 0;
  private stopped = false;

  constructor(
    private readonly tab: Tab,
    private readonly session: Session,
    private readonly isOpen: (frameId: string) => boolean,
  ) {
    this.exceptions = new Exceptions(session);
    this.stopListening = session.events.listen((event) => this.receive(event));
    session.scripts = this.scripts;
  }

  /** Those that probes may look into. */
  get openScripts(): Script[] {
    return [...this.scripts.values()].filter((script) => this.admits(script));
  }

  async sync(): Promise<void> {
    if (this.stopped) return;
    const { session, probes } = this;
    this.enabled ??= session.send("Debugger.enable", { maxScriptsCacheSize: 1 });
    const sent: unknown[] = [this.enabled, this.exceptions.want(Boolean(this.errorsProbe))];
    const patterns = [NOT_THE_PAGES.source, ...(probes.some((probe) => probe.inLibrary) ? [] : [LIBRARY.source])];
    if (this.ignoreList !== patterns.join()) {
      this.ignoreList = patterns.join();
      sent.push(session.send("Debugger.setBlackboxPatterns", { patterns, skipAnonymous: true }));
    }
    sent.push(this.holdNewScripts(probes.length > 0));
    for (const script of this.scripts.values()) sent.push(this.apply(script));
    await Promise.all(sent);
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.stopListening();
    if (this.session.scripts === this.scripts) this.session.scripts = undefined;
    await this.disable();
  }

  /** For a host that has come back. */
  bindAll(): void {
    for (const script of this.scripts.values()) void this.bind(script);
  }

  private get probes(): LineProbe[] {
    return this.stopped ? [] : inForce(this.tab, LineProbe);
  }

  private get errorsProbe(): ErrorsProbe | undefined {
    return inForce(this.tab, ErrorsProbe)[0];
  }

  private admits(script: Script): boolean {
    return script.isOfPage && this.isOpen(script.frameId);
  }

  /** Takes our breakpoints away, and ends a pause unless another debugger wants it. */
  private disable(): Promise<unknown> {
    clearTimeout(this.foreign?.timer);
    [this.enabled, this.hold, this.ignoreList] = [undefined, undefined, ""];
    this.scripts.clear();
    return Promise.allSettled([this.exceptions.want(false), this.session.send("Debugger.disable")]);
  }

  private async restart(): Promise<void> {
    await Promise.allSettled([this.disable(), this.sync()]);
  }

  private async holdNewScripts(wanted: boolean): Promise<void> {
    const { session, hold } = this;
    if (wanted) {
      this.hold ??= session
        .send("Debugger.setInstrumentationBreakpoint", { instrumentation: "beforeScriptExecution" })
        .then(({ breakpointId }) => breakpointId);
      await this.hold;
    } else if (hold) {
      this.hold = undefined;
      await session.send("Debugger.removeBreakpoint", { breakpointId: await hold });
    }
  }

  private receive({ method, params }: ProtocolEvent): void {
    if (method === "Debugger.scriptParsed" && params.url) this.add(new Script(this.tab, this.session, params));
    else if (method === "Debugger.scriptParsed") this.noteBusy();
    else if (method === "Debugger.paused") void this.paused(params);
    else if (method === "Debugger.resumed") void this.resumed();
    else if (method === "Page.frameDetached") this.forget(params.frameId);
    // The scripts of a document from the cache are not reported again.
    else if (method === "Page.frameNavigated" && params.type === "BackForwardCacheRestore") void this.restart();
    else if (method === "Page.frameNavigated") this.forget(params.frame.parentId && params.frame.id);
  }

  /** Each run of a condition is reported as a script. The page's answers wait behind these, so it is not silent. */
  private noteBusy(): void {
    for (const frame of this.tab.frames) frame.heardAt = Date.now();
  }

  private add(script: Script): void {
    if (this.scripts.get(script.id)?.key === script.key) return;
    trim(this.scripts.set(script.id, script), MAX_SCRIPTS);
    this.breakpoints.set(script, new Breakpoints(script));
    this.binding.set(script, this.bind(script));
  }

  /** Forgets the scripts of a frame, or all. The next process numbers its own from the start. */
  private forget(frameId?: string): void {
    for (const script of this.scripts.values()) {
      if (frameId && script.frameId !== frameId) continue;
      this.scripts.delete(script.id);
      void this.breakpoints.get(script)?.apply([]);
    }
    if (frameId) return;
    this.gapAt = 0;
    this.exceptions.startOver();
    this.resting.clear();
  }

  /** Reports whether every probe has had its look at the script. */
  private async bind(script: Script): Promise<boolean> {
    const probes = this.admits(script) ? this.probes.filter(({ armed }) => armed) : [];
    const files = () => probes.map(({ file }) => file).join();
    const before = files();
    const searches = await Promise.allSettled(probes.map((probe) => probe.search(script)));
    // A probe may have found a file that suits it better.
    await (files() === before ? this.apply(script) : this.sync().catch(() => {}));
    return searches.every(({ status }) => status === "fulfilled");
  }

  private async apply(script: Script): Promise<void> {
    const breakpoints = this.breakpoints.get(script);
    if (this.scripts.get(script.id) !== script || !script.isOfPage) return;
    if (!LIBRARY.test(script.url)) breakpoints?.ignore(!this.errorsProbe || !this.admits(script));
    const active = this.admits(script) ? this.probes.filter((probe) => !this.resting.has(probe)) : [];
    await breakpoints?.apply(active, Boolean(this.errorsProbe));
  }

  private async paused(pause: Pause): Promise<void> {
    // A paused page sends nothing that would wake a background which has been stopped.
    if (alarmAt < Date.now() + MAX_PAUSE_MS) {
      alarmAt = Date.now() + 2 * MAX_PAUSE_MS;
      void chrome.alarms.create("paused", { when: alarmAt });
    }
    const mine = ++this.pauses;
    this.lastPause = mine;
    const isOurs = await within(MAX_PAUSE_MS, this.serve(pause)).catch(() => true);
    if (mine !== this.pauses || this.stopped) return;
    if (isOurs) await this.session.send("Debugger.resume").catch(() => {});
    else this.standAside();
  }

  /** Does what a pause is for, and reports whether it is ours. */
  private async serve(pause: Pause): Promise<boolean> {
    const { reason, hitBreakpoints = [], callFrames } = pause;
    const location = callFrames[0]?.location;
    const script = this.scripts.get(location?.scriptId ?? "");
    if (reason === "instrumentation") {
      const held = this.scripts.get(pause.data?.scriptId) ?? script;
      if (!held) return true;
      held.ranUnbound = true;
      const bound = await within(MAX_PAUSE_MS, Promise.resolve(this.binding.get(held)));
      held.ranUnbound = bound === LATE || !bound;
      return true;
    }
    if (OF_EXCEPTIONS.includes(reason)) return this.serveException(pause);
    if (hitBreakpoints.length > 0) {
      const question = {
        callFrameId: callFrames[0]?.callFrameId,
        expression: `${HOOK_PROPERTY}.tooHot()`,
        silent: true,
      };
      const { result } = await this.session.send("Debugger.evaluateOnCallFrame", question);
      const hot = this.probes.find(({ id }) => id === result.value);
      if (hot) await this.rest(hot);
      return true;
    }
    if (reason !== "other" || !location || (script && this.breakpoints.get(script)?.ignored)) return reason === "OOM";
    const range = { start: location, end: { ...location, columnNumber: (location.columnNumber ?? 0) + 1 } };
    const here = await this.session.send("Debugger.getPossibleBreakpoints", range).catch(() => undefined);
    return here?.locations[0]?.type === "debuggerStatement";
  }

  private async rest(probe: LineProbe): Promise<void> {
    probe.hasRested = true;
    this.resting.add(probe);
    setTimeout(() => this.resting.delete(probe) && this.sync().catch(() => {}), PROBE_REST_SECONDS * 1000);
    await this.sync();
  }

  private async serveException(pause: Pause): Promise<boolean> {
    const probe = this.errorsProbe;
    // Tabs that share a process pause for each other's exceptions.
    if (!probe) return this.exceptions.pausing || [...alterations.values()].flat().some(isForErrors);
    if (this.exceptions.excuses(pause)) return true;
    if (this.exceptions.note()) this.tellGap(TOO_MANY);
    // React throws a promise to wait for it.
    if (pause.reason === "assert" || pause.data?.subtype === "promise") return true;
    const keeping = keepLocals(probe.id, pause, (id) => {
      const script = this.scripts.get(id);
      return script && this.admits(script) ? script : undefined;
    });
    if ((await within(MAX_PAUSE_MS, keeping).catch(() => LATE)) === LATE) this.tellGap(UNREAD);
    return true;
  }

  private tellGap(text: string): void {
    const [page, time, last] = [this.tab.current, Date.now(), this.gapAt];
    this.gapAt = time;
    if (!page || this.stopped || time - last < GAP_MS) return;
    emit({ page, id: 0, site: page.site }, [{ time, level: "warn", kind: "probe", text, caller: "", stack: "" }]);
  }

  /** A pause lasts while any debugger accepts pauses, so ours must not, or it would outlast the user's DevTools. */
  private standAside(): void {
    this.skipPauses(true);
    this.foreign ??= { timer: setTimeout(() => void this.testForeign(), DOUBT_MS) };
  }

  /** A pause that is really another's survives our restart, and is then reported again. */
  private async testForeign(): Promise<void> {
    const before = this.pauses;
    await this.restart();
    if (this.pauses === before) this.foreign = undefined;
  }

  private async resumed(): Promise<void> {
    const mine = ++this.pauses;
    if (!this.foreign) return;
    clearTimeout(this.foreign.timer);
    this.foreign = undefined;
    this.skipPauses(false);
    // Nothing tells of a pause that began before that, as after a step. This question fails either way.
    const failure = await this.session
      .send("Debugger.evaluateOnCallFrame", { callFrameId: "", expression: "" })
      .catch(messageOf);
    if (this.lastPause > mine || this.stopped || !String(failure).includes("call frame")) return;
    this.standAside(); // Its debugger may have left while we accepted pauses.
  }

  private skipPauses(skip: boolean): void {
    this.session.send("Debugger.setSkipAllPauses", { skip }).catch(() => {});
  }
}

function isForErrors(alteration: unknown): boolean {
  return alteration instanceof ErrorsProbe;
}
