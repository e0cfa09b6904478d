import { snapshot } from "./operation.ts";

export const snapshotHandlers = { snapshot };
