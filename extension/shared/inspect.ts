import type { Numbered } from "./snapshot.ts";
import type { Inspection, Position, StyleRule, Vitals } from "./wire.gen.ts";

/** The content script hands the hook an element in this event. */
export const SUBJECT_EVENT = "inspect-subject";
/** The field of the hook under which the debugger finds a subject's objects. */
export const SUBJECT_FIELD = "subject";

/** The events that matter on the elements above a subject, since using it sets them off. */
export const INPUT_EVENTS = ["click", "mousedown", "pointerdown", "keydown", "input", "change", "submit"];

export const MAX_LISTENERS = 40;
export const MAX_COMPONENTS = 6;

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
  via: "react" | "vue" | "property";
  code: string;
}

export interface FoundComponent extends HeldFunction {
  framework: "react" | "vue";
  file: string;
}

export interface Examination {
  handlers: FoundHandler[];
  components: FoundComponent[];
  creation: string;
  /** The depths at which React listens for every event, on behalf of the elements below. */
  reactRoots: number[];
}

export interface InspectPageMethods {
  /** Looks at the element that `handOver` gave, and holds on to it until `release`. */
  examine: { params: null; result: Examination };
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
  measureVitals: { params: null; result: { vitals: Vitals; missing: string[] } };
  /** Answers when the user has picked an element of this frame, or the picking has ended without. */
  startPicking: { params: null; result: null };
  stopPicking: { params: null; result: null };
  /** When the user last picked an element here; 0 for never. */
  pickedAt: { params: null; result: number };
  pickedRef: { params: null; result: Numbered<number> };
}
