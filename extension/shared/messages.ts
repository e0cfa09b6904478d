// What the background, the content script and the page's hook say to each other.
// The hook's messages travel as JSON text and the content script's as objects. The page can forge only the former.

import type { ActContentMethods, ActMessage, ActPageMethods } from "./act.ts";
import type { ConditionsContentMethods } from "./conditions.ts";
import type { InspectContentMethods, InspectPageMethods } from "./inspect.ts";
import type { ConnectionMessage, NetworkMessage, NetworkPageMethods } from "./network.ts";
import type { PresenceContentMethods } from "./presence.ts";
import type { ProfilePageMethods } from "./profile.ts";
import type { ScreenshotContentMethods } from "./screenshot.ts";
import type { SnapshotContentMethods } from "./snapshot.ts";
import type { SourcesContentMethods, SourcesPageMethods } from "./sources.ts";
import type { StorageContentMethods } from "./storage.ts";
import type { TrailContentMethods } from "./trail.ts";
import type { BlindSpot, ErrorObject, EvalResult, RawEntry } from "./wire.gen.ts";

/** The content script hands the hook a detached node in this event. All later events go through that node. */
export const OFFER_EVENT = "tabwire:offer";
/** The hook asks for an offer, in case the content script ran first. */
export const READY_EVENT = "tabwire:ready";
export const TO_PAGE_EVENT = "to-page";
export const FROM_PAGE_EVENT = "from-page";
/** The same, from a document that is being unloaded. */
export const LAST_WORDS_EVENT = "last-words";

/** The property of `window` through which the debugger reaches the hook. */
export const HOOK_PROPERTY = "__tabwire__";

/** How long a probe is lifted whose line runs too often. */
export const PROBE_REST_SECONDS = 2;

export const MAX_BATCH = 500;
/** More than an entry shows, so that the host sees the whole of a word that its own cut will split. */
export const MAX_TEXT = 4000;
export const MAX_STACK = 8000;

/** What the content script says about its frame, as the name of its port. */
export interface Greeting {
  url: string;
  /** The origins of the frames above, nearest first. */
  ancestors: string[];
}

export type Evaluation = Pick<EvalResult, "outcome" | "text" | "type" | "stack" | "truncated">;

/** What the content script does itself. Unlike the hook's answers, its answers can be trusted. */
export type ContentMethods = SourcesContentMethods &
  ConditionsContentMethods &
  InspectContentMethods &
  ScreenshotContentMethods &
  SnapshotContentMethods &
  StorageContentMethods &
  PresenceContentMethods &
  TrailContentMethods &
  ActContentMethods;

export type ContentAnswer = { id: number; result?: unknown; error?: ErrorObject };

export interface PageMethods
  extends NetworkPageMethods,
    InspectPageMethods,
    SourcesPageMethods,
    ActPageMethods,
    ProfilePageMethods {
  flush: { params: null; result: { blindSpots: BlindSpot[] } };
  /**
   * Runs `bodies`, or without them what the debugger staged. Null says that the page forbids compiling,
   * and "late" that it was busy until after `startBy`.
   */
  eval: {
    params: { key: string; bodies: string[] | null; startBy: number; deadline: number; maxBytes: number };
    result: Evaluation | "late" | null;
  };
  /** Ends the wait for an eval. */
  abandon: { params: { key: string }; result: null };
  /** Leaves a mark by which the debugger can tell this frame's context from all others. */
  mark: { params: { mark: string }; result: null };
}

export type Methods = Record<string, { params: unknown; result: unknown }>;

export type Handlers<T extends { [M in keyof T]: Methods[string] }> = {
  [M in keyof T]: (params: T[M]["params"]) => T[M]["result"] | Promise<T[M]["result"]>;
};

export type ToFrame =
  | { type: "call"; id: number; method: keyof PageMethods; params: unknown }
  | { type: "ask"; id: number; method: keyof ContentMethods; params: unknown }
  /** The frame is no longer allowed. */
  | { type: "dismiss" };

export type FromPage =
  | NetworkMessage
  | ConnectionMessage
  | ActMessage
  | { type: "answer"; id: number; result?: unknown; error?: string }
  /** `late` says that the page ran before the hook did. The counts are those of earlier ports. */
  | { type: "attached"; since: number; late: boolean; sent: number; dropped: number }
  /** `first` counts the frame's entries before these, so repeats and losses show. `dropped` is a running total. */
  | { type: "entries"; first: number; entries: RawEntry[]; dropped: number }
  /** How often a probe was hit since the last such message. */
  | { type: "probed"; id: number; hits: number; skipped: number }
  | { type: "started"; key: string }
  | { type: "dialog"; open: boolean; kind: string; message: string };

const EVAL_URL = "tabwire-eval";

/** The source of the function that runs a body. The body starts on line 1, so its line numbers hold. */
export function evalSource(body: string): string {
  return `(async function(__tw) {${body}\n})\n//# sourceURL=${EVAL_URL}`;
}
