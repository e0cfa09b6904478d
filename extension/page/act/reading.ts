// Notes the responses that a page awaits or parses while steps run. The browser ends a request before the page has
// read it, and reports a rejection later still.
import { now } from "../natives.ts";
import { inNextTask } from "../tasks.ts";
import { attempt, method } from "../wrappers.ts";

const PATIENCE_MS = 250;
/** One task runs the page's reaction, and a later one reports its rejection. */
const QUIET_TASKS = 3;

const NativePromise = Promise;
const then = method(Promise.prototype.then);

let batch: { open: number } | undefined;

export function watchReadings(on: boolean): void {
  batch = on ? (batch ?? { open: 0 }) : undefined;
}

/** This handles the promise, so it must not be the one that the page gets. */
export function noteReading(promise: unknown): void {
  const own = batch;
  if (!own) return;
  const end = () => own.open--;
  if (attempt(() => then(promise, end, end))) own.open++;
}

export function readingsDone(): Promise<null> {
  const giveUpAt = now() + PATIENCE_MS;
  return new NativePromise((resolve) => {
    const look = (quiet: number) => {
      if (quiet === QUIET_TASKS || now() > giveUpAt) resolve(null);
      else inNextTask(() => look(batch?.open ? 0 : quiet + 1));
    };
    look(0);
  });
}
