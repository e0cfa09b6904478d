// A tab's trail: what was done since its load, with each error under the step that it followed.

import { authorized } from "../auth.ts";
import { h, refill, showText } from "../dom.ts";
import { download } from "../download.ts";
import { describe, Failure } from "../failure.ts";
import { readable } from "../format.ts";
import { OFFLINE } from "../socket.ts";
import { pause } from "../time.ts";
import { attempt, button, withCode } from "../widgets.ts";
import { say } from "../words/index.ts";

const POLL_MS = 700;

/** What trail.go answers. */
interface Trail {
  url: string;
  words: string[];
  symptoms?: { text: string; source?: string; step?: number }[];
  gaps?: string[];
  canPass: boolean;
  hasGaps: boolean;
  secrets: string[];
  file: string;
}

async function readTrail(pageId: string, expect: string): Promise<Trail> {
  const response = await authorized(`/v1/repro?${new URLSearchParams({ pageId, expect })}`).catch(() => undefined);
  if (!response) throw new Failure(say("unreachable"), OFFLINE);
  const answer = await response.json();
  if (!response.ok) throw new Failure(answer.error.message, answer.error.code);
  return answer;
}

function rowsOf({ url, words, symptoms = [] }: Trail): HTMLElement[] {
  const row = (className: string, mark: string, text: string, source = "") =>
    h("li", className, h("span", "mark", mark), h("pre", "", text), h("span", "origin", source));
  return [say("trailStart", readable(url)), ...words].flatMap((text, step) => [
    row("", step ? `${step}.` : "", text),
    ...symptoms.filter((each) => (each.step ?? 0) === step).map((each) => row("error", "", each.text, each.source)),
  ]);
}

export function trailPane(pageId: string, signal: AbortSignal): { node: HTMLElement; refresh(): Promise<void> } {
  const expect = h("input", { type: "text", name: "expect", ariaLabel: say("expect"), placeholder: say("expect") });
  const problem = h("p", { className: "notice bad", hidden: true });
  const gaps = h("p", { className: "notice", hidden: true });
  const rows = h("ol", "entries trail");
  const advice = h("div", "advice muted");
  const save = async () => download("repro.json", (await readTrail(pageId, expect.value)).file);
  const saveButton = button(say("saveTrail"), () => attempt(save), "primary");
  const scroller = h(
    "div",
    { className: "scroller", tabIndex: 0, role: "group", ariaLabel: say("trail") },
    rows,
    advice,
  );
  const node = h(
    "div",
    { className: "pane", hidden: true },
    h("div", "toolbar", expect, saveButton),
    problem,
    gaps,
    scroller,
  );

  function draw(trail: Trail | undefined, why = ""): void {
    showText(problem, why);
    showText(gaps, trail?.gaps?.map((gap) => say("gap", gap)).join("\n") ?? "");
    saveButton.disabled = !trail;
    refill(rows, ...(trail ? rowsOf(trail) : []));
    const hints = trail && [
      say(trail.canPass ? "trailHint" : "trailNeedsExpect"),
      ...(trail.hasGaps ? [say("trailHasGaps")] : []),
      ...(trail.secrets.length > 0 ? [say("trailSecrets", trail.secrets.join(", "))] : []),
    ];
    refill(advice, ...(hints ?? []).map((hint) => h("p", "", ...withCode(hint))));
  }

  const refresh = () =>
    readTrail(pageId, expect.value).then(draw, (thrown) => {
      // The banner at the top already tells of an outage.
      if (!(thrown instanceof Failure && thrown.code === OFFLINE)) draw(undefined, describe(thrown));
    });

  async function poll(): Promise<void> {
    while (!signal.aborted) {
      if (!document.hidden && !node.hidden) await refresh();
      await pause(POLL_MS, signal);
    }
  }

  void poll();
  return { node, refresh };
}
