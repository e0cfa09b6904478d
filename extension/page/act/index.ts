export const actHandlers = {};

export function installAct(): void {}
