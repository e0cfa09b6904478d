import { say } from "../shared/i18n.ts";
import type { Standing } from "../shared/popup.ts";

/** What agents can do with a site. Without a host the rules may be unknown, and no agent gets in anyway. */
export function describeStanding(standing: Standing, now: { connected: boolean; paused: boolean }): string {
  if (!now.connected && standing !== "unsupported") return say("standing_offline");
  return say(standing === "allowed" && now.paused ? "allowedButPaused" : `standing_${standing}`);
}
