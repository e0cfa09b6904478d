import { snapshot } from "./operation.ts";

export const snapshotHandlers = { snapshot };

export function startSnapshot(_ready: Promise<unknown>): void {}
