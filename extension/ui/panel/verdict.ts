import { say } from "../../shared/i18n.ts";
import type { TaskView } from "../../shared/wire.gen.ts";

/** Picks a colour in the style sheet. */
export type Tone = "good" | "bad" | "plain" | "busy" | "asking";

/** How a task stands, in a word or two. */
export function verdictOf({ state, ending, success, error }: TaskView): { text: string; tone: Tone } {
  if (state !== "ended") return { text: say(`state_${state}`), tone: state === "asking" ? "asking" : "busy" };
  if (error || !ending) return { text: say("ending_error"), tone: "bad" };
  if (ending === "done" && !success) return { text: say("ending_failed"), tone: "bad" };
  return { text: say(`ending_${ending}`), tone: success ? "good" : ending === "stopped" ? "plain" : "bad" };
}
