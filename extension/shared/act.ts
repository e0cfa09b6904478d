import type { Fit } from "./naming.ts";
import type { Numbered } from "./snapshot.ts";
import type { Ancestor, Direction, MouseButton, Upload } from "./wire.gen.ts";

/** The content script hands the hook, on the wire, the files for the next file chooser. Without any it takes them back. */
export const OFFER_FILES_EVENT = "offer-files";
/** Shows the hook the files that are about to be dropped. Without any, the hook cancels it if the page has read them. */
export const WATCH_DROP_EVENT = "watch-drop";

/** In CSS pixels, within a frame's viewport. */
export interface Point {
  x: number;
  y: number;
}

export interface Modifiers {
  altKey: boolean;
  ctrlKey: boolean;
  metaKey: boolean;
  shiftKey: boolean;
}

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  /** What it types, if anything. */
  text: string;
  modifiers: Modifiers;
}

export interface Click {
  button: MouseButton;
  /** 2 for the second click of a double click. */
  detail: number;
  modifiers: Modifiers;
}

/** What a step asks of its element, besides being visible. */
export interface Needs {
  enabled: boolean;
  onTop: boolean;
  /** The one point that will do, from the element's top left corner. A coordinate that is left out is the middle. */
  at?: Partial<Point> & { inViewport?: boolean };
  /** The element is where this one is to be dropped, which may lie over it. */
  dropOf?: number;
}

export interface Aim {
  point: Point;
  /** The same, from the element's top left corner. */
  offset?: Point;
  scrolled: boolean;
  /** The control within the element that lies at the point, where the element has no spot of its own. */
  innerControl?: string;
  /** Nothing in the page is on the move, so the element needs no watching to count as still. */
  calm?: boolean;
}

/** When a look that finds the element ready also does what `actArm` does, which saves a round trip. */
export type Arming = "always" | "ifCalm";

/** Why an element cannot take input now. `frame` says that a frame is what the pointer would hit. */
export interface Obstacle {
  obstacle: string;
  frame?: boolean;
}

/** What became of a press. */
export interface Verdict {
  pressed: boolean;
  /** Why the element could not take it. The page saw nothing of such a press. */
  missed: string;
  /** The press reached the element, and something else was under the pointer at the release. */
  slipped: boolean;
  /** The page began an HTML drag. */
  dragging: boolean;
  dropped: boolean;
}

export interface Focus {
  /** Where the focus is: on nothing, on the element of a frame, in a text field, in a code editor or on another element. */
  on: "nothing" | "frame" | "field" | "code" | "element";
  /** Whether it is on or in the element that was asked about. */
  within: boolean;
  /** Counts the real keys that this document has seen. */
  keys: number;
}

export interface Field {
  label: string;
  /** A `picker`, such as a date or a range, takes no typed text. A `passage` is a part of an editor. */
  kind: "text" | "code" | "editor" | "passage" | "picker";
  value: string;
  secret: boolean;
  multiline: boolean;
}

/** A field that keys went to, with its value before the first. */
export interface Typed extends Field {
  before: string;
}

export interface AskedDownload {
  filename: string;
  url: string;
  time: number;
}

/** What became of the files that were offered for a chooser. */
export type Choice = "unasked" | "given" | "handles" | "tooMany" | "folder";

export interface Answer {
  accept: boolean;
  text?: string;
}

/** Input that a busy page gets to after `deadline` is dropped, since the caller has been told it failed. */
type Input<Params, Result = null> = { params: Params & { deadline: number }; result: Result };

