// What a probe's breakpoint calls each time that its line runs.
import { PROBE_REST_SECONDS } from "../shared/messages.ts";
import { send } from "./channel.ts";
import { format } from "./format.ts";
import { append, dictionary, indexOf, later, now } from "./natives.ts";
import { isCapturing, record } from "./outbox.ts";

const REPORT_MS = 1000;
const RESTING =
  `rests for ${PROBE_REST_SECONDS} s, since its line runs so often that the page slows down. ` +
  "Its hits meanwhile are skipped without a count.";
const NO_VALUE = "It has no value here: a probe runs before its line, so what that assigns needs one on the next.";

const { max, min } = Math;

/** Admits a burst at once, and after it so many in each second. */
class Allowance {
  private left: number;
  private askedAt = 0;

  constructor(
    private readonly burst: number,
    private readonly perSecond: number,
  ) {
    this.left = burst;
  }

  take(): boolean {
    const time = now();
    this.left = min(this.burst, this.left + (max(time - this.askedAt, 0) * this.perSecond) / 1000);
    this.askedAt = time;
    return this.left >= 1 && this.left-- > 0;
  }
}

class Tally {
  caller = "";
  /** Since the last report. */
  hits = 0;
  skipped = 0;
  readonly entries = new Allowance(100, 10);
  /** The engine compiles the condition for each run, whatever comes of it. */
  readonly runs = new Allowance(10_000, 1000);
  readonly pauses = new Allowance(20, 10);

  constructor(readonly id: number) {}
}

const tallies = dictionary<Tally>();
let unreported: Tally[] = [];
let scheduled = false;
let hottest: Tally | undefined;

function tallyOf(id: number): Tally {
  tallies[id] ??= new Tally(id);
  return tallies[id];
}

export function countHit(id: number): void {
  const tally = tallyOf(id);
  if (tally.hits++ === 0) append(unreported, tally);
  if (!scheduled) later(reportLater, REPORT_MS);
  scheduled = true;
}

/**
 * Returns true to pause the page: for the background to lift a probe that slows it down, and if `pauses` is set. That
 * is for errors' locals, since the engine passes over the exceptions of a statement whose breakpoint was false.
 */
export function probe(
  id: number,
  pauses: boolean,
  caller: string,
  label: string,
  log: () => unknown,
  when?: () => unknown,
): boolean {
  const tally = tallyOf(id);
  tally.caller = caller;
  let failing = "when";
  let admitted: boolean | undefined;
  try {
    if (isCapturing() && (!when || when())) {
      failing = "log";
      admitted = admit(tally);
      if (admitted) write("log", format([label ? { [label]: log() } : log()]) || "''", caller);
    }
  } catch (thrown) {
    if (admitted ?? admit(tally)) write("warn", `The probe's ${failing} threw ${explain(thrown)}`, caller);
  }
  if (tally.runs.take()) return pauses && (admitted === true || tally.pauses.take());
  hottest = tally;
  reportProbes(); // Once the page is paused, the content script hears nothing.
  return true;
}

/** The engine's words for a variable without a value do not say so. */
function explain(thrown: unknown): string {
  const text = format([thrown]);
  return indexOf(text, "' from debugger") < 0 ? text : `${text}. ${NO_VALUE}`;
}

/** Gives the probe that has to rest, or 0. */
export function tooHot(): number {
  const tally = hottest;
  hottest = undefined;
  if (!tally) return 0;
  write("warn", `Probe ${tally.id} ${RESTING}`, tally.caller);
  return tally.id;
}

function admit(tally: Tally): boolean {
  countHit(tally.id);
  const admitted = tally.entries.take();
  if (!admitted) tally.skipped++;
  return admitted;
}

function write(level: "log" | "warn", text: string, caller: string): void {
  record({ time: now(), level, kind: "probe", text, caller, stack: "" });
}

function reportLater(): void {
  scheduled = false;
  reportProbes();
}

/** Says how many hits there were, and how many of them were not logged. */
export function reportProbes(): void {
  if (unreported.length === 0) return;
  const due = unreported;
  unreported = [];
  for (let i = 0, tally = due[0]; tally; tally = due[++i]) {
    const { id, hits, skipped, caller } = tally;
    tally.hits = tally.skipped = 0;
    if (skipped > 0)
      write("warn", `Probe ${id} skipped ${skipped} hits that came too fast. Narrow it with when.`, caller);
    send({ type: "probed", id, hits, skipped });
  }
}
