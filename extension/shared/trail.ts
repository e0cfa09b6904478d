// What the content script and the background say to each other about a tab's trail.
import type { Ancestor, Deed, Emulation, Step } from "./wire.gen.ts";

/** The hook tells the content script of a dialog, since only the latter can keep a secret answer in the page. */
export const DIALOG_EVENT = "dialog";

/** The hook tells the content script that the page has asked for a file, or got one. */
export const CHOICE_EVENT = "choice";

/** Without `accept`, the dialog is about to open. */
export interface DialogNews {
  message: string;
  accept?: boolean;
  text?: string;
}

/** Names an element in a way that outlasts its document. */
export type Place = Pick<Step, "role" | "name" | "selector" | "within" | "nth">;

export interface Travel {
  /** A `departure` is for another document, and a `move` was within this one. */
  kind: "departure" | "move";
  time: number;
  how: "push" | "replace" | "reload" | "traverse";
  url: string;
  /** The page was still handling a step's input. */
  atOnce: boolean;
}

/** `entered` comes ahead of a frame's first step, which may remove the frame. */
export type News = Deed | Travel | { kind: "entered" };

export interface TrailMessage {
  trail: News[];
}

export function isTrailMessage(message: unknown): message is TrailMessage {
  return Array.isArray((message as Partial<TrailMessage> | null)?.trail);
}

export type TrailContentMethods = {
  /** Sends what is held back, such as a text that is still being typed. The top frame gives its screen. */
  trailFlush: { params: null; result: Emulation };
  trailSwitch: { params: { on: boolean }; result: null };
  /** An agent's hover is a step whether or not a later one needs it. */
  trailHover: { params: { ref: number; x?: number; y?: number }; result: null };
  /** Names the element of a frame. */
  trailFrame: { params: { ref: number }; result: Ancestor };
  /** Whether this document has something that a place meant for another would match too. */
  trailMatches: { params: Place; result: boolean };
};
