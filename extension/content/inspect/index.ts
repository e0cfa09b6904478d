export const inspectHandlers = {};
