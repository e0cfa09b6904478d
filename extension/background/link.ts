// The native port to the host. It redials by itself, and never sends a call's answer to a later host.

import { errorObject, Failure, messageOf } from "../shared/failure.ts";
import type { Handlers } from "../shared/messages.ts";
import type { ErrorObject, Identity, ToBrowser, ToHost } from "../shared/wire.gen.ts";
import { portError } from "./browser.ts";
import { Signal } from "./signal.ts";

const HOST_NAME = "dev.tabwire.nmhost";
const FIRST_RETRY_MS = 50;
/** Under the two seconds within which the link has to return. */
const LAST_RETRY_MS = 1500;

interface Incoming {
  id?: number;
  method?: keyof ToBrowser;
  params?: unknown;
  result?: unknown;
  error?: ErrorObject;
  chunk?: string;
  last?: boolean;
}

/** `up` once a host has answered. `problem` is the browser's word on why the last one ended. */
export const link = { up: false, problem: "", changed: new Signal() };

let port: chrome.runtime.Port | null = null;
let retryMs = FIRST_RETRY_MS;
let lastId = 0;
const waiting = new Map<number, (answer: Incoming) => void>();

export function connect(identity: () => Identity, handlers: Handlers<ToBrowser>): void {
  const current = chrome.runtime.connectNative(HOST_NAME);
  const openedAt = Date.now();
  port = current;
  let parts = "";
  current.onMessage.addListener((message: Incoming) => {
    if (message.chunk === undefined) return receive(current, message, handlers);
    parts += message.chunk;
    if (!message.last) return;
    receive(current, JSON.parse(parts), handlers);
    parts = "";
  });
  current.onDisconnect.addListener(() => {
    link.problem = portError(current) ?? "The host has exited.";
    port = null;
    for (const settle of waiting.values()) settle({ error: errorObject(new Failure("no_browser", link.problem)) });
    waiting.clear();
    link.up = false;
    link.changed.emit();
    retryMs = Date.now() - openedAt > LAST_RETRY_MS ? FIRST_RETRY_MS : Math.min(retryMs * 2, LAST_RETRY_MS);
    setTimeout(() => connect(identity, handlers), retryMs);
  });
  ask("hello", identity()).then(
    () => {
      link.up = true;
      link.changed.emit();
    },
    () => {}, // The disconnect listener deals with it.
  );
}

function receive(from: chrome.runtime.Port, message: Incoming, handlers: Handlers<ToBrowser>): void {
  const { id = 0, method, params } = message;
  if (method) {
    void answer(from, id, handlers[method] as ((params: unknown) => unknown) | undefined, params);
    return;
  }
  waiting.get(id)?.(message);
  waiting.delete(id);
}

async function answer(
  to: chrome.runtime.Port,
  id: number,
  handle: ((params: unknown) => unknown) | undefined,
  params: unknown,
) {
  try {
    if (!handle) throw new Failure("unsupported", "the extension is older than the host", "Run `nmhost install`.");
    const result = await handle(params);
    if (to === port) to.postMessage({ id, result });
  } catch (thrown) {
    if (to === port) post({ id, error: errorObject(thrown) });
  }
}

function post(message: object): boolean {
  try {
    port?.postMessage(message);
    return port !== null;
  } catch (thrown) {
    link.problem = messageOf(thrown);
    return false;
  }
}

/** Sends an event, and reports whether there was a host to take it. */
export function tell<M extends keyof ToHost>(method: M, params: ToHost[M]["params"]): boolean {
  return link.up && post({ method, params });
}

export function ask<M extends keyof ToHost>(method: M, params: ToHost[M]["params"]): Promise<ToHost[M]["result"]> {
  return new Promise((resolve, reject) => {
    const id = ++lastId;
    if (!post({ id, method, params })) return reject(new Failure("no_browser", "The host is not connected."));
    waiting.set(id, ({ error, result }) =>
      error ? reject(new Failure(error.code, error.message, error.hint)) : resolve(result as ToHost[M]["result"]),
    );
  });
}
