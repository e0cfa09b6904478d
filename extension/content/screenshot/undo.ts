// Puts back what a screenshot changed, also if the background never says so.

const steps: (() => void)[] = [];
let timer: ReturnType<typeof setTimeout> | undefined;

export function onUndo(step: () => void): void {
  steps.unshift(step);
}

export function undoBy(time: number): void {
  clearTimeout(timer);
  timer = setTimeout(undoAll, time - Date.now());
}

export function undoAll(): void {
  clearTimeout(timer);
  for (const step of steps.splice(0)) step();
}
