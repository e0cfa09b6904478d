import { Calls } from "../../shared/calls.ts";
import { errorObject, Failure } from "../../shared/failure.ts";
import type { ContentAnswer, ContentMethods, FromPage, PageMethods, ToFrame } from "../../shared/messages.ts";
import { Signal } from "../../shared/signal.ts";
import { isTrailMessage, type News } from "../../shared/trail.ts";
import type { Page } from "./tabs.ts";

/** Where a frame is, as the browser and the content script say. The page has no part in it. */
export interface Place {
  page: Page;
  id: number;
  documentId: string;
  url: string;
  site: string;
  ancestors: string[];
}

const NO_REASON = "the page failed without saying why";

/** The hook outlasts its port and the background, and may answer late. So no id is ever given twice. */
let lastId = Date.now() * 1000;

export const frameConnected = new Signal<Frame>();

export class FrameGone extends Error {}

/** The port to one frame's content script. */
export class Frame implements Place {
  readonly page!: Page;
  readonly id!: number;
  readonly documentId!: string;
  readonly url!: string;
  readonly site!: string;
  readonly ancestors!: string[];
  /** Everything that the page sends but answers. Its fields are whatever the page put there. */
  readonly messages = new Signal<FromPage>();
  /** What the content script says was done in the frame. */
  readonly trail = new Signal<News>();
  /** The dialog that blocks the frame, if any. */
  dialog = "";
  heardAt = Date.now();
  /** A page that logs in an endless loop is heard, and never answers. */
  answeredAt = 0;
  /** When the hook arrived, if the frame's own scripts had run by then. */
  lateSince = 0;
  /** When its entries were cleared while it was too busy to hand them over. Older ones are unwanted. */
  clearedAt = 0;
  readonly calls = new Calls();
  private closed = false;

  constructor(
    private readonly port: { postMessage(message: ToFrame): void },
    place: Place,
  ) {
    Object.assign(this, place);
    place.page.tab.frames.add(this);
  }

  /** Calls the hook. The answer is the page's word, so check it. */
  call<M extends keyof PageMethods>(method: M, params: PageMethods[M]["params"]): Promise<PageMethods[M]["result"]> {
    return this.request({ type: "call", id: ++lastId, method, params });
  }

  /** Calls the content script. Its ids are negative, so that the page cannot answer in its place. */
  ask<M extends keyof ContentMethods>(
    method: M,
    params: ContentMethods[M]["params"],
  ): Promise<ContentMethods[M]["result"]> {
    return this.request({ type: "ask", id: -++lastId, method, params });
  }

  private request<T>(message: ToFrame & { id: number }): Promise<T> {
    return this.post(message) ? this.calls.expect(message.id) : Promise.reject(new FrameGone());
  }

  private settle({ id, result, error }: ContentAnswer): void {
    this.answeredAt = Date.now();
    this.calls.settle({
      id,
      result,
      error: error && { ...error, details: { ...this.page.details, ...error.details } },
    });
  }

  receive(text: unknown): void {
    this.heardAt = Date.now();
    const message = typeof text === "string" ? parse(text) : null;
    if (isTrailMessage(text)) for (const news of text.trail) this.trail.emit(news);
    else if (typeof text !== "string") this.settle(text as ContentAnswer);
    else if (message?.type === "answer") {
      const said = (typeof message.error === "string" && message.error.slice(0, 2000).toWellFormed()) || NO_REASON;
      const error = message.error === undefined ? undefined : errorObject(new Failure("eval_error", said));
      if (message.id > 0) this.settle({ id: message.id, result: message.result, error });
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
    this.calls.failAll(() => new FrameGone());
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

function parse(text: string): FromPage | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
