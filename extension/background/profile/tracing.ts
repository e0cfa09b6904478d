// Runs the browser's tracing, the only profiler that an extension may use. A browser has one trace at a time.
import { Failure, messageOf } from "../../shared/failure.ts";
import type { ProfileTimes } from "../../shared/wire.gen.ts";
import { type Attachment, holdDebugger, withDebugger } from "../core/debugger.ts";
import type { Page } from "../core/tabs.ts";
import { Scripts } from "../inspect/functions.ts";
import { isWanted, readTrace, type TraceEvent } from "./trace.ts";

const CONFIG = {
  includedCategories: ["devtools.timeline", "disabled-by-default-v8.cpu_profiler"],
  excludedCategories: ["*"],
  traceBufferSizeInKb: 64 << 10,
};

interface Traced {
  times?: ProfileTimes;
  overflowed: boolean;
  scripts: Scripts;
}

export class Tracing {
  private ending?: Promise<{ events: TraceEvent[]; overflowed: boolean }>;

  private constructor(
    readonly attachment: Attachment,
    private readonly release: () => void,
  ) {}

  static start(page: Page): Promise<Tracing> {
    return withDebugger(page, "that", async (attachment) => {
      await attachment.root
        .send("Tracing.start", { transferMode: "ReportEvents", traceConfig: CONFIG })
        .catch((thrown) => {
          throw new Failure("unsupported", `the browser would not start a trace: ${messageOf(thrown)}`);
        });
      return new Tracing(attachment, holdDebugger(page.tab.number).release);
    });
  }

  /** May be called again. A debugger that detaches ends its trace too. */
  end(): Promise<{ events: TraceEvent[]; overflowed: boolean }> {
    const { root, ended } = this.attachment;
    const stops = [this.release];
    this.ending ??= new Promise<{ events: TraceEvent[]; overflowed: boolean }>((resolve, reject) => {
      const events: TraceEvent[] = [];
      stops.push(
        ended.listen(() => reject(new Error("the debugger was detached"))),
        root.events.listen(({ method, params }) => {
          const { value, dataLossOccurred } = params as { value: TraceEvent[]; dataLossOccurred: boolean };
          if (method === "Tracing.dataCollected") for (const event of value.filter(isWanted)) events.push(event);
          if (method === "Tracing.tracingComplete") resolve({ events, overflowed: dataLossOccurred });
        }),
      );
      root.send("Tracing.end").catch(reject);
    }).finally(() => {
      for (const stop of stops) stop();
    });
    return this.ending;
  }

  async read(): Promise<Traced> {
    const { root } = this.attachment;
    const { events, overflowed } = await this.end();
    const { frameTree } = await root.send("Page.getFrameTree");
    const scripts = await Scripts.list(root, frameTree.frame.id);
    return { times: readTrace(events, frameTree.frame.id, scripts.urls), overflowed, scripts };
  }
}
