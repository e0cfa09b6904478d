// Shows on a page that a task is running there, and keeps that out of every agent's way.
import { type ActContentMethods, type Aim, isObstacle, type Obstacle } from "../../shared/act.ts";
import type { Handlers } from "../../shared/messages.ts";
import { LEASE_MS, type PresenceContentMethods } from "../../shared/presence.ts";
import { isPicking } from "../inspect/picker.ts";
import { screenshotHandlers } from "../screenshot/index.ts";
import { elementOf } from "../snapshot/refs.ts";
import { Overlay } from "./overlay.ts";

let overlay: Overlay | undefined;
let lease: ReturnType<typeof setTimeout> | undefined;

export const presenceHandlers: Handlers<PresenceContentMethods> = {
  showPresence({ asking, concealed }) {
    clearTimeout(lease);
    lease = setTimeout(endPresence, LEASE_MS);
    // The back/forward cache would bring the overlay back after its task.
    addEventListener("pagehide", endPresence);
    // An SVG or XML document has no place for it.
    if (document.documentElement instanceof HTMLHtmlElement) overlay ??= new Overlay();
    overlay?.show(asking, concealed);
    return concealed ? screenshotHandlers.awaitPaint(null) : null;
  },
  endPresence,
  awaitStop: () => overlay?.bar.nextStop() ?? false,
  measureTarget({ ref }) {
    const { x, y, width, height } = elementOf(ref).getBoundingClientRect();
    return { x, y, width, height };
  },
  pointAt({ x, y, width, height }) {
    overlay?.pointAt({ x: x + width / 2, y: y + height / 2 });
    return null;
  },
};

function endPresence(): null {
  clearTimeout(lease);
  removeEventListener("pagehide", endPresence);
  overlay?.remove();
  overlay = undefined;
  return null;
}

/** Moves Stop away from wherever an agent is about to press. Unlike switching it off, that leaves it to the user. */
export function aimingPastStop(handlers: Handlers<ActContentMethods>): Handlers<ActContentMethods> {
  const follow = async (aiming: Aim | Obstacle | Promise<Aim | Obstacle>) => {
    const aim = await aiming;
    if (isPicking()) return { obstacle: "the user is picking an element, and the picker takes every click" };
    if (!isObstacle(aim)) overlay?.makeWayFor(aim.point);
    return aim;
  };
  return {
    ...handlers,
    actAim: (params) => follow(handlers.actAim(params)),
    actThrough: (params) => follow(handlers.actThrough(params)),
    actProbe(params) {
      overlay?.makeWayFor(params.point);
      return handlers.actProbe(params);
    },
  };
}
