import { apply, bindFunction, isNative, NativeProxy, peek, replace } from "./natives.ts";
import { captureStackTrace, limitFrames, type Trace, tracesShowBuiltIns } from "./stacks.ts";

/** Sees a call's arguments, and the frames that made the call. */
export type Watcher = (args: unknown[], trace: Trace) => void;

const { get } = Reflect;

/**
 * Lets `watcher` see each call of a console method before it happens.
 *
 * DevTools links a message to the nearest JavaScript frame, and the browser blames an extension for every
 * error logged from its code. So the watcher has to return before the original runs, and only built-ins may
 * lead from the page to the original. Three proxies arrange that:
 *
 *   entry   turns a call into `Reflect.get(spy, "call", args)`
 *   spy     has a `get` trap, which is the watcher, and gets `args` as the receiver
 *   finish  is the spy's target. After any `get` trap the engine asks the target for the property's
 *           descriptor, and the trap for that is the original, with `args` bound to it.
 */
export function watchConsole(name: keyof Console, watcher: Watcher, frames = () => 0): void {
  const original = peek(console, name);
  if (typeof original !== "function") return;
  let pending: unknown[] = [];
  let callee: unknown = tracesShowBuiltIns ? get : see;
  function see(_target: unknown, _key: unknown, args: unknown[]): undefined {
    try {
      // Not traceCaller: the engine pays for each frame that it skips.
      const trace: Trace = {};
      const before = limitFrames(frames());
      captureStackTrace?.(trace, callee);
      limitFrames(before);
      watcher(args, trace);
    } catch {
      // Whatever happens to the entry, the page's own call goes ahead.
    }
    pending = args;
  }
  const takeCall = () => {
    const call = bindFunction(apply, null, original, console, pending);
    pending = [];
    return call;
  };
  if (!isNative(original)) {
    // The page has wrapped it already, so the link is lost anyway, and it may return what no trap may.
    const wrapper = (...args: unknown[]) => see(null, null, args) ?? takeCall()();
    callee = wrapper;
    replace(console, name, wrapper);
    return;
  }

  const finishTraps = { __proto__: null } as ProxyHandler<object>;
  const spyTraps = { __proto__: null } as ProxyHandler<object>;
  const spy = new NativeProxy(new NativeProxy(() => {}, finishTraps), spyTraps);
  const entry = new NativeProxy(spy, { __proto__: null, apply: get } as ProxyHandler<object>);
  // Binding reads the function's name and length, so the other traps come after it.
  const wrapper = bindFunction(entry, "call");
  spyTraps.get = see;
  Object.defineProperty(finishTraps, "getOwnPropertyDescriptor", { get: takeCall });
  replace(wrapper, "name", name);
  replace(console, name, wrapper);
}
