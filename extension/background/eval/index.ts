import { type Evaluation, evalSource, HOOK_PROPERTY } from "../../shared/messages.ts";
import { LATE, until, within } from "../../shared/time.ts";
import { type EvalParams, type EvalResult, OUTCOME_VALUES } from "../../shared/wire.gen.ts";
import { type Caller, CallerGone } from "../core/caller.ts";
import { textOf } from "../core/capture.ts";
import { contextOf } from "../core/contexts.ts";
import { withDebugger } from "../core/debugger.ts";
import { type Frame, FrameGone } from "../core/frame.ts";
import {
  ALIVE_MS,
  dialogOf,
  findFrame,
  frameGoneFailure,
  goneFailure,
  refOf,
  stuckFailure,
  tooSlowFailure,
} from "../core/target.ts";
import { disown } from "../trail/causes.ts";
import { isStrict, markStrict } from "./strictness.ts";

export { followPolicies as startEval } from "./strictness.ts";

const PENDING: Evaluation = { outcome: "pending", text: "", type: "", stack: "", truncated: false };

export async function evaluate(params: EvalParams, caller: Caller): Promise<EvalResult> {
  const frame = await findFrame(params, params.frame);
  if (dialogOf(frame.page)) throw await stuckFailure(frame.page, ", so the code did not run");
  disown(frame.page.tab);
  const run = new Run(frame, params, caller);
  const evaluation = await run.finish();
  const to = frame.page.tab.sequence.last;
  return {
    ...(await refOf(frame.page)),
    outcome: OUTCOME_VALUES.find((outcome) => outcome === evaluation.outcome) ?? "threw",
    text: textOf(evaluation.text, params.maxBytes),
    type: textOf(evaluation.type, 20),
    stack: textOf(evaluation.stack, 8000),
    truncated: evaluation.truncated === true,
    from: run.from ?? to,
    to,
  };
}

class Run {
  /** The tab's seq when the code started; undefined until it has. */
  from: number | undefined;
  private readonly key = crypto.randomUUID();
  private call: Promise<Evaluation | "late" | null> | undefined;

  constructor(
    private readonly frame: Frame,
    private readonly params: EvalParams,
    private readonly caller: Caller,
  ) {}

  async finish(): Promise<Evaluation> {
    const { frame, key } = this;
    const blocked = Promise.withResolvers<typeof LATE>();
    const stop = frame.messages.listen((message) => {
      if (message.type === "started" && message.key === key) this.from = frame.page.tab.sequence.last;
      if (message.type === "dialog" && message.open && this.from !== undefined) blocked.resolve(LATE);
    });
    const running = this.start();
    try {
      const inTime = await until(this.params.deadline, Promise.race([running, blocked.promise]));
      if (inTime !== LATE && this.ranAtAll(inTime)) return inTime;
      const alive = frame.call("abandon", { key }).then(() => PENDING);
      alive.catch(() => {});
      const late = dialogOf(frame.page) ? LATE : await within(ALIVE_MS, Promise.race([running, alive]));
      if (late !== LATE && this.ranAtAll(late)) return late;
      if (late !== LATE)
        throw tooSlowFailure(frame.page, "the time ran out before the code could start, so it did not run");
      throw await stuckFailure(
        frame.page,
        this.from === undefined ? ", so the code did not run" : "; the code had started",
      );
    } catch (thrown) {
      // The debugger may have left the code with the hook.
      if (thrown instanceof CallerGone) frame.call("abandon", { key }).catch(() => {});
      if (!(thrown instanceof FrameGone)) throw thrown;
      const when = this.from === undefined ? " before the code ran" : " while the code ran";
      throw frame.id === 0 ? await goneFailure(frame.page, when) : await frameGoneFailure(frame, when);
    } finally {
      stop();
      if (this.call) frame.calls.forget(this.call);
    }
  }

  private ranAtAll(evaluation: Evaluation): boolean {
    return evaluation.outcome !== "pending" || this.from !== undefined;
  }

  private async start(): Promise<Evaluation> {
    if (!(await isStrict(this.frame))) {
      const evaluation = await this.send(this.params.bodies);
      if (evaluation) return evaluation;
      markStrict(this.frame);
    }
    const evaluation = (await this.compileWithDebugger()) ?? (await this.send(null));
    if (!evaluation) throw this.frame.page.failure("eval_error", "the page dropped the code");
    return evaluation;
  }

  private send(bodies: string[] | null): Promise<Evaluation | null> {
    const { deadline, maxBytes } = this.params;
    return this.caller.offerUntilStarted(async (startBy) => {
      this.call = this.frame.call("eval", { key: this.key, bodies, startBy, deadline, maxBytes });
      const evaluation = await this.call;
      return evaluation === "late" ? LATE : evaluation;
    });
  }

  /** Leaves the code with the hook, so that it runs as any other. Returns the syntax error, if there is one. */
  private compileWithDebugger(): Promise<Evaluation | undefined> {
    return withDebugger(this.frame.page, "eval under this page's Content Security Policy", async (attachment) => {
      const context = await contextOf(attachment, this.frame);
      let text = "";
      for (const body of this.params.bodies) {
        const source = `${HOOK_PROPERTY}.stage("${this.key}", ${evalSource(body)}\n)`;
        const { exceptionDetails } = await context.evaluate(source);
        if (!exceptionDetails) return undefined;
        text = exceptionDetails.exception?.description?.split("\n")[0] ?? exceptionDetails.text;
      }
      return { ...PENDING, outcome: "unparsed", text };
    });
  }
}
