// Carries messages between the page's hook and the background.
import { errorObject, Failure } from "../shared/failure.ts";
import {
  type ContentAnswer,
  FROM_PAGE_EVENT,
  type Greeting,
  LAST_WORDS_EVENT,
  OFFER_EVENT,
  READY_EVENT,
  TO_PAGE_EVENT,
  type ToFrame,
} from "../shared/messages.ts";
import type { TrailMessage } from "../shared/trail.ts";
import { finishAfterAnswer } from "./afterwards.ts";
import { handlers } from "./handlers.ts";
import { switchTrail } from "./trail/index.ts";
import { withoutSecrets } from "./trail/secrets.ts";
import { wire } from "./wire.ts";

const FIRST_RETRY_MS = 50;
const LAST_RETRY_MS = 1000;

/** The way to the background: `chrome.runtime`, or a script tag's direct calls. */
export interface Runtime {
  id: string | undefined;
  lastError?: unknown;
  connect(info: { name: string }): Port;
  sendMessage(message: unknown): Promise<unknown>;
}

interface Port {
  postMessage(message: unknown): void;
  disconnect(): void;
  onMessage: { addListener(listener: (message: ToFrame) => void): void };
  onDisconnect?: { addListener(listener: () => void): void };
}

/** A document without scripts has no entries, timers or listeners to report, but nothing can run in it either. */
function answerWithoutHook({ id, method }: ToFrame & { type: "call" }): ContentAnswer {
  if (method === "flush") return { id, result: { blindSpots: document.querySelector("script") ? ["sandbox"] : [] } };
  if (method !== "eval" && method !== "mark") return { id, result: null };
  const message = "this document runs no scripts: it is sandboxed, or JavaScript is switched off for its site";
  return { id, error: errorObject(new Failure("unsupported", message, "Read it with snapshot or screenshot.")) };
}

export class Relay {
  private port: Port | null = null;
  private dismissed = false;
  /** Whether the hook has ever spoken. In a document that may run no scripts, it cannot. */
  private hooked = false;
  private retryMs = FIRST_RETRY_MS;

  constructor(private readonly runtime: Runtime) {
    wire.addEventListener(FROM_PAGE_EVENT, (event) => this.forward(event as CustomEvent<unknown>));
    wire.addEventListener(LAST_WORDS_EVENT, (event) => this.forward(event as CustomEvent<unknown>));
    addEventListener(READY_EVENT, () => this.offer());
    // The back/forward cache closes the port without a word.
    addEventListener("pageshow", (event) => event.isTrusted && event.persisted && this.reconnect(), true);
    document.addEventListener("prerenderingchange", () => this.connect());
  }

  /** False once the extension that injected this script has been reloaded or removed. */
  get alive(): boolean {
    return this.runtime.id !== undefined;
  }

  /** Connects, also after a dismissal. */
  start(): void {
    this.dismissed = false;
    if (this.port) this.offer();
    else this.connect();
  }

  /** Sends the content script's own word. Nothing is sent from a frame that was dismissed. */
  tell(message: TrailMessage, leaving: boolean): void {
    try {
      if (!this.alive) switchTrail(false);
      else if (leaving && this.port) this.runtime.sendMessage(message).catch(() => {});
      else this.port?.postMessage(message);
    } catch {
      // The background has stopped, and its host with it. The next one says that its trail began late.
    }
  }

  private reconnect(): void {
    if (this.alive) this.port?.disconnect();
    this.port = null;
    this.connect();
  }

  private connect(): void {
    const prerendering = (document as { prerendering?: boolean }).prerendering;
    if (this.port || this.dismissed || !this.alive || prerendering) return;
    const greeting: Greeting = { url: location.href, ancestors: [...location.ancestorOrigins] };
    const port = this.runtime.connect({ name: JSON.stringify(greeting) });
    const openedAt = performance.now();
    this.port = port;
    port.onMessage.addListener((message: ToFrame) => {
      if (message.type === "ask") void this.answer(port, message);
      else if (message.type === "call" && !this.hooked) port.postMessage(answerWithoutHook(message));
      else this.receive(message);
    });
    port.onDisconnect?.addListener(() => {
      void this.runtime.lastError; // Reading it keeps it out of the page's console.
      if (this.port !== port) return;
      this.port = null;
      // Connecting also wakes a background that was stopped.
      const held = performance.now() - openedAt > LAST_RETRY_MS;
      this.retryMs = held ? FIRST_RETRY_MS : Math.min(this.retryMs * 2, LAST_RETRY_MS);
      setTimeout(() => this.connect(), this.retryMs);
    });
    this.offer();
  }

  private offer(): void {
    if (this.port && this.alive) dispatchEvent(new MouseEvent(OFFER_EVENT, { relatedTarget: wire }));
  }

  private async answer(port: Port, { id, method, params }: ToFrame & { type: "ask" }): Promise<void> {
    const answer: ContentAnswer = { id };
    try {
      answer.result = await (handlers[method] as (params: unknown) => unknown)(params);
    } catch (thrown) {
      answer.error = errorObject(thrown);
    }
    try {
      if (port === this.port && this.alive) port.postMessage(answer);
    } finally {
      finishAfterAnswer();
    }
  }

  private receive(message: ToFrame): void {
    wire.dispatchEvent(new CustomEvent(TO_PAGE_EVENT, { detail: JSON.stringify(message) }));
    if (message.type === "dismiss") {
      this.dismissed = true;
      switchTrail(false);
      this.port?.disconnect();
      this.port = null;
    }
  }

  private forward(event: CustomEvent<unknown>): void {
    if (!this.port || typeof event.detail !== "string") return;
    this.hooked = true;
    try {
      const message = withoutSecrets(event.detail);
      // After a navigation to another site the port is dead by now, but a single message still gets through.
      if (event.type === LAST_WORDS_EVENT) this.runtime.sendMessage(message).catch(() => {});
      else this.port.postMessage(message);
      event.preventDefault();
    } catch {
      // The port has just closed. The hook keeps what was not taken.
    }
  }
}
