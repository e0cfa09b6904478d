export const navigateHandlers = {};
