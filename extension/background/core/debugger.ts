// Attaches the debugger for what cannot be had without it, and lets go soon after: while it is attached,
// the browser shows a bar.
import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";
import { Failure, messageOf } from "../../shared/failure.ts";
import { Queues } from "../../shared/queues.ts";
import { Signal } from "../../shared/signal.ts";
import { CHILD_MS, within } from "../../shared/time.ts";
import { browser, hasDebugger, Missing } from "../browser/index.ts";
import { Hold } from "./hold.ts";
import { settings } from "./settings.ts";
import type { Page } from "./tabs.ts";

const IDLE_MS = 30_000;

const queues = new Queues<Attachment>();

/** Throws in a browser that has none. */
function debuggerApi(need = "this", page?: Page) {
  const api = browser.debugger;
  if (!(api instanceof Missing)) return api;
  throw new Failure("unsupported", api.reason.replace("{need}", need), api.hint, page?.details);
}

export type CommandName = keyof ProtocolMapping.Commands;
export type EventParams = { [M in keyof ProtocolMapping.Events]: ProtocolMapping.Events[M][0] };
export type ProtocolEvent = { [M in keyof EventParams]: { method: M; params: EventParams[M] } }[keyof EventParams];

/** One process's share of a tab: the page itself, a cross-site frame or a worker. */
export class Session {
  readonly events = new Signal<ProtocolEvent>();
  /** By id, while somebody keeps the Debugger domain enabled. Nobody else may then disable it. */
  scripts: ReadonlyMap<string, { url: string; frameId: string }> | undefined;
  /** Has a hidden tab drawn, by a screencast. The page still takes itself for hidden. */
  readonly drawn = new Hold((on) =>
    on ? this.send("Page.startScreencast", { maxWidth: 8, maxHeight: 8 }) : this.send("Page.stopScreencast"),
  );
  /** Has a hidden tab run its frames and timers. Unless it is also drawn, it soon gets only a frame a second. */
  readonly awake = new Hold((enabled) =>
    Promise.all([
      this.send("Emulation.setFocusEmulationEnabled", { enabled }),
      enabled ? this.drawn.take(this).catch(() => {}) : this.drawn.drop(this),
    ]),
  );

  constructor(
    private readonly debuggee: { tabId: number; sessionId?: string },
    readonly target: { targetId: string; type: string; url: string },
    readonly parent?: Session,
    /** It was held at its start. */
    readonly waiting = false,
  ) {}

  async send<M extends CommandName>(method: M, params: Record<string, unknown> = {}) {
    const result = await debuggerApi().sendCommand(this.debuggee, method, params);
    return result as ProtocolMapping.Commands[M]["returnType"];
  }

  /** Returns what enabling a domain replays. Left on, Runtime would slow the console and keep logged objects alive. */
  async replay(domain: "Runtime" | "Log"): Promise<ProtocolEvent[]> {
    const events: ProtocolEvent[] = [];
    const stop = this.events.listen((event) => event.method.startsWith(domain) && events.push(event));
    await this.send(`${domain}.enable`).finally(stop);
    return events;
  }
}

export class Attachment {
  /** By session id; the page's own is "". */
  readonly sessions = new Map<string, Session>();
  readonly root: Session;
  readonly ready: Promise<void>;
  /** Emits the browser's reason, if it was the one to detach. */
  readonly ended = new Signal<string>();
  /** Those of every session. */
  readonly events = new Signal<{ session: Session; event: ProtocolEvent }>();
  /** What a listener sends at once reaches a child that is held before it runs. */
  readonly adopted = new Signal<Session>();
  alive = true;
  users = 0;
  idle: ReturnType<typeof setTimeout> | undefined;
  private holdsChildren = false;
  private readonly adopting = new Set<Promise<unknown>>();

  constructor(private readonly tabId: number) {
    this.root = new Session({ tabId }, { targetId: "", type: "page", url: "" });
    this.sessions.set("", this.root);
    this.ready = debuggerApi()
      .attach({ tabId }, "1.3")
      .then(() => this.adoptChildren(this.root));
  }

  receive(sessionId: string, event: ProtocolEvent): void {
    const from = this.sessions.get(sessionId);
    if (event.method === "Target.attachedToTarget") {
      const child = event.params;
      const debuggee = { tabId: this.tabId, sessionId: child.sessionId };
      const session = new Session(debuggee, child.targetInfo, from, child.waitingForDebugger);
      this.sessions.set(child.sessionId, session);
      this.adoptChildren(session);
      this.adopted.emit(session);
      if (session.waiting) session.send("Runtime.runIfWaitingForDebugger").catch(() => {}); // It has gone.
    } else if (event.method === "Target.detachedFromTarget") this.sessions.delete(event.params.sessionId);
    else if (from) {
      from.events.emit(event);
      this.events.emit({ session: from, event });
    }
  }

