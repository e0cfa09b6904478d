// Reads React's fibers. It hangs them on each element under a key with a random ending.
import { append, indexOf, isObject, keys, slice, toLowerCase } from "../natives.ts";
import { stackOf, withPlainTraces } from "../stacks.ts";
import { type Findings, field, textField } from "./findings.ts";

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
  for (let hops = 0; isObject(fiber) && hops < MAX_HOPS; hops++) {
    // Only a development build knows who made an element. Others know what it ended up in.
    fiber = field(fiber, "_debugOwner") ?? field(fiber, "owner") ?? field(fiber, "return");
    // A server component has no fiber. A record of its name and its owner stands for it.
    if (textField(fiber, "env")) findings.addComponent("react", textField(fiber, "name"), undefined);
    const type = field(fiber, "type");
    // forwardRef keeps its function in `render`.
    const fn = typeof type === "function" ? type : field(type, "render");
    if (typeof fn !== "function") continue;
    findings.addComponent("react", textField(type, "displayName") || textField(fn, "name"), fn);
  }
}

function fieldStarting(node: object, prefix: string): unknown {
  const names = keys(node);
  for (let i = 0; i < names.length; i++) if (indexOf(names[i], prefix) === 0) return field(node, names[i] ?? "");
  return undefined;
}

function addHandlers(props: unknown, depth: number, findings: Findings): void {
  const names = isObject(props) ? keys(props) : [];
  for (let i = 0; i < names.length; i++) {
    const name = names[i] ?? "";
    if (indexOf(name, "on") === 0) findings.addHandler(toLowerCase(slice(name, 2)), depth, "react", field(props, name));
  }
}
