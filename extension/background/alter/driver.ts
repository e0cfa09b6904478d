// Keeps the debugger's sessions of one tab in line with its alterations, and keeps those off sites that are not allowed.
import type { Protocol } from "devtools-protocol";
import { messageOf } from "../../shared/failure.ts";
import { CHILD_MS, within } from "../../shared/time.ts";
import { type Attachment, detachWhere, holdDebugger, type ProtocolEvent, type Session } from "../core/debugger.ts";
import type { Tab } from "../core/tabs.ts";
import { alterations, type Command, type Follower, type Kind, type PausedRequest, type Setup } from "./alteration.ts";
import { FrameSites } from "./frames.ts";
import { ownHeaders } from "./headers.ts";

/** Holds each navigation until its site is judged. */
const GATE: Setup = {
  set: ["Fetch.enable", { patterns: [{ resourceType: "Document" }] }],
  undo: ["Fetch.disable"],
};

/** Why the alterations cannot go on. Any other word is the browser's reason for detaching. */
export type Loss = "left" | "refused" | (string & {});

export class Driver {
  /** The tab is on its way to a site that is not allowed. */
  leaving = false;
  readonly attachment: Attachment;
  private readonly ready: Promise<void>;
  private readonly frames = new FrameSites();
  private readonly applied = new WeakMap<Session, Map<string, Setup & { done: Promise<void> }>>();
  private readonly followers = new WeakMap<Session, Map<Kind, Follower | undefined>>();
  private readonly stops: (() => void)[];
  private stopped = false;

  constructor(
    private readonly tab: Tab,
    private readonly lose: (loss: Loss) => void,
  ) {
    const { attachment, release } = holdDebugger(tab.number);
    this.attachment = attachment;
    this.ready = attachment.ready.then(() => this.followFrames(attachment.root));
    this.stops = [
      attachment.ended.listen(lose),
      attachment.events.listen(({ session, event }) => this.receive(session, event)),
      attachment.adopted.listen((session) => void this.adopt(session)),
      release,
    ];
  }

  /** Resolves once the page has taken the alterations, and each of its frames and workers has had time to. */
  async start(): Promise<void> {
    await this.ready;
    if (this.stopped) return;
    await this.attachment.holdNewChildren(true);
    await Promise.all([...this.attachment.sessions.values()].map((session) => this.adopt(session)));
  }

  /** Sends what has changed, all before it returns. */
  async sync(): Promise<void> {
    await Promise.all([...this.attachment.sessions.values()].map((session) => this.syncSession(session)));
  }

  async stop(): Promise<void> {
    if (this.stopped) return;
    this.stopped = true;
    const undone = this.attachment.alive && Promise.all([this.sync(), this.attachment.holdNewChildren(false)]);
    for (const session of this.attachment.sessions.values()) this.syncFollowers(session);
    for (const stop of this.stops) stop();
    await undone;
  }

  /**
   * A page takes no commands while it navigates, so the next document could start with them still waiting. Only
   * detaching is sure, and that has to wait for the response, since each redirect brings the emulated headers back.
   */
  leave(): void {
    if (this.leaving) return;
    this.leaving = true;
    this.lose("left");
  }

  detach(): void {
    detachWhere((tabId) => tabId === this.tab.number);
  }

  private async followFrames(session: Session): Promise<void> {
    const [, { frameTree }] = await Promise.all([session.send("Page.enable"), session.send("Page.getFrameTree")]);
    this.frames.noteTree(frameTree);
  }

  private async adopt(session: Session): Promise<void> {
    if (session.target.type === "iframe" && !this.applied.has(session)) {
      const known = within(CHILD_MS, this.followFrames(session)).catch(() => {});
      // One that is held at its start answers nothing, and the gate has seen where it is going.
      if (!session.waiting) await known;
    }
    await this.syncSession(session);
  }

