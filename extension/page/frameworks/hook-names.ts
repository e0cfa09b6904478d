// React does not know what a component calls its state. The component's code does: `const [count, setCount] = …`.
import { append, indexOf, linesOf, slice, sourceOf } from "../natives.ts";
import { isName } from "../plain.ts";
import { WeakTable } from "../weak.ts";

const STATEFUL = " useState useReducer useActionState useOptimistic ";
const STATELESS =
  " useEffect useLayoutEffect useInsertionEffect useEffectEvent useMemo useCallback useRef useContext useId" +
  " useImperativeHandle useDebugValue useTransition useDeferredValue useSyncExternalStore ";
/** What follows a hook's name where it is called: as written, and as webpack and Turbopack rewrite it. */
const CALLS = ["(", ")(", '"])('];

/** For each call, the name of its state, or null for a custom hook. */
const known = new WeakTable<(string | null)[]>();

/**
 * Names a component's `count` hooks of state, with "" where that is in doubt. A custom hook may hold any number of
 * them, so only those before the first and after the last are certain.
 */
export function stateNames(component: object, count: number): string[] {
  const calls = known.get(component) ?? callsIn(sourceOf(component));
  known.set(component, calls);
  const own: string[] = [];
  let before = -1;
  let after = 0;
  for (let i = 0; i < calls.length; i++) {
    const name = calls[i];
    if (typeof name === "string") append(own, name);
    else if (before < 0) before = own.length;
    after = name === null ? 0 : after + 1;
  }
  if (own.length === count) return own;
  const names: string[] = [];
  for (let i = 0; i < count && before >= 0 && own.length < count; i++) {
    append(names, (i < before ? own[i] : count - i <= after ? own[own.length - count + i] : "") ?? "");
  }
  return names;
}

function callsIn(source: string): (string | null)[] {
  const calls: (string | null)[] = [];
  const lines = linesOf(source);
  for (let i = 0; i < lines.length; i++) {
    const line = lines[i] ?? "";
    let start = 0;
    while (line[start] === " " || line[start] === "\t") start++;
    if (line[start] === "/" || line[start] === "*") continue;
    for (let at = indexOf(line, "use"); at >= 0; at = indexOf(line, "use", at + 3)) {
      const hook = isName(line[at - 1] ?? "") ? "" : wordAt(line, at);
      const initial = hook[3] ?? "";
      if (initial < "A" || initial > "Z" || !isCall(line, at + hook.length)) continue;
      if (indexOf(STATEFUL, ` ${hook} `) >= 0) append(calls, boundBefore(line, at));
      else if (indexOf(STATELESS, ` ${hook} `) < 0) append(calls, null);
    }
  }
  return calls;
}

function wordAt(line: string, start: number): string {
  let end = start;
  while (isName(line[end] ?? "")) end++;
  return slice(line, start, end);
}

function isCall(line: string, at: number): boolean {
  for (let i = 0, call = CALLS[0]; call; call = CALLS[++i]) if (slice(line, at, at + call.length) === call) return true;
  return false;
}

/** The first name in the `[…] =` before a call. Minified code has no spaces there, and no names worth giving. */
function boundBefore(line: string, call: number): string {
  let at = call;
  while (at > 0 && line[at] !== "=" && line[at] !== ";") at--;
  if (slice(line, at - 2, at + 1) !== "] =") return "";
  while (at > 0 && line[at] !== "[") at--;
  return wordAt(line, at + 1);
}
