// Reads React's fibers. It hangs them on each element under a key with a random ending.

import { creationOf } from "../frameworks/fibers.ts";
import { field, fieldStarting, fieldsOf, type Named, textField } from "../frameworks/fields.ts";
import {
  componentName,
  contextName,
  contextsOf,
  currentOf,
  functionOf,
  providerOf,
  stateOf,
} from "../frameworks/react-state.ts";
import { append, includes, indexOf, isObject, keys, slice, toLowerCase } from "../natives.ts";
import { stackOf, withPlainTraces } from "../stacks.ts";
import type { Findings } from "./findings.ts";

const MAX_HOPS = 1000;

export function findReact(path: object[], findings: Findings): void {
  let fiber: unknown;
  for (let depth = 0; depth < path.length - 1; depth++) {
    const node = path[depth] ?? {};
    fiber ??= fieldStarting(node, "__reactFiber$");
    addHandlers(fieldStarting(node, "__reactProps$"), depth, findings);
    if (fieldStarting(node, "_reactListening")) append(findings.examination.reactRoots, depth);
  }
  findings.examination.creation = withPlainTraces(() => stackOf([field(fiber, "_debugStack")]));
  findings.examination.production ||= isObject(fiber) && !("_debugOwner" in fiber);
  addWrappers(fiber, addOwners(fiber, findings), findings);
}

/** Adds the component whose JSX made an element, the one that made that, and so on. Returns their fibers. */
function addOwners(element: unknown, findings: Findings): unknown[] {
  const owners: unknown[] = [];
  for (let hops = 0, fiber = element; isObject(fiber) && hops < MAX_HOPS && !findings.hasAllComponents; hops++) {
    // Only a development build knows who made an element. Others know what it ended up in.
    fiber = field(fiber, "_debugOwner") ?? field(fiber, "owner") ?? field(fiber, "return");
    // A server component has no fiber. A record of its name and its owner stands for it.
    if (textField(fiber, "env")) findings.addComponent({ framework: "react", name: textField(fiber, "name") });
    if (functionOf(fiber)) addComponent(currentOf(fiber), findings);
    append(owners, fiber);
  }
  return owners;
}

/** Adds those that only got the element as a child, such as providers, if the app put them there and they have state. */
function addWrappers(element: unknown, owners: unknown[], findings: Findings): void {
  for (let hops = 0, fiber = element; isObject(fiber) && hops < MAX_HOPS && !findings.hasAllComponents; hops++) {
    fiber = field(fiber, "return");
    if (!functionOf(fiber) || stateOf(fiber).length === 0) continue;
    if (includes(owners, fiber) || includes(owners, field(fiber, "alternate") ?? fiber)) continue;
    if (!isPlacedByLibrary(fiber)) addComponent(currentOf(fiber), findings);
  }
}

/** Judges by the address of the code with the JSX, which only a development build of React 19 records. */
function isPlacedByLibrary(fiber: unknown): boolean {
  const place = withPlainTraces(() => creationOf(fiber));
  return indexOf(place, "node_modules") >= 0 || indexOf(place, "next_dist") >= 0;
}

function addComponent(fiber: unknown, findings: Findings): void {
  const context: Named[] = [];
  const names: string[] = [];
  const read = contextsOf(fiber);
  for (let i = 0, each = read[0]; each; each = read[++i]) {
    if (isPlacedByLibrary(providerOf(fiber, each.context))) continue;
    const name = contextName(fiber, each.context);
    append(context, { name: includes(names, name) ? `${name}#${i + 1}` : name, value: each.value });
    append(names, name);
  }
  findings.addComponent({
    framework: "react",
    name: componentName(fiber),
    fn: functionOf(fiber),
    props: fieldsOf(field(fiber, "memoizedProps")),
    state: stateOf(fiber),
    context,
  });
}

function addHandlers(props: unknown, depth: number, findings: Findings): void {
  const names = isObject(props) ? keys(props) : [];
  for (let i = 0; i < names.length; i++) {
    const name = names[i] ?? "";
    if (indexOf(name, "on") === 0) findings.addHandler(toLowerCase(slice(name, 2)), depth, "react", field(props, name));
  }
}
