// The hook: runs in the page's main world, before the page's own scripts.
import { type Handlers, HOOK_PROPERTY, type PageMethods, type ToFrame } from "../shared/messages.ts";
import { standInForChooser } from "./act/chooser.ts";
import { watchDrops } from "./act/drop.ts";
import { actHandlers } from "./act/index.ts";
import { blindSpots, watchBlindSpots } from "./blind-spots.ts";
import { closeChannel, onWindow, openChannel, restoreListeners, send } from "./channel.ts";
import { announceChoices } from "./choices.ts";
import { captureConsole } from "./console.ts";
import { announceDialogs } from "./dialogs.ts";
import { abandon, evaluate, stage } from "./evaluate.ts";
import { captureFailures, wasReported } from "./failures.ts";
import { format } from "./format.ts";
import { captureServerErrors } from "./frameworks/next.ts";
import { followHotUpdates, turbopackHandlers } from "./frameworks/turbopack.ts";
import { inspectHandlers, installInspect } from "./inspect/index.ts";
import { watchLoading } from "./loading.ts";
import { keepLocals, listenForSafeLocals } from "./locals.ts";
import { defineProperty, getOwnPropertyDescriptor, now, startedLate } from "./natives.ts";
import { installNetwork, networkHandlers } from "./network/index.ts";
import { reportWorker } from "./network/workers.ts";
import { countsSoFar, flush, setCapturing, setLeaving } from "./outbox.ts";
import { blameCallers } from "./own-frames.ts";
import { probe, reportProbes, tooHot } from "./probes.ts";
import { profileHandlers } from "./profile/index.ts";
import { outliveReopening } from "./reopen.ts";
import { installSnapshot } from "./snapshot/index.ts";

declare const BUILD: string;

let retired = false;

const hook = {
  build: BUILD,
  since: now(),
  mark: "",
  stage,
  wasReported,
  probe,
  tooHot,
  keepLocals,
  /** Called when the hook is injected into a window that has it already. */
  revive: restoreListeners,
  /** Makes way for the hook of another build. The wrappers stay, since the page may hold them, but go quiet. */
  retire() {
    retired = true;
    setCapturing(false);
    closeChannel();
    hook.onRetire();
  },
  /** For a script tag, which goes with its hook. */
  onRetire() {},
};

const handlers: Handlers<PageMethods> = {
  ...networkHandlers,
  ...inspectHandlers,
  ...actHandlers,
  ...profileHandlers,
  ...turbopackHandlers,
  flush: () => ({ blindSpots: blindSpots() }),
  eval: evaluate,
  abandon({ key }) {
    abandon(key);
    return null;
  },
  mark({ mark }) {
    hook.mark = mark;
    return null;
  },
};

async function receive(message: ToFrame): Promise<void> {
  if (retired || message.type === "ask") return;
  if (message.type === "dismiss") {
    setCapturing(false);
    closeChannel();
    return;
  }
  try {
    const handle = handlers[message.method] as (params: unknown) => unknown;
    const result = await handle(message.params);
    reportProbes();
    flush();
    if (!send({ type: "answer", id: message.id, result })) throw "the answer is too large to send";
  } catch (thrown) {
    send({ type: "answer", id: message.id, error: format([thrown]) });
  }
}

function attached(): void {
  if (retired) {
    closeChannel();
    return;
  }
  setCapturing(true);
  send({ type: "attached", since: hook.since, late: startedLate, ...countsSoFar() });
  flush(); // First, since a waiting report can become an entry, which happened later.
  reportWorker();
}

function install(): void {
  // History is told from captured entries by its time, so no millisecond may hold some of each.
  for (let spins = 0, start = now(); startedLate && hook.since <= start && spins < 1e6; spins++) hook.since = now();
  defineProperty(window, HOOK_PROPERTY, { value: hook, configurable: true });
  captureConsole();
  captureFailures();
  blameCallers();
  captureServerErrors();
  announceDialogs();
  announceChoices();
  outliveReopening();
  watchLoading();
  watchBlindSpots();
  followHotUpdates();
  installNetwork();
  installInspect();
  listenForSafeLocals();
  installSnapshot();
  standInForChooser();
  watchDrops();
  onWindow("pagehide", reportProbes);
  onWindow("pagehide", (event) => event.isTrusted && setLeaving(true));
  onWindow("pageshow", () => setLeaving(false));
  openChannel(attached, receive);
}

const earlier: Partial<typeof hook> | undefined = getOwnPropertyDescriptor(window, HOOK_PROPERTY)?.value;
if (earlier?.build === BUILD) earlier.revive?.();
else {
  earlier?.retire?.();
  install();
}
