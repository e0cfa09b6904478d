// What the steps of one call share. Every wait on the page goes through here, so that none outlasts the
// deadline or a dialog, and all input does, so that none goes where it is not allowed or no longer wanted.
import type { Answer } from "../../shared/act.ts";
import { Failure, messageOf } from "../../shared/failure.ts";
import type { ContentMethods } from "../../shared/messages.ts";
import type { Signal } from "../../shared/signal.ts";
import { LATE, until } from "../../shared/time.ts";
import type { Step } from "../../shared/wire.gen.ts";
import { requireOpen } from "../core/access.ts";
import type { Caller } from "../core/caller.ts";
import { type Attachment, type CommandName, type EventParams, holdDebugger } from "../core/debugger.ts";
import { type Frame, FrameGone } from "../core/frame.ts";
import { settings } from "../core/settings.ts";
import type { Page, Tab } from "../core/tabs.ts";
import { findFrame, isGone, stuckFailure } from "../core/target.ts";
import { Activity } from "./activity.ts";
import { Dialogs, followDialogs } from "./dialogs.ts";
import { isNavigating } from "./traffic.ts";

/** How long past the deadline a page gets to show that it is slow rather than stuck. */
const GRACE_MS = 400;
const PAINT_MS = 200;
const FIRST_PAINT_MS = 1000;
const MAX_NOTES = 30;
const INPUT_OPENED = "it asked for a file: use an upload step";
const PICKER_OPENED = "its file picker was cancelled: use an upload step to open a file; only the user can save one";
const CHECK_FIRST = "Take a snapshot before you repeat the step: it may have taken effect.";

/** A dialog has opened, and the page will not answer until it closes. */
export class Blocked extends Error {}

/** The browser turned a command down unsent, as it does once another extension puts a frame into the page. */
export class DebuggerRefused extends Failure {
  constructor() {
    super("outcome_unknown", "the debugger was lost in the middle of the input", CHECK_FIRST);
  }
}

/** How far the input of the running step has got. Once some is out, the step is never tried again. */
export type Progress = "none" | "some" | "all";

type Params<M extends keyof ContentMethods> = ContentMethods[M]["params"];
type Result<M extends keyof ContentMethods> = Promise<ContentMethods[M]["result"]>;

/** A script tag ends with its document, and has to say how far it got. */
export const runningBatches = new Set<Batch>();

const drawnPages = new WeakSet<Page>();

export class Batch {
  readonly activity: Activity;
  readonly dialogs: Dialogs;
  readonly notes: string[] = [];
  /** The dialogs that the hook answered ahead of their steps. */
  readonly answered: string[] = [];
  /** The frames that the running step sent input to. */
  readonly touched = new Set<Frame>();
  /** The refs that the steps were aimed at. */
  readonly targets = new Set<number>();
  done = 0;
  progress: Progress = "none";
  /** What the running step has yet to verify, should the page not let it. */
  unverified = "";
  /** Looks at what the running step set once more, when the page has settled. */
  recheck: (() => Promise<void>) | undefined;
  /** The rest of a reload that a dialog has cut short, for the step that answers it. */
  resume: (() => Promise<void>) | undefined;
  usedSynthetic = false;
  attachFailed = false;
  /** Reads the page as it is before input, unless this document was read already. */
  takeBaseline: () => Promise<void> = async () => {};
  private completing = false;
  private releasing = false;
  private attachment: Attachment | undefined;
  private readonly watched = new Set<Frame>();
  private readonly cleanups: (() => void)[] = [];

  constructor(
    readonly tab: Tab,
    readonly steps: Step[],
    readonly deadline: number,
    readonly caller: Caller,
  ) {
    runningBatches.add(this);
    this.activity = new Activity(tab);
    this.dialogs = new Dialogs(tab);
    this.dialogs.passed.listen(({ text, answered }) => {
      if (!answered) this.note(`the browser closed a dialog at once, as it does in a background tab (${text})`);
      else if (this.answered.length < steps.length) this.answered.push(text);
    });
  }

  get trusted(): boolean {
    return this.attachment?.alive === true;
  }

  beginStep(): void {
    this.progress = "none";
    this.completing = false;
    this.unverified = "";
    this.recheck = undefined;
  }

  /** Says that the next input completes the step. What follows it is tidying up and checking. */
  lastInput(): void {
    this.completing = true;
  }

  note(text: string): void {
    if (this.notes.length < MAX_NOTES) this.notes.push(`Step ${Math.min(this.done + 1, this.steps.length)}: ${text}.`);
  }