  /** Has new frames and workers wait until they are `adopted`, or no longer. Resolves once the present ones are known. */
  async holdNewChildren(hold: boolean): Promise<void> {
    if (hold !== this.holdsChildren) {
      this.holdsChildren = hold;
      for (const session of this.sessions.values()) this.adoptChildren(session);
    }
    while (this.adopting.size > 0) await Promise.all(this.adopting);
  }

  /** Runs `visit` on every session, one caller at a time, and returns how many did not finish. */
  visitAll(visit: (session: Session) => Promise<void>): Promise<number> {
    return queues.run(this, async () => {
      while (this.adopting.size > 0) await Promise.all(this.adopting);
      let unfinished = this.sessions.size;
      const visits = [...this.sessions.values()].map((session) => {
        const visited = visit(session).then(() => unfinished--);
        return session === this.root ? visited : within(CHILD_MS, visited).catch(() => {});
      });
      await Promise.all(visits);
      return unfinished;
    });
  }

  private adoptChildren(session: Session): void {
    const asked = session.send("Target.setAutoAttach", {
      autoAttach: true,
      flatten: true,
      waitForDebuggerOnStart: this.holdsChildren,
    });
    const done = within(CHILD_MS, asked)
      .catch(() => {})
      .finally(() => this.adopting.delete(done));
    this.adopting.add(done);
  }
}

const attachments = new Map<number, Attachment>();

/** Keeps a tab attached until `release`. The caller checks the setting, and awaits `attachment.ready`. */
export function holdDebugger(tabId: number): { attachment: Attachment; release: () => void } {
  const attachment = attachments.get(tabId) ?? attach(tabId);
  attachment.users++;
  clearTimeout(attachment.idle);
  const release = () => {
    if (--attachment.users === 0 && attachment.alive) attachment.idle = setTimeout(() => detach(tabId), IDLE_MS);
  };
  return { attachment, release };
}

export function debuggerHolds(): number {
  return [...attachments.values()].reduce((sum, { users }) => sum + users, 0);
}

function attach(tabId: number): Attachment {
  const attachment = new Attachment(tabId);
  attachments.set(tabId, attachment);
  attachment.ready.catch(() => attachment.alive && forget(tabId));
  return attachment;
}

/** `need` completes "… needs the debugger". */
export async function withDebugger<T>(
  page: Page,
  need: string,
  use: (attachment: Attachment) => Promise<T>,
): Promise<T> {
  debuggerApi(need, page);
  if (!settings.debugger) {
    const hint = "Ask the user to run `nmhost config set debugger auto`.";
    throw page.failure("unsupported", `${need} needs the debugger, and the setting debugger is "never"`, hint);
  }
  const { attachment, release } = holdDebugger(page.tab.number);
  try {
    await attachment.ready;
    return await use(attachment);
  } catch (thrown) {
    if (thrown instanceof Failure) throw thrown;
    const hint = "Another extension's frame in the page, such as a password manager's, keeps the debugger out.";
    throw page.failure("unsupported", `${need} needs the debugger, which failed: ${messageOf(thrown)}`, hint);
  } finally {
    release();
  }
}

function forget(tabId: number, reason = ""): void {
  const attachment = attachments.get(tabId);
  if (!attachment) return;
  clearTimeout(attachment.idle);
  attachments.delete(tabId);
  attachment.alive = false;
  attachment.ended.emit(reason);
}

function detach(tabId: number): Promise<void> {
  forget(tabId);
  return debuggerApi()
    .detach({ tabId })
    .catch(() => {});
}

export function detachWhere(unwanted: (tabId: number) => boolean): void {
  for (const tabId of attachments.keys()) if (unwanted(tabId)) void detach(tabId);
}

export function followDebugger(): void {
  if (!hasDebugger()) return;
  debuggerApi().onEvent.addListener(({ tabId = -1, sessionId = "" }, method, params) =>
    attachments.get(tabId)?.receive(sessionId, { method, params } as ProtocolEvent),
  );
  debuggerApi().onDetach.addListener(({ tabId = -1 }, reason) => forget(tabId, reason));
}

/** An attachment outlives the background that made it. Detaching touches only our own. */
export async function detachLeftovers(): Promise<void> {
  const targets = hasDebugger() ? await debuggerApi().getTargets() : [];
  await Promise.all(targets.map(({ attached, tabId }) => attached && tabId !== undefined && detach(tabId)));
}
