import type { ContentMethods, Handlers } from "../shared/messages.ts";
import { actHandlers } from "./act/index.ts";
import { conditionsHandlers } from "./conditions.ts";
import { inspectHandlers } from "./inspect/index.ts";
import { aimingPastStop, presenceHandlers } from "./presence/index.ts";
import { screenshotHandlers } from "./screenshot/index.ts";
import { snapshotHandlers } from "./snapshot/index.ts";
import { sourcesHandlers } from "./sources/index.ts";
import { storageHandlers } from "./storage/index.ts";
import { trailHandlers, withTrail } from "./trail/agent.ts";

export const handlers: Handlers<ContentMethods> = {
  ...sourcesHandlers,
  ...conditionsHandlers,
  ...presenceHandlers,
  ...inspectHandlers,
  ...screenshotHandlers,
  ...snapshotHandlers,
  ...storageHandlers,
  ...trailHandlers,
  ...aimingPastStop(withTrail(actHandlers)),
};
