// Finds the JSX that one of React's hydration errors is about. The error's stack is all React's, but its message ends
// with a drawing of the tree down to the element, and in development each element knows where it was made.

import { append, indexOf, isArray, isObject, linesOf, slice } from "../natives.ts";
import { withPlainTraces } from "../stacks.ts";
import { attempt } from "../wrappers.ts";
import { creationOf, drawnName, framesOf, MAX_FIBERS, rootFibers } from "./fibers.ts";
import { field, textField } from "./fields.ts";

/** An element or a component, as React draws it. */
interface Drawn {
  name: string;
  parent?: Drawn;
  /** Its place among its parent's children. */
  index: number;
  children: number;
}

/** The frames that made the element which an error or a console call is about, each with its line break; or "". */
export function hydrationFrames(values: ArrayLike<unknown>): string {
  const frames = attempt(() => {
    const drawing = drawingIn(values);
    const target = drawing ? targetOf(drawing) : undefined;
    return target && withPlainTraces(() => framesOf(fiberAt(target)));
  });
  return frames ?? "";
}

function drawingIn(values: ArrayLike<unknown>): string {
  const first = values[0];
  const message = isObject(first) ? field(first, "message") : first;
  if (typeof message !== "string") return "";
  const link = indexOf(message, "react.dev/link/hydration-mismatch");
  if (link >= 0) return slice(message, link);
  // A console call has the drawing as its last argument.
  const last = values[values.length - 1];
  const isWarning = indexOf(message, "A tree hydrated but") === 0 || indexOf(message, "cause a hydration error") >= 0;
  return isWarning && typeof last === "string" ? last : "";
}

function draw(name: string, parent?: Drawn): Drawn {
  return { name, parent, index: parent ? parent.children++ : 0, children: 0 };
}

/** A line begins with + for what only the client has, with - for the server's, and with > for a misplaced tag. */
function targetOf(drawing: string): Drawn | undefined {
  const lines = linesOf(drawing);
  const open: { indent: number; drawn: Drawn }[] = [];
  let misplaced: Drawn | undefined;
  for (let i = 1, line = lines[0] ?? ""; i <= lines.length; line = lines[i++] ?? "") {
    const mark = line[0];
    let indent = 1;
    while (line[indent] === " ") indent++;
    if (line[indent] !== "<" && mark !== "+" && mark !== "-") continue;
    while ((open[open.length - 1]?.indent ?? 0) >= indent) open.length--;
    const parent = open[open.length - 1]?.drawn;
    if (line[indent] !== "<" || mark === "-") return parent;
    let end = indent + 1;
    while (end < line.length && line[end] !== " " && line[end] !== ">") end++;
    const drawn = draw(slice(line, indent + 1, end), parent);
    if (mark === "+") return drawn;
    if (mark === ">") misplaced = drawn;
    append(open, { indent, drawn });
  }
  return misplaced;
}

/** 0 unless the names agree as far up as the drawing goes. Places count too, but the drawing leaves some out. */
function likeness(target: Drawn, candidate: Drawn): number {
  let score = 1;
  let other: Drawn | undefined = candidate;
  for (let each: Drawn | undefined = target; each; each = each.parent, other = other.parent) {
    if (each.name !== other?.name) return 0;
    if (each.parent && each.index === other.index) score++;
  }
  return score;
}

/** Gives nothing where elements from different places fit equally well. */
function fiberAt(target: Drawn): unknown {
  let best = { score: 0, fiber: undefined as unknown };
  let visited = 0;
  const visit = (first: unknown, above: Drawn) => {
    for (let fiber = first; isObject(fiber) && visited++ < MAX_FIBERS; fiber = field(fiber, "sibling")) {
      let drawn = above;
      const serverSide = field(fiber, "_debugInfo");
      for (let i = 0; isArray(serverSide) && i < serverSide.length; i++) {
        const component = textField(serverSide[i], "name");
        if (component) drawn = draw(component, drawn);
      }
      const name = drawnName(fiber);
      if (name) drawn = draw(name, drawn);
      const score = name ? likeness(target, drawn) : 0;
      if (score > best.score) best = { score, fiber };
      else if (score > 0 && score === best.score && creationOf(fiber) !== creationOf(best.fiber))
        best.fiber = undefined;
      visit(field(fiber, "child"), drawn);
    }
  };
  const roots = rootFibers();
  for (let i = 0; i < roots.length; i++) visit(roots[i], draw(""));
  return best.fiber;
}
