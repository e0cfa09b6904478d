export const inspectHandlers = {};

export function installInspect(): void {}
