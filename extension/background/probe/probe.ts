// The two sorts of probe: for a line, and for errors.
import { messageOf } from "../../shared/failure.ts";
import { HOOK_PROPERTY } from "../../shared/messages.ts";
import { trim } from "../../shared/trim.ts";
import type { ProbeRule, ProbeState } from "../../shared/wire.gen.ts";
import type { Alteration, Kind } from "../alter/alteration.ts";
import { keyOf, LIBRARY, type Script } from "./script.ts";
import { type Finding, findIn, type Site } from "./sites.ts";

const MAX_REMEMBERED = 5000;
const SHOWN_AT = 200;
const SHOWN_FILES = 10;

export abstract class Probe implements Alteration {
  readonly name: string;
  readonly text: string;
  hits = 0;
  skipped = 0;

  constructor(
    readonly kind: Kind,
    readonly id: number,
    readonly owner: string,
    what: string,
  ) {
    this.name = `probe ${id}`;
    this.text = `${this.name}: ${what.slice(-SHOWN_AT).toWellFormed()}`;
  }

  abstract state(scripts: Script[]): ProbeState;
}

export class ErrorsProbe extends Probe {
  constructor(kind: Kind, id: number, owner: string) {
    super(kind, id, owner, "locals of errors");
  }

  state(): ProbeState {
    return { id: this.id, at: "errors", bound: true, hits: this.hits };
  }
}

export class LineProbe extends Probe {
  /** Until the scripts that are there have been searched, its path may yet turn out to be ambiguous. */
  armed = false;
  /** The first of the files that agree best with its path. */
  file = "";
  /** The others. */
  readonly rivals = new Set<string>();
  hasRested = false;
  readonly inLibrary: boolean;
  private rank = 0;
  /** Files of the same name in other folders. */
  private readonly namesakes = new Set<string>();
  /** By the script's key, so that a reload needs no host. */
  private readonly findings = new Map<string, Finding[]>();
  private readonly searched = new WeakSet<Script>();
  /** Why a script could not be searched. */
  private readonly failures = new WeakMap<Script, string>();

  constructor(
    kind: Kind,
    id: number,
    owner: string,
    readonly rule: ProbeRule,
  ) {
    super(kind, id, owner, rule.at);
    this.inLibrary = LIBRARY.test(`/${rule.place.url}`);
  }

  /** Throws if the host or the script has gone, or the map is broken. */
  async search(script: Script): Promise<void> {
    // The top level of evaluated code has no places once it is collected, and has them again after a reload.
    const isSettled = this.findings
      .get(script.key)
      ?.every(({ rank, site }) => site || rank === 0 || this.searched.has(script));
    if (isSettled || (LIBRARY.test(script.url) && !this.inLibrary)) return;
    const findings = await findIn(script, this.rule).catch((thrown) => {
      this.failures.set(script, messageOf(thrown));
      throw thrown;
    });
    this.failures.delete(script);
    this.searched.add(script);
    if (findings.length > 0 || !script.lacksMap) trim(this.findings.set(script.key, findings), MAX_REMEMBERED);
    for (const { file, rank } of findings) {
      if (rank === 0) this.namesakes.add(file);
      else if (isSameFile(file, this.file) || rank < this.rank) continue;
      else if (rank === this.rank) this.rivals.add(file);
      else {
        [this.file, this.rank] = [file, rank];
        this.rivals.clear();
      }
    }
  }

  /** Code that hot updates have replaced can still run, in a timer or a listener, but its lines had other numbers. */
  async searchEarlierVersions(scripts: Script[]): Promise<void> {
    const [newest, ...earlier] = this.holders(scripts);
    const like = newest && this.findingsIn(newest)[0]?.code;
    for (const script of earlier) {
      if (!script.hasMap || this.findingsIn(script)[0]?.code === like) continue;
      this.findings.set(script.key, like ? await findIn(script, this.rule, like) : []);
    }
  }

  sitesIn(script: Script): Site[] {
    return this.armed ? this.findingsIn(script).flatMap(({ site }) => site ?? []) : [];
  }

