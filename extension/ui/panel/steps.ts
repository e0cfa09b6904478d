// The step cards.
import { say } from "../../shared/i18n.ts";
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
  write(".action code", step.action);
  write(".action span", step.action ? describeArguments(step) : say("unusableReply"));

  const [first = "", ...rest] = step.result.split("\n").filter((line) => !/^(<\/?page-text>)?$/.test(line));
  element(".result", card).hidden = first === "";
  element("details", card).hidden = rest.length === 0;
  write(".result dt", say(step.failed ? "failure" : "result"));
  write(".result p", rest.length === 0 ? first : "");
  write("summary", first);
  write("pre", rest.join("\n"));
}

function describeArguments(step: TaskStep): string {
  // Its text stands in full below the cards.
  if (step.action === "done") return "";
  try {
    return Object.entries(JSON.parse(step.arguments))
      .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
      .join(", ");
  } catch {
    return step.arguments; // A mask can break the JSON.
  }
}