  top(): Promise<Frame> {
    return this.guard(findFrame({ id: this.tab.id, deadline: this.deadline }, 0));
  }

  /** Waits for the page. That can take long, and input comes next, so the caller is looked for afterwards. */
  async guard<T>(work: Promise<T>): Promise<T> {
    const result = await this.unlessBlocked(
      this.deadline + GRACE_MS,
      work.finally(() => this.caller.refresh()),
    );
    if (result !== LATE) return result;
    const consequence = this.progress === "none" ? "" : "; the input was sent and may yet take effect: don't repeat it";
    throw await stuckFailure(this.tab.current as Page, consequence);
  }

  /** Like `until`, but a dialog or the caller's going ends the wait. */
  upTo<T>(time: number, work: Promise<T>): Promise<T | typeof LATE> {
    return this.unlessBlocked(time, this.caller.during(work));
  }

  private async unlessBlocked<T>(time: number, work: Promise<T>): Promise<T | typeof LATE> {
    const blocked = Promise.withResolvers<never>();
    const stop = this.dialogs.opened.listen(() => blocked.reject(new Blocked()));
    if (this.dialogs.current) blocked.reject(new Blocked());
    return until(time, Promise.race([work, blocked.promise])).finally(stop);
  }

  /** Reports whether `holds` came true by `time`. It is looked at whenever `signal` emits. */
  async when<T>(signal: Signal<T>, holds: () => boolean, time: number): Promise<boolean> {
    if (holds()) return true;
    const came = Promise.withResolvers<void>();
    const stop = signal.listen(() => holds() && came.resolve());
    return (await this.upTo(Math.min(time, this.deadline), came.promise).finally(stop)) !== LATE;
  }

  ask<M extends keyof ContentMethods>(frame: Frame, method: M, params: Params<M>): Result<M> {
    return this.guard(frame.ask(method, params));
  }

  /** Has the content script change the page. */
  async input<M extends keyof ContentMethods>(frame: Frame, method: M, params: Omit<Params<M>, "deadline">): Result<M> {
    this.admit(frame);
    const deadline = this.deadline + (this.releasing ? GRACE_MS : 0);
    // A key has done its work on the way down, which may have been to leave the page.
    const isKeyUp = this.releasing && method === "actKey";
    try {
      return await this.ask(frame, method, { ...params, deadline } as Params<M>);
    } catch (thrown) {
      if (!(thrown instanceof FrameGone) || this.progress === "none" || isKeyUp) throw thrown;
      throw unknownOutcome("the document went away before it confirmed the input");
    }
  }

  /** Sends real input meant for `frame`. The browser gives it to whatever document the tab shows by then. */
  async send(frame: Frame, method: CommandName, params: Record<string, unknown>): Promise<void> {
    if (isNavigating(this.tab)) throw new FrameGone();
    this.admit(frame);
    const sent = this.command(method, params).catch((thrown) => {
      if (/not attached|^Cannot access/.test(messageOf(thrown))) throw this.giveUpDebugger(thrown);
      throw unknownOutcome(`the debugger did not confirm the input: ${messageOf(thrown)}`);
    });
    await this.guard(sent);
  }

  /** Runs the sending of input that counts, as against a move of the pointer or of the focus. */
  commit<T>(frame: Frame, dispatch: () => Promise<T>): Promise<T> {
    if (this.trusted && isNavigating(this.tab)) throw new FrameGone();
    this.admit(frame);
    if (this.progress !== "all") this.progress = this.completing ? "all" : "some";
    return dispatch();
  }

  /** Lets a key or a button come up, which it must also when the time is out or the caller has gone. */
  letGo<T>(release: () => T): T {
    this.releasing = true;
    try {
      return release();
    } finally {
      this.releasing = false;
    }
  }

  /** Throws if it is too late for more input. */
  requireWanted(): void {
    this.caller.require();
    if (Date.now() <= this.deadline) return;
    throw new Failure("timeout", `the time ran out ${this.progress === "none" ? "before" : "during"} the input`);
  }

  /** Takes back a `commit` of which the page is known to have seen nothing. */
  retract(to: Progress): void {
    this.progress = to;
    this.completing = false;
  }

  command(method: CommandName, params: Record<string, unknown>): Promise<unknown> {
    return this.attachment?.root.send(method, params) ?? Promise.reject(new Error("it is not attached"));
  }

  onProtocolEvent<M extends keyof EventParams>(method: M, listener: (params: EventParams[M]) => void): () => void {
    const events = this.attachment?.root.events;
    return events?.listen((event) => event.method === method && listener(event.params as EventParams[M])) ?? (() => {});
  }