  /** The condition of a breakpoint. It logs, and is as a rule false; see `probe` in page/probes.ts. */
  condition(script: Script, { location, renamed }: Site, pauses: boolean): string {
    const { log, when, label } = this.rule;
    const [originals, generated] = [renamed.map((each) => each.original), renamed.map((each) => each.generated)];
    const closure = (code: string) =>
      renamed.length > 0 ? `()=>((${originals})=>(${code}\n))(${generated})` : `()=>(${code}\n)`;
    const caller = `at ${script.url}:${location.lineNumber + 1}:${location.columnNumber + 1}`;
    const given = [this.id, pauses, JSON.stringify(caller), JSON.stringify(label), closure(log), when && closure(when)];
    return `${HOOK_PROPERTY}.probe(${given})`;
  }

  state(scripts: Script[]): ProbeState {
    const { id, hits, skipped, rule } = this;
    const holders = this.holders(scripts);
    // Each version of a module holds the whole file, and each script of a document a part.
    const current = holders.filter((script, i) => i === 0 || !script.hasMap || this.agree(script, holders[0]));
    const sites = current
      .flatMap((script) =>
        this.sitesIn(script).map((site) => ({ ...site, refusal: script.refusals.get(keyOf(site.location)) })),
      )
      .sort((a, b) => a.source.line - b.source.line);
    // What the page runs now is the newest script, so an older one that took the breakpoint does not count.
    const [site] = sites;
    const notes = [
      !site && this.whyUnbound(scripts, holders.length > 0),
      site?.refusal && `The browser refused its breakpoint (${site.refusal}). Reload the page.`,
      site && site.source.line !== rule.place.line && `It moved to the next statement, at line ${site.source.line}.`,
      this.rivals.size > 0 && `It is in ${this.file}, and not in ${listOf(this.rivals)}.`,
      holders.some(({ ranUnbound }) => ranUnbound) && "The file began to run before the probe was bound to it.",
      this.hasRested && "Its line ran so often that it had to rest, so not all hits are counted.",
    ];
    const note = notes.filter(Boolean).join(" ").toWellFormed();
    const bound = site !== undefined && !site.refusal;
    return { id, at: rule.at, bound, hits, skipped, source: site?.source, code: site?.code, note };
  }

  private agree(a: Script, b = a): boolean {
    const [[ofA], [ofB]] = [this.findingsIn(a), this.findingsIn(b)];
    return ofA?.code === ofB?.code && ofA?.line === ofB?.line;
  }

  private whyUnbound(scripts: Script[], isLoaded: boolean): string {
    if (isLoaded)
      return `The page runs no statement of ${this.file} at or after line ${this.rule.place.line}. If there is one, reload.`;
    const unmapped = scripts.filter(({ lacksMap }) => lacksMap).length;
    const failed = scripts.findLast((script) => this.failures.has(script));
    return [
      failed
        ? `It may be in ${failed.url.slice(0, SHOWN_AT)}, which could not be searched (${this.failures.get(failed)}). A reload tries again.`
        : "The page has loaded no such file; it binds if one loads. Code of the server or of a worker never does.",
      this.namesakes.size > 0 ? ` It has loaded ${listOf(this.namesakes)}.` : "",
      unmapped > 0 ? ` For ${unmapped} of its scripts the source map is missing or of another build.` : "",
    ].join("");
  }

  private findingsIn(script: Script): Finding[] {
    return this.findings.get(script.key)?.filter(({ file, rank }) => rank > 0 && isSameFile(file, this.file)) ?? [];
  }

  /** The scripts that hold its file, the newest first. */
  private holders(scripts: Script[]): Script[] {
    return scripts.filter((script) => this.findingsIn(script).length > 0).sort((a, b) => b.order - a.order);
  }
}

export function listOf(files: Iterable<string>): string {
  const all = [...files].sort();
  return all.slice(0, SHOWN_FILES).join(", ") + (all.length > SHOWN_FILES ? ", …" : "");
}

/** One bundler may name a file both by its whole path and from the project's folder. */
function isSameFile(a: string, b: string): boolean {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  return a === b || (/^(\/|\w:)/.test(long) && long.endsWith(`/${short}`));
}
