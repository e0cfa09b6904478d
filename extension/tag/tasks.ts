// Shows the tasks that the server tells of, on the page and in the panel.
import { followTasks as followWithOverlay } from "../background/tasks/presence.ts";
import { noteTask, running, taskChanged } from "../background/tasks/running.ts";
import { errorObject, Failure } from "../shared/failure.ts";
import { say } from "../shared/i18n.ts";
import type { Panel } from "./panel.ts";
import type { Socket } from "./socket.ts";

export function followTasks(socket: Socket, panel: Panel): void {
  followWithOverlay();
  taskChanged.listen((task) => task.fromPanel && panel.show(task));
  socket.messages.listen(({ method, params }) => method === "offerTasks" && panel.offer(params === true));
  // A task that has outlived the connection is shown again with the next one.
  socket.changed.listen(() => {
    if (socket.up) return;
    const error = errorObject(new Failure("no_browser", say("hostLost")));
    for (const task of [...running.values()]) noteTask({ ...task, state: "ended", question: undefined, error });
  });
}
