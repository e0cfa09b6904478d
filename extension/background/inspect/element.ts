// Puts together what the content script, the hook and the debugger each know of an element.
import { Failure } from "../../shared/failure.ts";
import { type Examination, type FoundValue, MAX_LISTENERS } from "../../shared/inspect.ts";
import { Queues } from "../../shared/queues.ts";
import { LATE, within } from "../../shared/time.ts";
import type { Component, InspectReply, Listener } from "../../shared/wire.gen.ts";
import type { Frame } from "../core/frame.ts";
import type { Located } from "../snapshot/frames.ts";
import { askDebugger, type DebuggerFindings } from "./devtools.ts";
import { checkExamination } from "./examination.ts";

const NEEDS_DEBUGGER = "listeners from addEventListener, source lines, and rules under @container or @scope";
const PRODUCTION =
  "names of components and hooks, and the state of Vue's <script setup>: a production build hides them";

/** A frame's hook holds one subject at a time. */
const queues = new Queues<Frame>();

export async function inspectElement(
  { frame, ref }: Located,
  deadline: number,
): Promise<Pick<InspectReply, "element" | "missing" | "creation">> {
  // First, since the debugger's bar moves things when it appears.
  const description = await frame.ask("describeElement", { ref });
  const missing: string[] = [];
  const { labels, examination, findings } = await queues.run(frame, async () => {
    try {
      const [labels, secrets] = await Promise.all([frame.ask("handOver", { ref }), frame.ask("secretValues", null)]);
      const examination = checkExamination(await frame.call("examine", { secrets }));
      // The debugger takes a dozen round trips, each behind the page's own work. Half is kept for doing without it.
      const findings = await within((deadline - Date.now()) / 2, askDebugger(frame)).catch((thrown) => {
        if (!(thrown instanceof Failure)) throw thrown;
        missing.push(`${NEEDS_DEBUGGER}: ${thrown.message}`);
        return null;
      });
      if (findings === LATE) missing.push(`${NEEDS_DEBUGGER}: the debugger did not answer in time`);
      return { labels, examination, findings: findings === LATE ? null : findings };
    } finally {
      frame.call("release", null).catch(() => {}); // The page has gone.
    }
  });
  const {
    styles,
    rules,
    missing: unseen,
  } = await frame.ask("explainStyles", { ref, matched: findings?.rules ?? null });
  const listeners = listenersOf(examination, findings, labels);
  if (listeners.length > MAX_LISTENERS) missing.push(`listeners past the nearest ${MAX_LISTENERS}`);
  if (examination.production) missing.push(PRODUCTION);
  const components = componentsOf(examination, findings);
  return {
    element: {
      ref,
      frame: frame.id,
      ...description,
      styles,
      rules,
      listeners: listeners.slice(0, MAX_LISTENERS),
      components,
    },
    missing: [...missing, ...unseen],
    creation: examination.creation,
  };
}

function listenersOf(
  { handlers, reactRoots }: Examination,
  findings: DebuggerFindings | null,
  labels: string[],
): Listener[] {
  // The debugger sees all that the hook does, but for React's and Svelte's, which are no listeners to the browser.
  const fromHook = handlers
    .filter(({ via }) => !findings || via === "react" || via === "svelte")
    .map(({ type, depth, via, name, code, index }) => ({
      type,
      depth,
      flags: via === "property" ? [] : [via],
      function: name,
      code,
      source: findings?.positions[index],
    }));
  // React gives an empty onclick to whatever has an onClick, and to its root.
  const isFiller = ({ code }: Listener) => reactRoots.length > 0 && /^function\s*[\w$]*\(\)\s*{\s*}$/.test(code);
  return [...fromHook, ...(findings?.listeners ?? [])]
    .filter((listener) => !isFiller(listener))
    .sort((a, b) => a.depth - b.depth)
    .map(({ depth, ...listener }) => ({ ...listener, on: depth > 0 ? labels[depth] : undefined }));
}

function componentsOf({ components }: Examination, findings: DebuggerFindings | null): Component[] {
  return components.map(({ framework, name, file, line, column, index, props, state, context }) => ({
    framework,
    name,
    source: file ? { url: file, line, column } : findings?.positions[index],
    props: byName(props),
    state: byName(state),
    context: byName(context),
  }));
}

function byName(values: FoundValue[]): Record<string, string> {
  return Object.fromEntries(values.map(({ name, text }) => [name, text]));
}
