export const sourcesHandlers = {};

export function startSources(_ready: Promise<unknown>): void {}
