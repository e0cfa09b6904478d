// The tasks that were started in the panel, as the host masked them.
import type { TaskView } from "../../shared/wire.gen.ts";
import { Signal } from "../signal.ts";
import { Turns } from "../turns.ts";

const MAX_TASKS = 50;
/** A fifth of the browser's quota, which the counters behind ids depend on too. */
const MAX_BYTES = 2_000_000;
/** The host bounds every part of a task but the model's last words. */
const MAX_TEXT = 20_000;

export const historyChanged = new Signal<TaskView[]>();
const turns = new Turns<typeof chrome.storage>();

/** The newest first. */
export async function readHistory(): Promise<TaskView[]> {
  return (await chrome.storage.local.get<{ tasks?: TaskView[] }>("tasks")).tasks ?? [];
}

export function remember(task: TaskView): Promise<void> {
  const text = task.text.length > MAX_TEXT ? `${task.text.slice(0, MAX_TEXT).toWellFormed()}…` : task.text;
  return change((tasks) => bounded([{ ...task, text }, ...tasks]));
}

export function forget(id: string): Promise<void> {
  return change((tasks) => tasks.filter((task) => task.id !== id));
}

function change(edit: (tasks: TaskView[]) => TaskView[]): Promise<void> {
  return turns.take(chrome.storage, async () => {
    const tasks = edit(await readHistory());
    await chrome.storage.local.set({ tasks });
    historyChanged.emit(tasks);
  });
}

function bounded(tasks: TaskView[]): TaskView[] {
  let bytes = 0;
  return tasks.slice(0, MAX_TASKS).filter((task) => {
    bytes += new Blob([JSON.stringify(task)]).size;
    return bytes <= MAX_BYTES;
  });
}
