// The panel's port to the background.
import { Failure } from "../../shared/failure.ts";
import { say } from "../../shared/i18n.ts";
import { PANEL_PORT, type PanelCall, type PanelMethods, type ToPanel } from "../../shared/panel.ts";

const REDIAL_MS = 250;

export type News = Exclude<ToPanel, { type: "answer" }>;

const waiting = new Map<number, PromiseWithResolvers<unknown>>();
let port: chrome.runtime.Port | undefined;
let lastId = 0;

/** Redials by itself, so that what the user has typed outlasts a background that is stopped. */
export function connect(hear: (news: News) => void): void {
  port = chrome.runtime.connect({ name: PANEL_PORT });
  port.onMessage.addListener((message: ToPanel) => {
    if (message.type !== "answer") return hear(message);
    const { id, error, result } = message;
    if (error) waiting.get(id)?.reject(new Failure(error.code, error.message, error.hint));
    else waiting.get(id)?.resolve(result);
    waiting.delete(id);
  });
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    port = undefined;
    for (const answer of waiting.values()) answer.reject(new Failure("no_browser", say("notConnected")));
    waiting.clear();
    hear({ type: "link", up: false, advice: "" });
    setTimeout(connect, REDIAL_MS, hear);
  });
}

export async function call<M extends keyof PanelMethods>(
  method: M,
  params: PanelMethods[M]["params"],
): Promise<PanelMethods[M]["result"]> {
  if (!port) throw new Failure("no_browser", say("notConnected"));
  const answer = Promise.withResolvers<unknown>();
  waiting.set(++lastId, answer);
  port.postMessage({ id: lastId, method, params } satisfies PanelCall);
  return answer.promise as Promise<PanelMethods[M]["result"]>;
}

export async function ownWindow(): Promise<{ windowId: number }> {
  return { windowId: (await chrome.windows.getCurrent()).id ?? chrome.windows.WINDOW_ID_NONE };
}
