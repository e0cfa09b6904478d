export const networkHandlers = {};

export function startNetwork(_ready: Promise<unknown>): void {}
