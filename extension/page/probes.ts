// What a probe's breakpoint calls each time that its line runs.
import { send } from "./channel.ts";
import { format } from "./format.ts";
import { append, dictionary, later, now } from "./natives.ts";
import { isCapturing, record } from "./outbox.ts";

/** So many hits are logged at once, and after them one for each interval. */
const BURST = 100;
const INTERVAL_MS = 100;
const REPORT_MS = 1000;
/** The engine takes its time over each run, logged or not. The background's TOO_HOT names this number. */
const MAX_RUNS = 200_000;
/** How many runs between two reports may pause though they log nothing. */
const PAUSED_RUNS = 20;

/** The counts are those since the last report. */
interface Tally {
  id: number;
  caller: string;
  runs: number;
  hits: number;
  skipped: number;
  allowance: number;
  lastHit: number;
}

const { max, min } = Math;

const tallies = dictionary<Tally>();
let unreported: Tally[] = [];
let scheduled = false;
let hottest = 0;

function countRun(id: number): Tally {
  tallies[id] ??= { id, caller: "", runs: 0, hits: 0, skipped: 0, allowance: BURST, lastHit: 0 };
  const tally = tallies[id];
  if (tally.runs++ === 0) append(unreported, tally);
  if (!scheduled) later(reportLater, REPORT_MS);
  scheduled = true;
  return tally;
}

export function countHit(id: number): void {
  countRun(id).hits++;
}

/**
 * Returns true to pause the page: for the background to end a probe that holds it up, and if `pauses` is set. That is
 * for errors' locals, since the engine passes over the exceptions of a statement whose breakpoint was false.
 */
export function probe(
  id: number,
  pauses: boolean,
  caller: string,
  label: string,
  log: () => unknown,
  when?: () => unknown,
): boolean {
  if (!isCapturing()) return false;
  const tally = countRun(id);
  tally.caller = caller;
  let failing = "when";
  let admitted: boolean | undefined;
  try {
    if (!when || when()) {
      failing = "log";
      admitted = admit(tally);
      if (admitted) write("log", format([label ? { [label]: log() } : log()]) || "''", caller);
    }
  } catch (thrown) {
    if (admitted ?? admit(tally)) write("warn", `The probe's ${failing} threw ${format([thrown])}`, caller);
  }
  if (tally.runs === MAX_RUNS) hottest = id;
  return hottest === id || (pauses && (admitted === true || tally.runs <= PAUSED_RUNS));
}

/** Gives the probe that has to end, or 0. */
export function tooHot(): number {
  const id = hottest;
  hottest = 0;
  return id;
}

function admit(tally: Tally): boolean {
  const time = now();
  const earned = tally.allowance + max(time - tally.lastHit, 0) / INTERVAL_MS;
  const admitted = earned >= 1;
  tally.allowance = min(earned, BURST) - (admitted ? 1 : 0);
  tally.lastHit = time;
  tally.hits++;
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
    tally.runs = tally.hits = tally.skipped = 0;
    if (skipped > 0)
      write("warn", `Probe ${id} skipped ${skipped} hits that came too fast. Narrow it with when.`, caller);
    if (hits > 0) send({ type: "probed", id, hits, skipped });
  }
}
