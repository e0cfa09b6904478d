// The list of running and earlier tasks.
import { say } from "../../shared/i18n.ts";
import type { TaskView } from "../../shared/wire.gen.ts";
import { element, fromTemplate } from "../dom.ts";
import { verdictOf } from "./verdict.ts";

/** By the values of a row's buttons. */
export type TaskActions = Record<"open" | "again" | "export" | "delete", (task: TaskView) => unknown>;

const list = element("#earlier");

/** Rows stay in place, so that a running task doesn't take the focus or a click from the user. */
export function showHistory(tasks: TaskView[], actions: TaskActions): void {
  const rows = new Map([...list.querySelectorAll("li")].map((row) => [row.dataset.id, row]));
  const focusedAt = [...rows.values()].findIndex((row) => row.contains(document.activeElement));
  for (const [id, row] of rows) if (!tasks.some((task) => task.id === id)) row.remove();
  for (const [index, task] of tasks.entries()) {
    const row = rows.get(task.id) ?? createRow(task);
    update(row, task, actions);
    if (list.children[index] !== row) list.insertBefore(row, list.children[index] ?? null);
  }
  element("#no-history").hidden = tasks.length > 0;
  if (focusedAt >= 0 && !list.contains(document.activeElement)) {
    const neighbour = list.children[focusedAt] ?? list.lastElementChild;
    (neighbour?.querySelector("button") ?? element("nav [value=history]")).focus();
  }
}

function createRow({ id, startedAt }: TaskView): HTMLElement {
  const row = fromTemplate("#earlier-task");
  const time = element<HTMLTimeElement>("time", row);
  row.dataset.id = id;
  time.dateTime = startedAt;
  time.textContent = new Date(startedAt).toLocaleString(say("language"), { dateStyle: "medium", timeStyle: "short" });
  element(".wording", row).id = `wording-${id}`;
  for (const button of row.querySelectorAll(".actions button"))
    button.setAttribute("aria-describedby", `wording-${id}`);
  return row;
}

function update(row: HTMLElement, task: TaskView, actions: TaskActions): void {
  const { text, tone } = verdictOf(task);
  row.dataset.tone = tone;
  element(".wording", row).textContent = task.task;
  element(".verdict", row).textContent = text;
  element(".actions", row).hidden = task.state !== "ended";
  for (const button of row.querySelectorAll("button"))
    button.onclick = () => actions[button.value as keyof TaskActions](task);
}
