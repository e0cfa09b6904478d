// The step cards.
import { type Phrase, say } from "../../shared/i18n.ts";
import type { TaskStep, TaskView } from "../../shared/wire.gen.ts";
import { element, fromTemplate, showText } from "../dom.ts";
import type { Tone } from "./verdict.ts";

const list = element("#steps");

/** Reuses the cards, so that an opened result, the focus and a selection outlast each change. */
export function showSteps({ id, steps, state }: TaskView): void {
  if (list.dataset.task !== id) list.replaceChildren();
  list.dataset.task = id;
  for (const [index, step] of steps.entries()) {
    const card = (list.children[index] as HTMLElement | undefined) ?? list.appendChild(fromTemplate("#step"));
    const underWay = index === steps.length - 1 && (state === "acting" || state === "asking");
    fill(card, step, underWay ? "busy" : step.failed ? "bad" : "plain");
  }
}

function fill(card: HTMLElement, step: TaskStep, tone: Tone): void {
  const write = (selector: string, text: string) => showText(element(selector, card), text);
  card.dataset.tone = tone;
  write(".number", String(step.step));
  for (const name of ["goal", "evaluation", "memory"] as const) {
    write(`.${name} dd`, step[name]);
    element(`.${name}`, card).hidden = step[name] === "";
  }
  write(".action b", say(step.action ? (`action_${step.action}` as Phrase) : "unusableReply") || step.action);
  write(".action span", describeArguments(step));

  // The fences are there for the model.
  const lines = step.result.split("\n").filter((line) => !/^(<\/?page-text>)?$/.test(line));
  const folded = lines.length > 1 && !step.failed;
  element(".result", card).hidden = lines.length === 0;
  element("details", card).hidden = !folded;
  write(".result dt", say(step.failed ? "failure" : "result"));
  write(".result p", folded ? "" : lines.join("\n"));
  write("pre", folded ? lines.join("\n") : "");
}

function describeArguments({ action, arguments: encoded, element: control }: TaskStep): string {
  // Its text stands in full below the cards.
  if (action === "done") return "";
  try {
    return Object.entries(JSON.parse(encoded))
      .map((argument) => describeArgument(argument, control))
      .join(" ");
  } catch {
    return encoded; // A mask can break the JSON.
  }
}

function describeArgument([name, value]: [string, unknown], control: string | undefined): string {
  if (name === "index") return control ?? `[${value}]`;
  return typeof value === "string" ? value : `${name}=${JSON.stringify(value)}`;
}
