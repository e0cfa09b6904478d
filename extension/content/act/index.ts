export const actHandlers = {};
