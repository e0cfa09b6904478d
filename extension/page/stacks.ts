import { MAX_STACK } from "../shared/messages.ts";
import { isError } from "./kinds.ts";
import {
  findProperty,
  getOwnPropertyDescriptor,
  indexOf,
  isNative,
  NativeError,
  peek,
  replace,
  slice,
} from "./natives.ts";

/** A stack that the engine has recorded, and prints when it is first read. */
export interface Trace {
  stack?: unknown;
}

const engine = NativeError as {
  stackTraceLimit?: unknown;
  captureStackTrace?: (holder: object, above: unknown) => void;
};
export const { captureStackTrace } = engine;

/** Sets how many frames a trace records, and returns how many it did. The page may have frozen it. */
export function limitFrames(frames: unknown): unknown {
  const limit = getOwnPropertyDescriptor(NativeError, "stackTraceLimit");
  if (!limit?.writable) return undefined;
  engine.stackTraceLimit = frames;
  return limit.value;
}

/** Records the frames above the running call of `callee`. Printing them costs more, and is left for later. */
export function traceCaller(callee: unknown, frames: number): Trace {
  const trace: Trace = {};
  const before = limitFrames(frames);
  captureStackTrace?.(trace, callee);
  limitFrames(before);
  return trace;
}

/** Whether a trace lists the calls of built-in functions, as V8's does. Only V8 begins one with "Error". */
export const tracesShowBuiltIns =
  slice(
    withPlainTraces(() => traceText(traceCaller(undefined, 0))),
    0,
    5,
  ) === "Error";

/** Runs `read` with the page's Error.prepareStackTrace out of the way. */
export function withPlainTraces<T>(read: () => T): T {
  const custom = getOwnPropertyDescriptor(NativeError, "prepareStackTrace");
  if (!custom?.writable) return read();
  replace(NativeError, "prepareStackTrace", undefined);
  try {
    return read();
  } finally {
    replace(NativeError, "prepareStackTrace", custom.value);
  }
}

export function traceText(trace: Trace | string): string {
  try {
    const text = typeof trace === "string" ? trace : trace.stack;
    return typeof text === "string" ? slice(text, 0, MAX_STACK) : "";
  } catch {
    return "";
  }
}

/** The stack of the first error among some values, without its message. */
export function stackOf(values: ArrayLike<unknown>): string {
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    try {
      // Printing a stack reads the error's name and message.
      if (!isError(value) || hasPageGetter(value, "name") || hasPageGetter(value, "message")) continue;
      const stack = peek(value, "stack");
      if (typeof stack !== "string") continue;
      const message = peek(value, "message");
      const at = typeof message === "string" && message !== "" ? indexOf(stack, `: ${message}\n`) : -1;
      return traceText(at < 0 ? stack : slice(stack, at + 2 + (message as string).length));
    } catch {
      // A proxy that refuses to be looked at.
    }
  }
  return "";
}

function hasPageGetter(value: object, key: string): boolean {
  const getter = findProperty(value, key)?.get;
  return getter !== undefined && !isNative(getter);
}
