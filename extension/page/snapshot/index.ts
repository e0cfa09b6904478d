export const snapshotHandlers = {};

export function installSnapshot(): void {}
