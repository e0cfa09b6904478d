// Knows which dialog blocks a tab. The debugger can answer only one that it saw open; the hook announces all.
import type { Protocol } from "devtools-protocol";
import type { Answer } from "../../shared/act.ts";
import { Signal } from "../../shared/signal.ts";
import { within } from "../../shared/time.ts";
import type { Dialog } from "../../shared/wire.gen.ts";
import { isOpen, originOf } from "../core/access.ts";
import { textOf } from "../core/capture.ts";
import { type Attachment, holdDebugger } from "../core/debugger.ts";
import type { Frame } from "../core/frame.ts";
import { frameConnected } from "../core/frame.ts";
import { webUrl } from "../core/policy.ts";
import type { Tab } from "../core/tabs.ts";
import { dialogOf } from "../core/target.ts";

const MAX_MESSAGE = 500;
/** How long the debugger stays for a dialog that nobody answers. */
const HOLD_MS = 600_000;
/** A dialog that the browser suppresses closes at once. With the debugger, its word is worth a longer wait. */
const CONFIRM_MS = { alone: 300, attached: 1500 };

interface Seen extends Protocol.Page.JavascriptDialogOpeningEvent {
  attachment: Attachment;
  end(): void;
}

const seen = new WeakMap<Tab, Seen>();
const seenOpening = new Signal<Tab>();
const followed = new WeakMap<Attachment, Promise<void>>();
const followedTabs = new WeakSet<Tab>();

/** Has the debugger see the dialogs that open from now on. */
export function followDialogs(tab: Tab, attachment: Attachment): Promise<void> {
  const known = followed.get(attachment);
  if (known) return known;
  followedTabs.add(tab);
  attachment.ended.listen(() => {
    followedTabs.delete(tab);
    seen.get(tab)?.end();
  });
  attachment.root.events.listen(({ method, params }) => {
    if (method === "Page.javascriptDialogClosed") seen.get(tab)?.end();
    if (method === "Page.javascriptDialogOpening") noteOpening(tab, { ...params, attachment });
  });
  const enabled = attachment.root.send("Page.enable");
  followed.set(attachment, enabled);
  return enabled;
}

function noteOpening(tab: Tab, dialog: Omit<Seen, "end">): void {
  seen.get(tab)?.end();
  const { release } = holdDebugger(tab.number);
  // The hook cannot announce this kind, and other operations go by what the frames say.
  const top = dialog.type === "beforeunload" && tab.current ? tab.frame(tab.current, 0) : undefined;
  if (top) top.dialog = "beforeunload: ";
  const end = () => {
    clearTimeout(timer);
    seen.delete(tab);
    if (top) top.dialog = "";
    release();
  };
  const timer = setTimeout(end, HOLD_MS);
  seen.set(tab, { ...dialog, end });
  seenOpening.emit(tab);
}

/** The dialogs of a tab during one batch. */
export class Dialogs {
  readonly opened = new Signal();
  /** Emits what a dialog said that is over without a `dialog` step having waited for it. */
  readonly passed = new Signal<{ text: string; answered: boolean }>();
  attached = false;
  /** What the hook announced, while it is not yet sure to stay open. */
  private unconfirmed = "";
  private timer: ReturnType<typeof setTimeout> | undefined;
  private readonly stops: (() => void)[] = [];

  constructor(private readonly tab: Tab) {
    for (const frame of tab.frames) this.listenTo(frame);
    this.stops.push(
      frameConnected.listen((frame) => frame.page.tab === tab && this.listenTo(frame)),
      seenOpening.listen((each) => each === tab && this.confirm()),
    );
  }

  get current(): Dialog | undefined {
    const dialog = seen.get(this.tab);
    if (dialog) {
      const { current: page } = this.tab;
      // A frame without an address of its own is allowed if the hook is in it.
      const answerable = !!page && (webUrl(dialog.url) ? isOpen(dialog.url, [page.site]) : dialogOf(page) !== "");
      const message = answerable
        ? textOf(dialog.message, MAX_MESSAGE)
        : `from ${originOf(dialog.url)}, which is not allowed`;
      return { type: dialog.type, message, answerable };
    }
    const announced = this.tab.current && !this.unconfirmed ? dialogOf(this.tab.current) : "";
    if (!announced) return undefined;
    const [type = "", ...message] = announced.split(": ");
    return { type, message: message.join(": "), answerable: false };
  }

  get seenByDebugger(): boolean {
    return seen.has(this.tab);
  }

  /** The hook may have announced a dialog just before the batch, with the debugger's word still on its way. */
  async awaitDebugger(): Promise<void> {
    if (!this.current || this.seenByDebugger || !followedTabs.has(this.tab)) return;
    const opened = Promise.withResolvers<void>();
    await within(CONFIRM_MS.attached, opened.promise).finally(this.opened.listen(() => opened.resolve()));
  }

  async answer({ accept, text }: Answer): Promise<void> {
    const dialog = seen.get(this.tab);
    if (!dialog) return;
    // Done first, since the page may open its next dialog before the browser confirms this answer.
    dialog.end();
    for (const frame of this.tab.frames) frame.dialog = "";
    const promptText = text ?? dialog.defaultPrompt;
    await dialog.attachment.root.send("Page.handleJavaScriptDialog", { accept, promptText });
  }

  stop(): void {
    clearTimeout(this.timer);
    for (const stop of this.stops) stop();
  }

  private confirm(): void {
    clearTimeout(this.timer);
    this.unconfirmed = "";
    if (this.current) this.opened.emit();
  }

  private listenTo(frame: Frame): void {
    const stop = frame.messages.listen((message) => {
      if (message.type === "answered") {
        this.passed.emit({ text: textOf(`${message.kind}: ${message.message}`, MAX_MESSAGE), answered: true });
      } else if (message.type === "dialog") {
        clearTimeout(this.timer);
        if (this.unconfirmed && !this.attached) this.passed.emit({ text: this.unconfirmed, answered: false });
        this.unconfirmed = seen.has(this.tab) ? "" : frame.dialog;
        const wait = this.attached ? CONFIRM_MS.attached : CONFIRM_MS.alone;
        if (this.unconfirmed) this.timer = setTimeout(() => this.confirm(), wait);
      }
    });
    this.stops.push(stop);
  }
}
