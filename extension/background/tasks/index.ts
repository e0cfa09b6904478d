// Follows the tasks that the host runs, for the panel, the page and the history.
import { errorObject, Failure } from "../../shared/failure.ts";
import { say } from "../../shared/i18n.ts";
import type { TaskAudience, TaskView } from "../../shared/wire.gen.ts";
import { link } from "../link.ts";
import { remember } from "./history.ts";
import { isWatched } from "./panel.ts";
import { followTasks } from "./presence.ts";
import { noteTask, running, taskChanged } from "./running.ts";

export const taskHandlers = { showTask };

export function startTasks(): void {
  followTasks();
  taskChanged.listen((task) => task.state === "ended" && task.fromPanel && void remember(task));
  link.changed.listen(() => link.up || endAll());
}

/** The host's loop waits for this answer, so nothing here waits for a page or the disk. */
function showTask(task: TaskView): TaskAudience {
  noteTask(task);
  return { watched: isWatched() };
}

/** Tasks end with their host, which then cannot say so. */
function endAll(): void {
  const error = errorObject(new Failure("no_browser", say("hostLost")));
  for (const task of [...running.values()]) noteTask({ ...task, state: "ended", question: undefined, error });
}
