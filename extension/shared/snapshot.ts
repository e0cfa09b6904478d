import type { Rect } from "./rect.ts";
import type { Control } from "./wire.gen.ts";

/** The content script asks the hook, on the wire, to send an event of the type in `detail` to all that has a handler. */
export const FIND_HANDLERS_EVENT = "find-handlers";

/** The `detail` of such an event: whether the handler is for the pointer's buttons, or only for its coming. */
export type Reaction = "pressed" | "hovered";

/** Begins the line above a dev server's error. */
export const DEV_OVERLAY = "dev overlay";

/** `due` is for a page that gives reason to expect one. */
export type OverlayState = "shown" | "due" | "none";

/** The content script sends this to a field, and the hook cancels it if the field's type has been "password". */
export const WAS_PASSWORD_EVENT = "tabwire-was-password";

/** An answer that has refs in it, or a request for the numbers that it still needs. */
export type Numbered<T> = { value: T } | { ticket: number; needs: number };

/** What one frame shows. */
export interface Reading {
  /** Tells it from the frame's other readings. */
  version: string;
  title: string;
  scroll: string;
  lines: string[];
  controls: Control[];
  /** The iframe elements, each with the index of its line. */
  frames: { ref: number; line: number }[];
  /** The lines in dialogs, alerts and live regions, without their indent. */
  announced: string[];
  /** Whether a modal keeps controls out of it. */
  modal: boolean;
  /** What there is to say about a modal, if anything. */
  note: string;
}

export interface ReadParams {
  viewport: boolean;
  /** The elements to read. Without them, the whole document. */
  roots?: number[];
  /** The version of an earlier reading. If nothing has changed since, the answer has no reading. */
  known?: string;
  /** The refs that input was aimed at. With them, the answer also says where a user would look. */
  targets?: number[];
}

export interface ReadResult {
  reading?: Reading;
  attention?: Attention;
}

export interface Match {
  ref: number;
  label: string;
}

export interface Focused {
  ref: number;
  /** Whether it is an element that the input was aimed at, or lies within or around one. */
  isTarget: boolean;
}

export interface Attention {
  /** The refs of the elements that the input was aimed at, and of those close around or within them. */
  targets: number[];
  focus: Focused | null;
}

export interface SnapshotContentMethods {
  supplyRefs: { params: { ticket: number; first: number }; result: unknown };
  holdsRef: { params: { ref: number }; result: boolean };
  /** Only the first `labels` matches get a label. */
  matchSelector: { params: { selector: string; labels: number }; result: Numbered<Match[]> };
  readFrame: { params: ReadParams; result: Numbered<ReadResult> };
  devOverlayState: { params: null; result: OverlayState };
  /** From the top down to this one, each frame's index among its parent's, or -1 if it has none. */
  framePath: { params: null; result: number[] };
  expectKnock: { params: { token: string }; result: unknown };
  knock: { params: { token: string }; result: unknown };
  /** The element that holds a frame. */
  frameOwner: { params: { key: FrameKey }; result: Numbered<number | null> };
  isOffLimits: { params: { ref: number }; result: boolean };
  /** Takes a box from the viewport of the frame in that element to this frame's. */
  outOfFrame: { params: { ref: number; box: Rect }; result: Rect };
  drawLabels: { params: { refs: number[]; fullPage: boolean }; result: unknown };
  eraseLabels: { params: null; result: unknown };
}

/** A ref in a line. The star marks a new control in a diff. */
export const REF_MARK = /(^|[ *])\[(\d+)\]/g;

/** Keeps what a page says from passing for a ref. */
export function escapeRefs(text: string): string {
  return text.includes("[") ? text.replace(REF_MARK, "$1\\[$2]") : text;
}

export function refsIn(line: string): number[] {
  return line.includes("[") ? [...line.matchAll(REF_MARK)].map((mark) => Number(mark[2])) : [];
}

export function quote(text: string): string {
  return escapeRefs(JSON.stringify(text));
}

export function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Like `shorten`, but between words: half a credential would no longer be known for one, and go unmasked. */
export function shortenWords(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const cut = shorten(text, limit);
  const lastWord = cut.length - cut.search(/\S*$/);
  // So much of one word still shows what it is.
  return lastWord > 100 ? cut : `${cut.slice(0, -lastWord)}…`;
}

/** A frame as its parent can tell it: by its index, by the token that it knocks with, or in Firefox by its id. */
export type FrameKey = number | string | { frameId: number };
