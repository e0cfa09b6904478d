import type { Point } from "./act.ts";
import type { Rect } from "./rect.ts";
import type { Numbered } from "./snapshot.ts";
import type { Inspection, Position, StyleRule, Vitals } from "./wire.gen.ts";

/** The content script hands the hook an element in this event. */
export const SUBJECT_EVENT = "inspect-subject";
/** The hook hands the content script an error's locals, and has them back without secrets before it goes on. */
export const LOCALS_EVENT = "locals";
export const SAFE_LOCALS_EVENT = "safe-locals";
/** The field of the hook under which the debugger finds a subject's objects. */
export const SUBJECT_FIELD = "subject";

/** The events that matter on the elements above a subject, since using it sets them off. */
export const INPUT_EVENTS = ["click", "mousedown", "pointerdown", "keydown", "input", "change", "submit"];

export const MAX_LISTENERS = 40;
/** Enough to get past those of a library to the developer's own. */
export const MAX_COMPONENTS = 20;
/** Of a component's props, and of its state. */
export const MAX_VALUES = 30;
export const MAX_VALUE_CHARS = 600;

/** A rule that matches an element, or with `depth` above 0 the ancestor that far up. */
export interface MatchedRule {
  selector: string;
  source?: Position;
  depth: number;
  /** Tells its cascade layer from the others. */
  layer?: string;
  /** Its declarations. */
  cssText: string;
}

/** A function of the page. The hook keeps the function itself at `index`, for the debugger to place. */
interface HeldFunction {
  index: number;
  name: string;
}

export interface FoundHandler extends HeldFunction {
  type: string;
  /** How far above the subject it is. */
  depth: number;
  /** "property" is such as `onclick`. */
  via: "react" | "vue" | "svelte" | "property";
  code: string;
}

export interface FoundValue {
  name: string;
  text: string;
}

export interface FoundComponent extends HeldFunction {
  framework: "react" | "vue" | "svelte";
  file: string;
  /** In the file, or 0. */
  line: number;
  column: number;
  props: FoundValue[];
  state: FoundValue[];
  context: FoundValue[];
}

export interface Examination {
  handlers: FoundHandler[];
  components: FoundComponent[];
  creation: string;
  /** The depths at which React listens for every event, on behalf of the elements below. */
  reactRoots: number[];
  /** Whether the components are those of a production build. */
  production: boolean;
}

/** What the user does with the pointer while picking. */
export type Gesture = { kind: "point" | "pick"; point: Point } | { kind: "scroll"; point: Point; by: Point };

export interface Outline {
  label: string;
  box: Rect;
}

export interface InspectPageMethods {
  /** Looks at the element that `handOver` gave, and holds on to it until `release`. */
  examine: { params: { secrets: string[] }; result: Examination };
  release: { params: null; result: null };
}

export interface InspectContentMethods {
  describeElement: {
    params: { ref: number };
    result: Pick<Inspection, "label" | "tag" | "box" | "visible" | "findings">;
  };
  /** Gives the hook an element and all above it, up to the window. Answers with their labels. */
  handOver: { params: { ref: number }; result: string[] };
  /** Runs the cascade over `matched`, strongest first, or without it over the style sheets that scripts may read. */
  explainStyles: {
    params: { ref: number; matched: MatchedRule[] | null };
    result: { styles: Record<string, string>; rules: StyleRule[]; missing: string[] };
  };
  /** What the frame's secret fields hold, which the page may keep under any name. */
  secretValues: { params: null; result: string[] };
  measureVitals: { params: null; result: { vitals: Vitals; missing: string[] } };
  /** Puts up the picker in a top frame. */
  startPicking: { params: null; result: null };
  cancelPicking: { params: null; result: null };
  /** Answers with what the user does next, or null once the picking has ended. */
  nextGesture: { params: null; result: Gesture | null };
  showOutline: { params: { target: Outline | null; picked: boolean }; result: null };
  /** Gives the element at a point. If that is among `holders`, gives the same point within its frame instead. */
  lookUnder: {
    params: { point: Point; holders: number[]; pick: boolean };
    result: Outline | { holder: number; point: Point } | null;
  };
  scrollUnder: { params: { point: Point; by: Point }; result: boolean };
  /** When the user last picked an element here; 0 for never. */
  pickedAt: { params: null; result: number };
  pickedRef: { params: null; result: Numbered<number> };
}
