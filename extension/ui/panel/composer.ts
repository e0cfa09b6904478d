// The box at the bottom. It takes a task, or the answer to a running task's question, and holds Stop.
import { say } from "../../shared/i18n.ts";
import type { TaskView } from "../../shared/wire.gen.ts";
import { element } from "../dom.ts";
import { call, ownWindow } from "./background.ts";
import { refuse, refuseFor } from "./refusal.ts";

/** What the host puts in place of a typed password, and of any other credential. */
const MASK = /\[password\]|\*\*\*/;
/** The keyCode of a key that an input method has taken. Some end their composition before that keydown. */
const IME_KEY_CODE = 229;
const NEW_TASK = "";

type Mode = "task" | "running" | "answer";

const form = element<HTMLFormElement>("#composer");
const input = element<HTMLTextAreaElement>("#input");
const send = element("#send");
const stop = element("#stop");

let mode: Mode = "task";
let taskId = "";
/** What the box's text is for: a new task, or one step of a running one. */
let subject = NEW_TASK;
/** Unsent texts by subject, so that none is lost, or sent as something else. */
const drafts = new Map<string, string>();
/** The drafts that made way for a proposal, and the latest of those proposals. */
const displaced: string[] = [];
let proposed = "";
/** Whether the draft came from an earlier task, in which a mask stands for a secret. */
let recalled = false;
let sending = false;

export function showComposer(task: TaskView | undefined): void {
  const next = modeFor(task);
  const hadFocus = form.contains(document.activeElement) || element("#task") === document.activeElement;
  const changed = next !== mode;
  turnTo(task && next !== "task" ? `${task.id} ${task.steps.length} ${next}` : NEW_TASK);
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

function turnTo(next: string): void {
  if (next === subject) return;
  if (input.value !== "") drafts.set(subject, input.value);
  input.value = drafts.get(next) ?? "";
  drafts.delete(next);
  subject = next;
  refuse("");
}

function modeFor(task: TaskView | undefined): Mode {
  if (!task || task.state === "ended") return "task";
  return task.state === "asking" && task.fromPanel ? "answer" : "running";
}

/** Puts a ready-made task in the box. What the user was writing comes back once that is sent. */
export function propose(text: string): void {
  if (input.value.trim() !== "" && input.value !== proposed) displaced.push(input.value);
  input.value = proposed = text;
  recalled = false;
  input.focus();
}

/** Runs an earlier task, unless a secret in it has to be typed again. */
export function runAgain({ task }: TaskView): void {
  if (input.value.trim() !== "" && !MASK.test(task)) {
    input.focus();
    return void deliver(task);
  }
  propose(task);
  recalled = true;
  form.requestSubmit();
}

async function submit(): Promise<void> {
  const [text, sentFor] = [input.value, subject];
  if (text.trim() === "") return;
  const mask = mode === "task" && recalled && MASK.exec(text);
  if (mask) {
    input.focus();
    input.setSelectionRange(mask.index, mask.index + mask[0].length);
    return refuse(say("fillInMask", mask[0]));
  }
  if (!(await deliver(text))) return;
  recalled = false;
  const next = (sentFor === NEW_TASK && displaced.pop()) || "";
  if (subject !== sentFor) drafts.set(sentFor, next);
  else if (input.value === text) input.value = next;
}

/** Reports whether the host took it. */
async function deliver(text: string): Promise<boolean> {
  if (sending) return false;
  refuse("");
  sending = true;
  try {
    if (mode === "answer") await call("answerTask", { id: taskId, text });
    else await call("startTask", { ...(await ownWindow()), task: text });
    return true;
  } catch (thrown) {
    refuseFor(thrown);
    return false;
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
stop.onclick = () => call("stopTask", { id: taskId }).catch(refuseFor);
