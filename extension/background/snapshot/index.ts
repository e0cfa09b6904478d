export const snapshotHandlers = {};

export function startSnapshot(_ready: Promise<unknown>): void {}
