import { type ConditionsContentMethods, processConditions, processMark } from "../shared/conditions.ts";
import type { Handlers } from "../shared/messages.ts";
import { nextPaint, yieldTasks } from "./act/waiting.ts";
import { dom } from "./snapshot/members.ts";

export const conditionsHandlers: Handlers<ConditionsContentMethods> = {
  readProcess: processConditions,
  readProcessMark: processMark,
  readHidden: () => dom(document).hidden,
  async awaitDrawn() {
    await nextPaint();
    await yieldTasks();
    // They would hold the old styles.
    for (const each of dom(document).getAnimations())
      if (each instanceof CSSTransition && each.playbackRate) each.finish();
    return null;
  },
  async readConditions() {
    const { state } = await navigator.permissions.query({ name: "geolocation" });
    // Only a secure context has the property.
    return { mayLocate: state === "granted", hasServiceWorker: Boolean(navigator.serviceWorker?.controller) };
  },
};
