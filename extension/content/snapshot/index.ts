export const snapshotHandlers = {};
