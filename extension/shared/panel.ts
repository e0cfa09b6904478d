// What the side panel and the background say to each other.
import type { Standing } from "./popup.ts";
import type { ErrorObject, TaskView, ToHost } from "./wire.gen.ts";

export const PANEL_PORT = "panel";

/** The tab that a task would start in. */
export interface PanelSite {
  origin: string;
  standing: Standing;
  paused: boolean;
  connected: boolean;
}

export interface PanelMethods
  extends Pick<ToHost, "stopTask" | "answerTask" | "getModel" | "setModel" | "testModel" | "decide"> {
  site: { params: { windowId: number }; result: PanelSite };
  startTask: { params: { windowId: number; task: string }; result: unknown };
  cancelPicking: { params: null; result: unknown };
  deleteTask: { params: { id: string }; result: unknown };
}

export interface PanelCall {
  id: number;
  method: keyof PanelMethods;
  params: unknown;
}

export type ToPanel =
  | { type: "answer"; id: number; result?: unknown; error?: ErrorObject }
  /** Comes first, and whenever the link or the settings change. */
  | { type: "link"; up: boolean; advice: string }
  | { type: "task"; task: TaskView }
  /** The newest first. */
  | { type: "history"; tasks: TaskView[] };