  /** Attaches the debugger, if it can be had. */
  async attach(): Promise<void> {
    if (this.trusted || this.attachFailed || !settings.debugger) return;
    const { attachment, release } = holdDebugger(this.tab.number);
    this.cleanups.push(release);
    try {
      await this.guard(attachment.ready.then(() => followDialogs(this.tab, attachment)));
    } catch (thrown) {
      if (thrown instanceof Failure || thrown instanceof Blocked) throw thrown;
      this.giveUpDebugger(thrown);
      return;
    }
    this.attachment = attachment;
    this.dialogs.attached = true;
    const { downloads } = this.activity;
    this.cleanups.unshift(
      this.onProtocolEvent("Page.fileChooserOpened", (chooser) =>
        this.note(chooser.backendNodeId ? INPUT_OPENED : PICKER_OPENED),
      ),
      this.onProtocolEvent("Page.downloadWillBegin", (begun) => downloads.noteBegun(begun)),
      this.onProtocolEvent("Page.downloadProgress", (news) => downloads.noteProgress(news)),
    );
    // The chooser would open on the user's screen, where no step can reach it.
    const intercept = (enabled: boolean) =>
      this.command("Page.setInterceptFileChooserDialog", { enabled }).catch(() => {});
    void intercept(true);
    this.cleanups.unshift(() => void Promise.all([intercept(false), attachment.root.awake.drop(this)]));
    if (attachment.root.awake.isHeld) this.keepAwake(true);
  }

  /**
   * Has a hidden tab run its frames and timers until the batch ends, without bringing it to the front, and reports
   * whether it runs them. One that another has woken only seems to be shown.
   */
  keepAwake(hidden: boolean): boolean {
    const awake = runningBatches.has(this) ? this.attachment?.root.awake : undefined;
    if (hidden || awake?.isHeld) awake?.take(this).catch(() => {});
    return !hidden || this.trusted;
  }

  /** Like `keepAwake`, but asks the frame whether it is hidden. */
  async ensureFrames(frame: Frame): Promise<boolean> {
    return this.keepAwake(this.attachment?.root.awake.isHeld || (await this.ask(frame, "actYield", null)).hidden);
  }

  async paint(frame: Frame): Promise<void> {
    if (await this.ensureFrames(frame)) await this.upTo(Date.now() + PAINT_MS, frame.ask("actPaint", null));
  }

  /** A browser with a window drops real input to a document that it has never drawn. */
  async ensureDrawn(page: Page): Promise<void> {
    if (!this.trusted || drawnPages.has(page)) return;
    const top = await this.top();
    const why = await this.ask(top, "actUnpainted", null);
    if (why) {
      this.keepAwake(why === "hidden");
      await this.upTo(Date.now() + FIRST_PAINT_MS, top.ask("actFirstPaint", null));
    }
    drawnPages.add(page);
  }

  /** Readies the hook of a frame that the running step is about to touch. */
  touch(frame: Frame): void {
    if (this.touched.has(frame)) return;
    this.touched.add(frame);
    this.watched.add(frame);
    const answers = this.trusted ? [] : this.answersAhead();
    frame.call("actWatch", { ms: this.deadline - Date.now(), answers }).catch(() => {});
  }

  close(): void {
    runningBatches.delete(this);
    for (const frame of this.watched) frame.call("actUnwatch", null).catch(() => {});
    for (const cleanup of this.cleanups) cleanup();
    this.activity.stop();
    this.dialogs.stop();
  }

  private giveUpDebugger(thrown: unknown): DebuggerRefused {
    if (!this.attachFailed)
      this.note(`input is synthetic, since the browser refused the debugger (${messageOf(thrown)})`);
    this.attachFailed = true;
    this.attachment = undefined;
    this.dialogs.attached = false;
    return new DebuggerRefused();
  }

  private admit(frame: Frame): void {
    requireOpen(frame.site, frame.ancestors, frame.page.details);
    if (isGone(frame.page) || !this.tab.frames.has(frame)) throw new FrameGone();
    if (this.dialogs.current) throw new Blocked();
    if (!this.releasing) this.requireWanted();
    if (this.activity.phase !== "input") this.activity.beginInput();
  }

  private answersAhead(): Answer[] {
    const ahead = this.steps.slice(this.done + 1).filter(({ action }) => action !== "wait");
    const end = ahead.findIndex(({ action }) => action !== "dialog");
    return ahead.slice(0, end < 0 ? undefined : end).map(({ accept = false, text }) => ({ accept, text }));
  }
}

export function unknownOutcome(reason: string): Failure {
  return new Failure("outcome_unknown", reason, CHECK_FIRST);
}
