// What alters a tab: a setting of `emulate`, a mock or a probe. A new kind implements `Kind` and `Alteration` and calls
// `alter`; how it shows and how it ends are then seen to.
import type { CommandName, Session } from "../core/debugger.ts";
import type { Tab } from "../core/tabs.ts";

export type Command = [method: CommandName, params?: Record<string, unknown>];

/** A state of the debugger. A session has one for each method, and that of the later kind wins. */
export interface Setup {
  set: Command;
  undo: Command;
}

/** A request of an allowed frame, which waits until it is sent one of Fetch's commands. */
export interface PausedRequest {
  url: string;
  method: string;
  /** By lower-case name. */
  headers: Record<string, string>;
  resourceType: string;
  /** Reports whether the browser took it. */
  send(...command: Command): Promise<boolean>;
}

/** Looks after a session, for a kind that needs more than fixed commands. */
export interface Follower {
  /** Brings the session in line with the alterations. What a new frame needs is sent before it returns. */
  sync(): Promise<void>;
  stop(): Promise<void>;
}

export interface Kind {
  /** What the kind's alterations need of the page, or of one of its allowed frames or workers. */
  setups(tab: Tab, session: Session): Setup[];
  /** Reports whether it takes over the request. */
  intercept?(tab: Tab, request: PausedRequest): boolean;
  /** Starts on the page, or on one of its allowed frames. `isOpen` judges the frames that share its process. */
  follow?(tab: Tab, session: Session, isOpen: (frameId: string) => boolean): Follower;
}

export interface Alteration {
  readonly kind: Kind;
  /** Such as "locale" or "mock 2". It replaces one of the same name. It is stored, so it holds nothing of the input. */
  readonly name: string;
  /** What replies and the user are shown. */
  readonly text: string;
  /** The connection that it ends with; empty for none. */
  readonly owner: string;
  /** Runs as it ends, while the debugger still takes commands. */
  end?(): void;
}

/** Oldest first. A tab without any has no entry. */
export const alterations = new Map<Tab, Alteration[]>();

export function inForce<T extends Alteration>(tab: Tab, type: abstract new (...args: never[]) => T): T[] {
  return (alterations.get(tab) ?? []).filter((each): each is T => each instanceof type);
}

/** Several of the domain's commands work only while it is enabled. It need keep no bodies. */
export const NETWORK: Setup = {
  set: ["Network.enable", { maxTotalBufferSize: 1, maxResourceBufferSize: 1, maxPostDataSize: 1 }],
  undo: ["Network.disable"],
};
