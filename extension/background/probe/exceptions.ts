// Decides which exceptions pause. Frameworks catch what their handlers throw and report it later, so at the throw
// nobody knows that an error will go uncaught. Each pause takes milliseconds, so a page that throws a lot gets fewer.
import type { Session } from "../core/debugger.ts";

const STATES = ["all", "uncaught", "none"];
const PAUSES_PER_STATE = 50;
const WINDOW_MS = 2000;

export class Exceptions {
  /** Stays set until the page has stopped pausing for them. */
  pausing = false;
  private wanted = false;
  private sent = "none";
  private count = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly session: Session) {}

  /** The state belongs to the whole process, DevTools included, so it is sent only for a change. */
  async want(wanted: boolean): Promise<void> {
    this.wanted = wanted;
    this.pausing ||= wanted;
    const state = (wanted && STATES[Math.floor(this.count / PAUSES_PER_STATE)]) || "none";
    if (state !== this.sent) {
      this.sent = state;
      await this.session.send("Debugger.setPauseOnExceptions", { state }).catch(() => {});
    }
    this.pausing = this.wanted;
  }

  /** Counts a pause, and reports whether errors now begin to go without locals. */
  note(): boolean {
    this.timer ??= setTimeout(() => {
      [this.count, this.timer] = [0, undefined];
      if (this.wanted) void this.want(true);
    }, WINDOW_MS);
    if (++this.count % PAUSES_PER_STATE === 0 && this.wanted) void this.want(true);
    return this.count === PAUSES_PER_STATE;
  }
}
