export const sourcesHandlers = {};

export function installSources(): void {}
