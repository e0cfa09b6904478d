// Every message between processes takes time from the page, so a flood of requests is reported in ever larger batches.

const WINDOW_MS = 250;
/** More events than this in a window make a flood. */
const FLOOD = 32;
const FIRST_DELAY_MS = 60;
const LAST_DELAY_MS = 400;

// The hook uses this too, so built-ins are taken before the page can replace them.
const { min, max } = Math;

export class Pace {
  private windowStart = 0;
  private count = 0;
  private floodStart = 0;

  note(time: number): void {
    if (time - this.windowStart > WINDOW_MS || time < this.windowStart) {
      if (this.count <= FLOOD || !this.isRecent(time)) this.floodStart = time;
      this.windowStart = time;
      this.count = 0;
    }
    this.count++;
  }

  /** How long a batch may gather: half as long as the flood has lasted, within bounds, and 0 if there is none. */
  delayMs(time: number): number {
    if (!this.isRecent(time) || (this.count <= FLOOD && this.floodStart === this.windowStart)) return 0;
    return min(max((time - this.floodStart) / 2, FIRST_DELAY_MS), LAST_DELAY_MS);
  }

  private isRecent(time: number): boolean {
    return time >= this.windowStart && time - this.windowStart <= 2 * WINDOW_MS;
  }
}
