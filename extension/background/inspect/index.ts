export const inspectHandlers = {};

export function startInspect(_ready: Promise<unknown>): void {}
