// Shows the tasks that the server tells of, on the page and in the panel.
import { keepPresence } from "../background/tasks/presence.ts";
import { endAllTasks, taskChanged } from "../background/tasks/running.ts";
import type { Panel } from "./panel.ts";
import type { Socket } from "./socket.ts";

export function followTasks(socket: Socket, panel: Panel): void {
  keepPresence();
  taskChanged.listen((task) => task.fromPanel && panel.show(task));
  socket.messages.listen(({ method, params }) => method === "offerTasks" && panel.offer(params === true));
  // A task that has outlived the connection is shown again with the next one.
  socket.changed.listen(() => socket.up || endAllTasks());
}
