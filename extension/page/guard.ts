import { later, NativeError, now } from "./natives.ts";

/** How long a function left behind by an eval may spin without yielding. No listener needs that long. */
const RESCUE_MS = 10_000;
const MAX_STRIDE = 64;

/** Stops the loops of one eval. The host has put a call of `check` into each of them. */
export class LoopGuard {
  /** Whether somebody still waits for the eval. */
  awaited = true;
  tripped = false;
  private countdown = 0;
  private stride = 1;
  private lastLook = 0;
  private spinningSince = 0;

  constructor(private readonly deadline: number) {}

  /** `nested` is set inside functions, which may be listeners that outlive the eval. */
  readonly check = (nested: number): void => {
    if (--this.countdown > 0) return;
    // Reading the clock costs more than a tight iteration, so fast loops do it less often.
    const time = now();
    this.stride = time !== this.lastLook ? 1 : this.stride < MAX_STRIDE ? this.stride * 2 : MAX_STRIDE;
    this.lastLook = time;
    if (time >= this.deadline && (this.awaited || !nested || this.spunTooLong(time))) {
      this.tripped = true;
      throw new NativeError("Tabwire stopped a loop that ran past its time limit");
    }
    this.countdown = this.stride;
  };

  private spunTooLong(time: number): boolean {
    if (this.spinningSince === 0) {
      this.spinningSince = time;
      later(() => {
        this.spinningSince = 0;
      }, 0);
    }
    return time - this.spinningSince > RESCUE_MS;
  }
}
