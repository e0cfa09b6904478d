import type { FromPage, PageMethods, ToFrame } from "../shared/messages.ts";
import { Failure } from "./failure.ts";
import { Signal } from "./signal.ts";
import type { Page } from "./tabs.ts";

/** Where a frame is, as the browser and the content script say. The page has no part in it. */
export interface Place {
  page: Page;
  id: number;
  url: string;
  site: string;
  ancestors: string[];
}

export class FrameGone extends Error {}

/** The port to one frame's content script. */
export class Frame implements Place {
  readonly page: Page;
  readonly id: number;
  readonly url: string;
  readonly site: string;
  readonly ancestors: string[];
  /** Everything that the page sends but answers. Its fields are whatever the page put there. */
  readonly messages = new Signal<FromPage>();
  /** The dialog that blocks the frame, if any. */
  dialog = "";
  heardAt = Date.now();
  private closed = false;
  private lastId = 0;
  private readonly waiting = new Map<number, PromiseWithResolvers<unknown>>();

  constructor(
    private readonly port: chrome.runtime.Port,
    place: Place,
  ) {
    ({ page: this.page, id: this.id, url: this.url, site: this.site, ancestors: this.ancestors } = place);
    this.page.tab.frames.add(this);
  }

  call<M extends keyof PageMethods>(method: M, params: PageMethods[M]["params"]): Promise<PageMethods[M]["result"]> {
    const id = ++this.lastId;
    const result = Promise.withResolvers<unknown>();
    if (this.post({ type: "call", id, method, params })) this.waiting.set(id, result);
    else result.reject(new FrameGone());
    return result.promise as Promise<PageMethods[M]["result"]>;
  }

  /** Lets go of a call that will never be answered. */
  forget(call: Promise<unknown>): void {
    for (const [id, result] of this.waiting) if (result.promise === call) this.waiting.delete(id);
  }

  receive(text: unknown): void {
    this.heardAt = Date.now();
    const message = parse(text);
    if (message?.type === "answer") {
      const call = this.waiting.get(message.id);
      this.waiting.delete(message.id);
      if (message.error === undefined) call?.resolve(message.result);
      else call?.reject(new Failure("eval_error", String(message.error).slice(0, 2000), "", this.page.details));
    } else if (message) {
      if (message.type === "dialog") {
        this.dialog = message.open ? `${message.kind}: ${message.message}`.slice(0, 500).toWellFormed() : "";
      }
      this.messages.emit(message);
    }
  }

  /** Tells the frame to stop capturing and to stay away. */
  dismiss(): void {
    this.post({ type: "dismiss" });
    this.close();
  }

  close(): void {
    this.closed = true;
    this.page.tab.frames.delete(this);
    for (const result of this.waiting.values()) result.reject(new FrameGone());
    this.waiting.clear();
  }

  private post(message: ToFrame): boolean {
    try {
      if (!this.closed) this.port.postMessage(message);
    } catch {
      this.close();
    }
    return !this.closed;
  }
}

function parse(text: unknown): FromPage | null {
  try {
    return typeof text === "string" ? JSON.parse(text) : null;
  } catch {
    return null;
  }
}
