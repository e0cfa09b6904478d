// Notices a screen that a replay's tab would not have: a narrow window, or the browser's own device mode.
import type { Emulation } from "../../shared/wire.gen.ts";

/** Layouts seldom change above this width. */
const WIDE_PX = 1024;
const DEVICES = [
  [/iPhone/, "iPhone 16"],
  [/iPad/, "iPad"],
  [/Android.* Mobile/, "Pixel 9"],
  [/Android/, "Pixel Tablet"],
] as const;

let atLastStep: Emulation | undefined;

function read(): Emulation {
  const device = DEVICES.find(([agent]) => agent.test(navigator.userAgent))?.[1];
  // A phone lays a page out wider than its screen, unless the page says otherwise.
  if (device) return { device, viewport: { width: screen.width, height: screen.height } };
  const viewport = { width: innerWidth, height: innerHeight };
  return viewport.width > 0 && viewport.height > 0 && viewport.width < WIDE_PX ? { viewport } : {};
}

/** The user may have left the device mode by the time that the trail is read. */
export function noteScreen(): void {
  if (window === top) atLastStep = read();
}

export function screenOfTrail(): Emulation {
  return window === top ? (atLastStep ?? read()) : {};
}
