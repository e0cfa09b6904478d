export const actHandlers = {};

export function startAct(_ready: Promise<unknown>): void {}
