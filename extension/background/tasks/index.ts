// Follows the tasks that the host runs, for the panel, the page and the history.
import type { TaskAudience, TaskView } from "../../shared/wire.gen.ts";
import { link } from "../link.ts";
import { closeUnfinished, remember } from "./history.ts";
import { isWatched } from "./panel.ts";
import { keepPresence } from "./presence.ts";
import { endAllTasks, noteTask, taskChanged } from "./running.ts";

export const taskHandlers = { showTask };

export function startTasks(): void {
  keepPresence();
  void closeUnfinished();
  taskChanged.listen((task) => task.fromPanel && void remember(task));
  link.changed.listen(() => link.up || endAllTasks());
}

/** The host's loop waits for this answer, so nothing here waits for a page or the disk. */
function showTask(task: TaskView): TaskAudience {
  noteTask(task);
  return { watched: isWatched() };
}
