export const networkHandlers = {};

export function installNetwork(): void {}