export interface ActContentMethods {
  /** Gives the best matches among all that is shown. Only the first `labels` get a label. */
  /** Finds what fits an ancestor below the roots, or else in the whole document. */
  actWithin: { params: { roots?: number[]; ancestor: Ancestor }; result: Numbered<number[]> };
  actNamed: {
    params: { role?: string; name?: string; roots?: number[] };
    result: Numbered<{ ref: number; role: string; fit: Fit }[]>;
  };
  actElementAt: { params: { point: Point }; result: Numbered<number | null> };
  /** Each further `attempt` scrolls the element to another place, out from under what is fixed. */
  actAim: { params: { ref: number; needs: Needs; attempt: number; arm?: Arming }; result: Aim | Obstacle };
  /** Carries a point from inside a frame to the document around it. */
  actThrough: { params: { ref: number; point: Point }; result: Aim | Obstacle };
  /** Says why the pointer may not go to a point. */
  actProbe: { params: { point: Point }; result: Obstacle | null };
  /** Watches the next press, and gives the place of the last real move. */
  actArm: { params: { ref: number }; result: Point | null };
  actVerdict: { params: { disarm: boolean }; result: Verdict };
  /** Waits for the click of the tap that has just ended. */
  actTapped: { params: null; result: null };
  /** Where the screen begins in the viewport, and by how much it magnifies that. */
  actScreen: { params: null; result: Point & { scale: number } };
  actMove: Input<{ point: Point }>;
  actDown: Input<{ point: Point; click: Click }>;
  actUp: Input<{ point: Point; click: Click }>;
  actCancelDrag: Input<object>;
  /** True says that the caret is not where it was asked for, since only a key moves that of a code editor. */
  actFocus: Input<{ ref: number; caret: "keep" | "end" | "all" }, boolean>;
  /** Within the editor that has the focus. */
  actCaretToEnd: Input<object>;
  actBeforeKey: { params: { first: boolean }; result: unknown };
  actTyped: { params: null; result: Typed[] };
  actBox: { params: null; result: "full" | "begun" | "other" | "none" };
  /** A code editor, with what is selected for its value. */
  actCopy: { params: { ref: number }; result: Field };
  /** Says whether the code editor took it. */
  actPaste: Input<{ ref: number; text: string }, boolean>;
  actFocused: { params: { ref?: number }; result: Focus };
  actKey: Input<{ key: Key; down: boolean }>;
  /** With `text`, it refuses a field that cannot hold that. */
  actField: { params: { ref: number; text?: string }; result: Field | Obstacle };
  /** Replaces what is selected in an editor, or the value of any other field. */
  actFill: Input<{ ref: number; text: string }>;
  /** Null for an element that is no `<select>`. */
  actSelect: Input<{ ref: number; options: string[] }, { wanted: string[] } | Obstacle | null>;
  actSelected: { params: { ref: number }; result: string[] };
  /** Finds an option of a custom dropdown among `candidates`. `open` says that it shows some. */
  actOption: {
    params: { ref: number; candidates: number[]; option: string };
    result: { ref: number; selected: boolean } | (Obstacle & { open: boolean });
  };
  actChecked: { params: { ref: number }; result: { label: string; checked: boolean | "mixed"; radio: boolean } };
  /** Gives a remark, if there is one to make. */
  actScroll: Input<{ ref?: number; direction?: Direction; pages?: number; pixels?: number }, string | Obstacle>;
  /** False for a button, which may open a file input, unless `orDrop`. */
  actUpload: Input<{ ref: number; files: Upload[]; orDrop: boolean }, Obstacle | boolean>;
  actOfferFiles: Input<{ files: Upload[] | null }>;
  actShows: { params: { text?: string; refs?: number[] }; result: boolean };
  /** Lets the tasks that are queued run. */
  actYield: { params: null; result: { hidden: boolean } };
  /** The same, and gives what the page has asked for since the last call. */
  actAsked: { params: null; result: { hidden: boolean; leaving: boolean; downloads: AskedDownload[] } };
  /** Answers after the next painted frame, which a hidden tab never has. */
  actPaint: { params: null; result: null };
  /** Whether the browser may still be holding back the document's first paint, and why. */
  actUnpainted: { params: null; result: "hidden" | "new" | "" };
  /** Answers once it no longer does. */
  actFirstPaint: { params: null; result: null };
}

export interface ActPageMethods {
  /** Notes for `ms` what input sets off. The next dialogs get `answers`, and don't open. */
  actWatch: { params: { ms: number; answers: Answer[] }; result: null };
  /** Resolves once the page has read the responses that it got, and a rejection has been reported. */
  actReadings: { params: null; result: null };
  actUnwatch: { params: null; result: null };
  /** Says whether the input left timers running, `brief` ones among them, or asked for a frame, and when the page last used fetch or an XHR. */
  actPending: { params: null; result: { timers: boolean; brief: boolean; frames: boolean; lastCall: number } };
  /** Answers once those timers have run. */
  actTimers: { params: { briefOnly: boolean }; result: null };
  actChoice: { params: null; result: Choice };
}

/** A dialog took one of the answers that `actWatch` left. */
export type ActMessage = { type: "answered"; kind: string; message: string };

export function isObstacle(value: unknown): value is Obstacle {
  return typeof value === "object" && value !== null && "obstacle" in value;
}
