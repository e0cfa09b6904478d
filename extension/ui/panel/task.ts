// One task: its wording, its steps and how it stands.
import { say } from "../../shared/i18n.ts";
import type { TaskView } from "../../shared/wire.gen.ts";
import { element, showText } from "../dom.ts";
import { showSteps } from "./steps.ts";
import { verdictOf } from "./verdict.ts";

/** A reader who has scrolled up further than this is left there. */
const FOLLOW_PX = 60;

const scroller = element("#scroller");
const article = element("#task");

/** Keeps the newest lines in view through a change, which may also resize the box below them. */
export function following(change: () => void): void {
  const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < FOLLOW_PX;
  const { id } = article.dataset;
  change();
  if (!article.hidden && (atEnd || article.dataset.id !== id)) scroller.scrollTop = scroller.scrollHeight;
}

export function showTask(task: TaskView | undefined): void {
  article.hidden = !task;
  article.dataset.id = task?.id;
  if (!task) return;

  const { text, tone } = verdictOf(task);
  const { inputTokens, outputTokens } = task.usage;
  const counts = [task.steps.length, inputTokens, outputTokens].map((count) => count.toLocaleString(say("language")));
  const host = URL.canParse(task.url) ? new URL(task.url).host : "";
  element("#outcome").dataset.tone = tone;
  element("#afterwards").hidden = task.state !== "ended";
  showText(element("#wording"), task.task);
  showText(element("#whereabouts"), [host, task.fromPanel ? "" : say("startedElsewhere")].filter(Boolean).join(" · "));
  showText(element("#verdict"), text);
  showText(element("#last-words"), lastWords(task));
  showText(element("#advice"), adviceOn(task));
  showText(element("#usage"), task.steps.length > 0 ? say("usage", ...counts) : "");
  showSteps(task);
}

function adviceOn({ state, fromPanel, error }: TaskView): string {
  // The hints of other errors speak to a program.
  if (error?.code === "model_error") return error.hint;
  return state === "asking" && !fromPanel ? say("answerElsewhere") : "";
}

function lastWords({ error, question, ending, text }: TaskView): string {
  return error?.message ?? question ?? (ending === "stopped" ? "" : text);
}

export function exportTask(task: TaskView): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([`${JSON.stringify(task, null, 2)}\n`], { type: "application/json" }));
  link.download = `tabwire-task-${task.startedAt.slice(0, 19).replaceAll(":", "-")}.json`;
  link.click();
  URL.revokeObjectURL(link.href);
}
