// What the popup and the background say to each other.

export const POPUP_PORT = "popup";

export type Standing = "allowed" | "ask" | "denied" | "unsupported";

export interface PopupState {
  connected: boolean;
  /** Why there is no connection, or what is wrong with it. */
  problem: string;
  paused: boolean;
  /** Whether what is done on allowed sites is kept. */
  trail: boolean;
  site: { origin: string; standing: Standing };
  /** Sites that an agent was refused. */
  requests: string[];
  /** The tabs with emulation or mocks in force. */
  altered: { tab: string; texts: string[] }[];
  /** Why the last command had no effect. */
  failure: string;
  /** The picker has started, and the popup is in its way. */
  picking: boolean;
}

export type PopupCommand =
  | { type: "decide"; origin: string; allow: boolean }
  | { type: "dismiss"; origin: string }
  | { type: "pick" }
  | { type: "restore" }
  | { type: "pause"; paused: boolean };
