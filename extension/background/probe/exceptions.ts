// Decides which exceptions pause. Frameworks catch what their handlers throw and report it later, so at the throw
// nobody knows that an error will go uncaught. Each pause takes milliseconds, so a page that throws a lot gets fewer.
import type { Protocol } from "devtools-protocol";
import type { Session } from "../core/debugger.ts";

const STATES = ["all", "uncaught", "none"];
const PAUSES_PER_STATE = 50;
const WINDOW_MS = 2000;
/** After an error in a render, React makes each component above throw twice, to learn where it is. Then it retries. */
const LOCATING = ["DetermineComponentFrameRoot", "describeNativeComponentFrame"];
const LOCATING_DEPTH = 10;
const MAX_LOCATING = 1000;

export class Exceptions {
  /** Stays set until the page has stopped pausing for them. */
  pausing = false;
  private wanted = false;
  private sent = "none";
  private count = 0;
  private locating = 0;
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

  /** Whether a pause is one of React's own, which would use up those that the error of its retry needs. */
  excuses({ callFrames }: Protocol.Debugger.PausedEvent): boolean {
    const isLocating = callFrames.slice(0, LOCATING_DEPTH).some(({ functionName }) => LOCATING.includes(functionName));
    return isLocating && ++this.locating <= MAX_LOCATING;
  }

  /** What the last document threw does not count against a new one. */
  startOver(): void {
    [this.count, this.locating] = [0, 0];
    if (this.wanted) void this.want(true);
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
