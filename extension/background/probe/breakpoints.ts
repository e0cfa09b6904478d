// Keeps the breakpoints of one script in line with the probes.
import { messageOf } from "../../shared/failure.ts";
import type { ScriptLocation } from "../../shared/wire.gen.ts";
import type { LineProbe } from "./probe.ts";
import { keyOf, type Script } from "./script.ts";

interface Wanted {
  location: ScriptLocation;
  condition: string;
}

export class Breakpoints {
  /** The script is on the ignore list, so its `debugger` statements pause only for somebody else's debugger. */
  ignored = false;
  private ignoring = false;
  /** By location, of which each takes a single breakpoint. */
  private readonly set = new Map<string, Wanted & { id: string }>();
  private last: Promise<unknown> = Promise.resolve();

  constructor(readonly script: Script) {}

  /** Never rejects: a script may be collected at any time. */
  apply(probes: LineProbe[], pauses = false): Promise<unknown> {
    this.last = this.last.then(() => this.change(this.wantedFor(probes, pauses)));
    return this.last;
  }

  /** An ignored script's exceptions do not pause either. */
  ignore(ignoring: boolean): void {
    if (ignoring === this.ignoring) return;
    this.ignoring = ignoring;
    this.ignored = false;
    const positions = ignoring ? [{ lineNumber: 0, columnNumber: 0 }] : [];
    this.script.session.send("Debugger.setBlackboxedRanges", { scriptId: this.script.id, positions }).then(
      () => {
        this.ignored = ignoring && this.ignoring;
      },
      () => {},
    );
  }

  private wantedFor(probes: LineProbe[], pauses: boolean): Map<string, Wanted> {
    const wanted = new Map<string, Wanted>();
    for (const probe of probes) {
      for (const site of probe.sitesIn(this.script)) {
        const key = keyOf(site.location);
        const others = wanted.get(key);
        const condition = (others ? `${others.condition}|` : "") + probe.condition(this.script, site, pauses);
        wanted.set(key, { location: site.location, condition });
      }
    }
    return wanted;
  }

  private async change(wanted: Map<string, Wanted>): Promise<void> {
    const { session } = this.script;
    const sent: Promise<unknown>[] = [];
    for (const [key, { condition, id }] of this.set) {
      if (wanted.get(key)?.condition === condition) continue;
      this.set.delete(key);
      sent.push(session.send("Debugger.removeBreakpoint", { breakpointId: id }).catch(() => {}));
    }
    for (const [key, each] of wanted) {
      if (!this.set.has(key)) sent.push(this.add(key, each));
    }
    await Promise.all(sent);
  }

  /** One that is refused is tried again with the next change. */
  private async add(key: string, { location, condition }: Wanted): Promise<void> {
    const { session, id: scriptId, refusals } = this.script;
    try {
      const set = await session.send("Debugger.setBreakpoint", { location: { ...location, scriptId }, condition });
      this.set.set(key, { location, condition, id: set.breakpointId });
      refusals.delete(key);
    } catch (thrown) {
      refusals.set(key, messageOf(thrown));
    }
  }
}
