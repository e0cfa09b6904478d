import type { TaskView } from "../../shared/wire.gen.ts";
import { Signal } from "../signal.ts";

/** The tasks that have not ended, by id. */
export const running = new Map<string, TaskView>();
export const taskChanged = new Signal<TaskView>();

export function noteTask(task: TaskView): void {
  if (task.state === "ended") running.delete(task.id);
  else running.set(task.id, task);
  taskChanged.emit(task);
}
