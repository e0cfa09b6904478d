import type { Direction, MouseButton, Upload } from "./wire.gen.ts";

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
}

export interface Aim {
  point: Point;
  scrolled: boolean;
  /** The control within the element that lies at the point, where the element has no spot of its own. */
  rival?: string;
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
  /** Where the focus is: on nothing, on the element of a frame, in a text field or on another element. */
  on: "nothing" | "frame" | "field" | "element";
  /** Whether it is on or in the element that was asked about. */
  within: boolean;
  /** Counts the real keys that this document has seen. */
  keys: number;
}

export interface Field {
  label: string;
  /** A `picker`, such as a date or a range, takes no typed text. A `passage` is a part of an editor. */
  kind: "text" | "editor" | "passage" | "picker";
  value: string;
  secret: boolean;
}

export interface Answer {
  accept: boolean;
  text?: string;
}

/** Input that a busy page gets to after `deadline` is dropped, since the caller has been told it failed. */
type Input<Params, Result = null> = { params: Params & { deadline: number }; result: Result };

export interface ActContentMethods {
  /** Each further `attempt` scrolls the element to another place, out from under what is fixed. */
  actAim: { params: { ref: number; needs: Needs; attempt: number; arm?: Arming }; result: Aim | Obstacle };
  /** Carries a point from inside a frame to the document around it. */
  actThrough: { params: { ref: number; point: Point }; result: Aim | Obstacle };
  /** Says why the pointer may not go to a point. */
  actProbe: { params: { point: Point }; result: Obstacle | null };
  /** Watches the next press, and gives the place of the last real move. */
  actArm: { params: { ref: number }; result: Point | null };
  actVerdict: { params: { disarm: boolean }; result: Verdict };
  actMove: Input<{ point: Point }>;
  actDown: Input<{ point: Point; click: Click }>;
  actUp: Input<{ point: Point; click: Click }>;
  actCancelDrag: Input<object>;
  actFocus: Input<{ ref: number; caret: "keep" | "end" | "all" }>;
  actFocused: { params: { ref?: number }; result: Focus };
  actKey: Input<{ key: Key; down: boolean }>;
  /** Without a ref, the field that has the focus. With `text`, it refuses a field that cannot hold that. */
  actField: { params: { ref?: number; text?: string }; result: Field | Obstacle };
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
  actUpload: Input<{ ref: number; files: Upload[] }, Obstacle | null>;
  actShows: { params: { text?: string; refs?: number[] }; result: boolean };
  /** Lets the tasks that are queued run. `leaving` says that a navigation was asked for since the last call. */
  actYield: { params: null; result: { leaving: boolean; hidden: boolean } };
  /** Answers after the next painted frame, which a hidden tab never has. */
  actPaint: { params: null; result: null };
}

export interface ActPageMethods {
  /** Notes for `ms` what input sets off. The next dialogs get `answers`, and don't open. */
  actWatch: { params: { ms: number; answers: Answer[] }; result: null };
  actUnwatch: { params: null; result: null };
  /** Says whether the input left timers running or asked for a frame, and when the page last used fetch or an XHR. */
  actPending: { params: null; result: { timers: boolean; frames: boolean; lastCall: number } };
  /** Answers once those timers have run. */
  actTimers: { params: null; result: null };
}

/** A dialog took one of the answers that `actWatch` left. */
export type ActMessage = { type: "answered"; kind: string; message: string };

export function isObstacle(value: unknown): value is Obstacle {
  return typeof value === "object" && value !== null && "obstacle" in value;
}
