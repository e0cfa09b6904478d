// Lists the listeners that the browser holds for an element and all above it.
import { INPUT_EVENTS, MAX_LISTENERS } from "../../shared/inspect.ts";
import type { Listener } from "../../shared/wire.gen.ts";
import { textOf } from "../capture.ts";
import type { RemoteObject } from "../contexts.ts";
import type { Session } from "../debugger.ts";
import type { Location, Scripts } from "./functions.ts";

export interface PlacedListener extends Listener {
  /** How far above the element it is. */
  depth: number;
}

interface NativeListener extends Location {
  type: string;
  useCapture: boolean;
  passive: boolean;
  once: boolean;
  handler?: RemoteObject;
  originalHandler?: RemoteObject;
}

export async function listenersAlong(
  session: Session,
  scripts: Scripts,
  path: (string | undefined)[],
  reactRoots: number[],
): Promise<PlacedListener[]> {
  const perTarget = path.map(async (objectId, depth) => {
    const { listeners } = await session.send<{ listeners: NativeListener[] }>("DOMDebugger.getEventListeners", {
      objectId,
    });
    const wanted = listeners.filter((listener) => {
      const ours = scripts.positionOf(listener)?.url.startsWith(`${location.origin}/`);
      // React listens for every event with bound copies of its dispatcher.
      const dispatcher = reactRoots.includes(depth) && listener.originalHandler?.description?.includes("[native code]");
      return !ours && !dispatcher && (depth === 0 || INPUT_EVENTS.includes(listener.type));
    });
    // One past the limit shows that there were more.
    return Promise.all(wanted.slice(0, MAX_LISTENERS + 1).map((listener) => describe(scripts, listener, depth)));
  });
  return (await Promise.all(perTarget)).flat();
}

async function describe(scripts: Scripts, listener: NativeListener, depth: number): Promise<PlacedListener> {
  const { type, useCapture: capture, once, passive, handler } = listener;
  const { vue, ...placed } = await scripts.place(handler?.objectId, handler?.description);
  const flags = Object.entries({ capture, once, passive, vue }).flatMap(([flag, set]) => (set ? [flag] : []));
  return { ...placed, type: textOf(type, 100), depth, flags, source: placed.source ?? scripts.positionOf(listener) };
}
