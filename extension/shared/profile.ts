/** The field of the hook under which the debugger finds the functions of the components that rendered. */
export const RENDERED_FIELD = "rendered";

export const MAX_RENDERED = 300;
export const MAX_REASONS = 12;

/** One kind of component, over all its instances. */
export interface Rendered {
  name: string;
  count: number;
  /** Each reason, such as "props: count", with how many renders it was behind. */
  reasons: { text: string; count: number }[];
  /** The file that Vue names. */
  file: string;
  /** Lines of a stack, which a development build of React has: of JSX inside the component, and of JSX that uses it. */
  inside: string;
  usedAt: string;
}

interface Renders {
  rendered: Rendered[];
  /** Whether there was a React or Vue application at all. */
  found: boolean;
  /** Whether a new document had rendered before the recording began. */
  late: boolean;
}

export interface ProfilePageMethods {
  /** Records until `stopRenders`, or at the latest `until`. In a `fresh` document, all that is there counts as mounted. */
  startRenders: { params: { fresh: boolean; until: number }; result: null };
  /** `pending` says that React has work that it has not committed yet. */
  countRenders: { params: null; result: { count: number; pending: boolean } };
  /** Holds on to the components' functions, in the order of the answer, until `releaseRenders`. */
  stopRenders: { params: null; result: Renders | null };
  releaseRenders: { params: null; result: null };
}
