import { Failure } from "../../shared/failure.ts";
import { type Match, type Numbered, shorten } from "../../shared/snapshot.ts";
import { labelOf } from "./label.ts";
import { dom } from "./members.ts";
import { refOf, withRefs } from "./refs.ts";
import { allRoots, closest, isOffLimits } from "./tree.ts";

/** Matches a selector against the document and, each by itself, every shadow root. */
export function matchSelector({ selector, labels }: { selector: string; labels: number }): Numbered<Match[]> {
  const found = allRoots().flatMap((root) => query(root, selector));
  const matches = found.filter((element) => !closest(element, isOffLimits));
  return withRefs(matches, () =>
    matches.map((element, index) => ({ ref: refOf(element), label: index < labels ? labelOf(element) : "" })),
  );
}

export function query(root: Document | DocumentFragment, selector: string): Element[] {
  try {
    return [...dom(root).querySelectorAll(selector)];
  } catch {
    const hint = "Use plain CSS, or find the text with snapshot's match and use the ref.";
    throw new Failure("invalid_input", `${JSON.stringify(shorten(selector, 200))} is not a CSS selector`, hint);
  }
}
