// What the background asks of the overlay that shows a task on its page.
import type { Rect } from "./rect.ts";

/** An overlay goes by itself unless it is shown again in time, so it outlasts neither the host nor the extension. */
export const RENEW_MS = 1000;
export const LEASE_MS = 3 * RENEW_MS;

export interface PresenceContentMethods {
  /** Answers once a concealed overlay is off the screen. */
  showPresence: { params: { asking: boolean; concealed: boolean }; result: null };
  endPresence: { params: null; result: null };
  /** Answers true when the user presses Stop, and false when the overlay goes. */
  awaitStop: { params: null; result: boolean };
  measureTarget: { params: { ref: number }; result: Rect };
  pointAt: { params: Rect; result: null };
}