  private async syncSession(session: Session): Promise<void> {
    const wanted = new Map(this.setupsFor(session).map((setup) => [setup.set[0], setup]));
    const applied = this.applied.get(session) ?? new Map();
    this.applied.set(session, applied);
    const undone: Promise<unknown>[] = [];
    for (const [method, { undo }] of [...applied].reverse()) {
      if (!wanted.has(method) && applied.delete(method)) undone.push(session.send(...(undo as Command)));
    }
    for (const [method, setup] of wanted) {
      if (JSON.stringify(applied.get(method)?.set) === JSON.stringify(setup.set)) continue;
      applied.set(method, { ...setup, done: session.send(...setup.set) });
    }
    const set = [...[...applied.values()].map(({ done }) => done), ...this.syncFollowers(session)];
    const settled = Promise.allSettled([...undone, ...set]);
    // A worker lacks most domains, and a frame's process may be stuck.
    if (session !== this.attachment.root) await within(CHILD_MS, settled);
    else await Promise.all([settled, ...set]);
  }

  private syncFollowers(session: Session): (Promise<void> | undefined)[] {
    const followers = this.followers.get(session) ?? new Map<Kind, Follower | undefined>();
    this.followers.set(session, followers);
    const isFollowed = !this.stopped && this.frames.topId && ["page", "iframe"].includes(session.target.type);
    const kinds = isFollowed && this.isOpen(session) ? this.kinds() : [];
    for (const kind of kinds) {
      if (!followers.has(kind))
        followers.set(
          kind,
          kind.follow?.(this.tab, session, (id) => this.frames.isOpen(id)),
        );
    }
    return [...followers].map(([kind, follower]) => {
      if (kinds.includes(kind)) return follower?.sync();
      followers.delete(kind);
      return follower?.stop();
    });
  }

  private setupsFor(session: Session): Setup[] {
    const { type } = session.target;
    // Service workers and shared workers also serve other tabs.
    if (this.stopped || !this.frames.topId || !["page", "iframe", "worker"].includes(type)) return [];
    const own = this.isOpen(session) ? this.kinds().flatMap((kind) => kind.setups(this.tab, session)) : [];
    return type === "worker" ? own : [GATE, ...own];
  }

  private isOpen({ target, parent }: Session): boolean {
    if (!parent) return true;
    return target.type === "iframe" ? this.frames.isOpen(target.targetId) : this.isOpen(parent);
  }

  private kinds() {
    return [...new Set(alterations.get(this.tab)?.map(({ kind }) => kind))];
  }

  private receive(session: Session, event: ProtocolEvent): void {
    this.frames.noteEvent(event);
    if (event.method === "Fetch.requestPaused") this.route(session, event.params);
    else if (event.method === "Page.frameNavigated" && session.parent) void this.syncSession(session);
  }

  private route(session: Session, paused: Protocol.Fetch.RequestPausedEvent): void {
    const { requestId, frameId, resourceType, responseStatusCode: status } = paused;
    const { url, method } = paused.request;
    const lowered = Object.entries(paused.request.headers).map(([name, value]) => [name.toLowerCase(), value]);
    const send = (...[command, params]: Command) => this.answer(session, command, { requestId, ...params });
    const request: PausedRequest = { url, method, headers: Object.fromEntries(lowered), resourceType, send };
    const [navigates, isTop] = [resourceType === "Document", frameId === this.frames.topId];

    if (status !== undefined || paused.responseErrorReason) {
      const redirects = paused.responseHeaders?.some(({ name }) => name.toLowerCase() === "location");
      if (redirects && status && status >= 300 && status < 400) void send("Fetch.continueRequest");
      else this.detach();
      return;
    }
    if (navigates && !isTop) this.frames.noteRequest(frameId, url);
    if (navigates && ((isTop && this.leaving) || !this.frames.mayLoad(frameId, url))) {
      if (isTop) this.leave();
      else if (session.parent) void this.syncSession(session);
      void send("Fetch.continueRequest", { headers: ownHeaders(request.headers), interceptResponse: isTop });
      return;
    }
    const isOpen = navigates || (this.isOpen(session) && this.frames.isOpen(frameId));
    if (!isOpen || !this.kinds().some((kind) => kind.intercept?.(this.tab, request)))
      void send("Fetch.continueRequest");
  }

  private async answer(session: Session, ...command: Command): Promise<boolean> {
    try {
      await session.send(...command);
      return true;
    } catch (thrown) {
      // Else every request would hang. Any other failure is that of a request that the page has given up.
      if (messageOf(thrown).startsWith("Cannot access") && !this.stopped) {
        this.lose("refused");
        this.detach();
      }
      return false;
    }
  }
}
