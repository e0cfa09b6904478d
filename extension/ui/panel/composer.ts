// The box at the bottom. It takes a task, or the answer to a running task's question, and holds Stop.
import { Failure, messageOf } from "../../shared/failure.ts";
import { say } from "../../shared/i18n.ts";
import type { TaskView } from "../../shared/wire.gen.ts";
import { element, showText } from "../dom.ts";
import { call, ownWindow } from "./background.ts";

/** What the host puts in place of a typed password, and of any other credential. */
const MASK = /\[password\]|\*\*\*/;
/** The keyCode of a key that an input method has taken. Some end their composition before that keydown. */
const IME_KEY_CODE = 229;

type Mode = "task" | "running" | "answer";

const form = element<HTMLFormElement>("#composer");
const input = element<HTMLTextAreaElement>("#input");
const send = element("#send");
const stop = element("#stop");

let mode: Mode = "task";
let taskId = "";
/** The task being written, put aside while the box serves another. */
let draft = "";
/** Whether the draft came from an earlier task, in which a mask stands for a secret. */
let recalled = false;
let sending = false;

export function showComposer(task: TaskView | undefined): void {
  const next = modeFor(task);
  const hadFocus = form.contains(document.activeElement) || element("#task") === document.activeElement;
  const changed = next !== mode;
  if (changed) {
    if (mode === "task") draft = sending ? "" : input.value;
    input.value = next === "task" ? draft : "";
    refuse("");
  }
  mode = next;
  taskId = task?.id ?? "";
  form.className = mode;
  for (const each of [input, send, element("#keys")]) each.hidden = mode === "running";
  stop.hidden = mode === "task";
  element("#leave").hidden = mode !== "running";
  element("#site").hidden = mode !== "task";
  input.ariaLabel = say(mode === "answer" ? "yourAnswer" : "task");
  input.placeholder = say(mode === "answer" ? "yourAnswer" : "taskPlaceholder");
  send.textContent = say(mode === "answer" ? "answer" : "run");
  // Not onto Stop, which a second Enter would press.
  if (changed && hadFocus) (mode === "running" ? element("#task") : input).focus({ preventScroll: true });
}

function modeFor(task: TaskView | undefined): Mode {
  if (!task || task.state === "ended") return "task";
  return task.state === "asking" && task.fromPanel ? "answer" : "running";
}

export function propose(text: string): void {
  input.value = text;
  recalled = false;
  input.focus();
}

/** Runs an earlier task, unless a secret in it has to be typed again. */
export function runAgain({ task }: TaskView): void {
  propose(task);
  recalled = true;
  form.requestSubmit();
}

function refuse(reason: string): void {
  showText(element("#refusal"), reason);
}

function reasonFor(thrown: unknown): string {
  const code = thrown instanceof Failure && thrown.code;
  if (code === "not_allowed") return say("siteClosed");
  return code === "unsupported" ? say("openSiteFirst") : messageOf(thrown);
}

async function submit(): Promise<void> {
  const text = input.value;
  if (sending || text.trim() === "") return;
  const mask = mode === "task" && recalled && MASK.exec(text);
  if (mask) {
    input.focus();
    input.setSelectionRange(mask.index, mask.index + mask[0].length);
    return refuse(say("fillInMask", mask[0]));
  }
  refuse("");
  sending = true;
  try {
    if (mode === "answer") await call("answerTask", { id: taskId, text });
    else await call("startTask", { ...(await ownWindow()), task: text });
    if (input.value === text) input.value = "";
    recalled = false;
  } catch (thrown) {
    refuse(reasonFor(thrown));
  } finally {
    sending = false;
  }
}

form.onsubmit = (event) => {
  event.preventDefault();
  void submit();
};
input.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === IME_KEY_CODE) return;
  event.preventDefault();
  form.requestSubmit();
};
input.oninput = () => {
  if (input.value === "") recalled = false;
  refuse("");
};
stop.onclick = () => call("stopTask", { id: taskId }).catch((thrown) => refuse(messageOf(thrown)));
