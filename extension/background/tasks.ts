export const taskHandlers = { showTask: () => ({ watched: false }) };
