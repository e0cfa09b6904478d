import { construct, NativeProxy, peek, replace } from "./natives.ts";

let started = false;

/** Notices workers, whose consoles are out of the hook's reach, so that the gap can be named. */
export function noticeWorkers(): void {
  notice("Worker");
  notice("SharedWorker");
}

export function hasWorkers(): boolean {
  try {
    return started || Boolean(navigator.serviceWorker?.controller);
  } catch {
    return started; // A sandboxed frame may not ask.
  }
}

function notice(name: string): void {
  const original = peek(window, name);
  if (typeof original !== "function") return;
  const traps = {
    __proto__: null,
    construct(target: typeof original, args: unknown[], newTarget: typeof original) {
      started = true;
      return construct(target, args, newTarget);
    },
  };
  const watched = new NativeProxy(original, traps);
  replace(window, name, watched);
  replace(original.prototype, "constructor", watched);
}
