import { forbidsEval } from "../shared/csp.ts";
import { type Evaluation, evalSource, type PageMethods } from "../shared/messages.ts";
import type { Outcome } from "../shared/wire.gen.ts";
import { send } from "./channel.ts";
import { format } from "./format.ts";
import { LoopGuard } from "./guard.ts";
import { classesOf } from "./kinds.ts";
import { isLoading, whenLoaded } from "./loading.ts";
import { dictionary, isObject, now } from "./natives.ts";
import { flush } from "./outbox.ts";
import { serialize } from "./serialize.ts";
import { stackOf } from "./stacks.ts";

const EARLY = "\n(The document was still loading, so some of its scripts had not run.)";

type Compiled = (guard: LoopGuard["check"]) => Promise<unknown>;

// biome-ignore lint/security/noGlobalEval: running the agent's code is this file's job.
const compileGlobally: (source: string) => Compiled = eval;
const staged = dictionary<Compiled>();
const running = dictionary<LoopGuard>();

/** Takes a function that the debugger compiled, where the page's policy keeps the hook from compiling. */
export function stage(key: string, compiled: Compiled): void {
  staged[key] = compiled;
}

export function abandon(key: string): void {
  const guard = running[key];
  if (guard) guard.awaited = false;
  delete running[key];
  delete staged[key];
}

export async function evaluate(params: PageMethods["eval"]["params"]): Promise<Evaluation | "late" | null> {
  const { key, bodies, startBy, deadline, maxBytes } = params;
  const loading = whenLoaded(deadline);
  if (loading) await loading;
  if (now() > startBy && now() < deadline) return "late";
  const guard = new LoopGuard(deadline);
  const early = isLoading();
  try {
    // The page was busy until now, and the caller has been told that the code did not run.
    if (now() >= deadline) return ended("pending");
    const compiled = bodies ? compile(bodies) : staged[key];
    if (typeof compiled !== "function") return compiled ?? null;
    running[key] = guard;
    flush();
    send({ type: "started", key });
    const value = await compiled(guard.check);
    if (guard.tripped) return ended("looped");
    const { text, type, truncated } = serialize(value, maxBytes);
    return { __proto__: null, outcome: "returned", text, type, truncated, stack: "" } as Evaluation;
  } catch (thrown) {
    return guard.tripped ? ended("looped") : ended("threw", format([thrown]) + (early ? EARLY : ""), stackOf([thrown]));
  } finally {
    abandon(key);
  }
}

/** Without a prototype, lest a `then` on Object.prototype make a promise of it. */
function ended(outcome: Outcome, text = "", stack = ""): Evaluation {
  return { __proto__: null, outcome, text, stack, type: "", truncated: false } as Evaluation;
}

/** Returns null if the page forbids compiling. */
function compile(bodies: string[]): Compiled | Evaluation | null {
  if (metaForbidsEval()) return null;
  let failure: unknown;
  for (let i = 0; i < bodies.length; i++) {
    try {
      const compiled = compileGlobally(evalSource(bodies[i] ?? ""));
      return typeof compiled === "function" ? compiled : ended("unparsed", "SyntaxError: the brackets do not match");
    } catch (thrown) {
      if (isObject(thrown) && classesOf(thrown)[0] === "EvalError") return null;
      failure = thrown;
    }
  }
  return ended("unparsed", format([failure]));
}

/** Asks before trying, because the attempt itself is a violation that the site may report. */
function metaForbidsEval(): boolean {
  try {
    // A frame without an address of its own inherits its parent's policy.
    for (let view: Window = window; ; view = view.parent) {
      const tags = view.document.head?.querySelectorAll<HTMLMetaElement>("meta[http-equiv=content-security-policy i]");
      for (let i = 0; tags && i < tags.length; i++) if (forbidsEval(tags[i]?.content ?? "")) return true;
      if (view === view.parent || view.location.protocol !== "about:") return false;
    }
  } catch {
    return false;
  }
}
