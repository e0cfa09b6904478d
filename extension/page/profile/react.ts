// Counts React's renders. Each commit assigns its root's `current`, in every build, so DevTools' hook is left alone.
import { creationOf } from "../frameworks/fibers.ts";
import { field, fieldsOf } from "../frameworks/fields.ts";
import { componentName, contextName, contextsOf, functionOf, stateOf } from "../frameworks/react-state.ts";
import { append, includes, indexOf, is } from "../natives.ts";
import { withPlainTraces } from "../stacks.ts";
import { changedNames, reasonOf, type Tally } from "./tally.ts";

/** The flag of a fiber whose function ran. */
const PERFORMED_WORK = 1;

/** Fibers are React's own plain objects, and a commit has many, so these fields are read directly. */
interface Fiber {
  flags: number;
  child: Fiber | null;
  sibling: Fiber | null;
  alternate: Fiber | null;
}

export function watchReactRoot(tally: Tally, root: unknown, fresh: boolean): void {
  const current = field(root, "current") as Fiber | undefined;
  if (!current) return;
  tally.found = true;
  append(tally.reactRoots, root);
  if (fresh && current.child) {
    tally.late = true;
    countRenders(tally, current, true);
  }
  tally.watch(root, "current", (next) => countRenders(tally, next as Fiber, false));
}

export function hasPendingWork(roots: unknown[]): boolean {
  // Next's server has sent a page that is yet to be hydrated.
  if (roots.length === 0) return field(globalThis, "__next_f") !== undefined;
  for (let i = 0; i < roots.length; i++) if (field(roots[i], "pendingLanes")) return true;
  return false;
}

function countRenders(tally: Tally, root: Fiber, allNew: boolean): void {
  const pending = [root];
  for (let fiber = pending[0]; fiber; fiber = pending[pending.length - 1]) {
    pending.length--;
    const before = allNew ? null : fiber.alternate;
    const fn = !before || fiber.flags & PERFORMED_WORK ? functionOf(fiber) : undefined;
    if (fn) tally.add(fn, before ? whyRendered(before, fiber) : "mounted", () => describe(fiber, fn));
    // Where React skipped a subtree, both trees share it, and its flags are those of an earlier render.
    if (fiber.child === before?.child) continue;
    for (let child = fiber.child; child; child = child.sibling) append(pending, child);
  }
}

function whyRendered(before: Fiber, after: Fiber): string {
  const propsBefore = field(before, "memoizedProps");
  const propsAfter = field(after, "memoizedProps");
  const props = changedNames(fieldsOf(propsBefore), fieldsOf(propsAfter));
  const reason = reasonOf(props, changedNames(stateOf(before), stateOf(after)), changedContexts(before, after));
  return reason || (propsBefore === propsAfter ? "forced" : "parent rendered");
}

function changedContexts(before: Fiber, after: Fiber): string[] {
  const names: string[] = [];
  const was = contextsOf(before);
  const now = contextsOf(after);
  for (let i = 0, each = now[0]; each; each = now[++i]) {
    if (each.context !== was[i]?.context || is(each.value, was[i]?.value)) continue;
    const name = contextName(after, each.context);
    if (!includes(names, name)) append(names, name);
  }
  return names;
}

function describe(fiber: Fiber, fn: unknown) {
  const owner = field(fiber.child, "_debugOwner");
  const ownsChild = owner && (owner === fiber || owner === fiber.alternate);
  // A class's time is that of its `render`. In a minified build, though, only the line of the class has its name.
  const render = "_debugOwner" in fiber ? field(field(fn, "prototype"), "render") : undefined;
  return {
    fn: render ?? fn,
    name: componentName(fiber),
    file: "",
    inside: ownsChild ? placeOf(fiber.child) : "",
    usedAt: placeOf(fiber),
  };
}

/** Past a number of elements, React gives them all one stack of its own. */
function placeOf(fiber: unknown): string {
  const line = withPlainTraces(() => creationOf(fiber));
  return indexOf(line, "UnknownOwner") < 0 ? line : "";
}
