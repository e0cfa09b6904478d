// What `emulate` and `mock` ask of the content script.

/** The conditions that all documents of a process have in common, spelt as `emulate` takes them. */
export function processConditions() {
  const { locale, timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return { locale, timezone: timeZone, network: navigator.onLine ? "online" : "offline" };
}

/** Documents that give the same mark share a process: its heap's exact size, which Chromium keeps for 50 ms. */
export function processMark(): string {
  // Two processes with alike pages can have the same size to the byte, which this garbage sets apart.
  new Uint8Array(Math.floor(Math.random() * 2 ** 20)).fill(1, 0, 1);
  const { memory } = performance as { memory?: { usedJSHeapSize: number; totalJSHeapSize: number } };
  // Without site isolation the sizes are rounded, and tell nothing.
  return memory && memory.usedJSHeapSize % 100_000 ? `${memory.usedJSHeapSize}/${memory.totalJSHeapSize}` : "";
}

export interface ConditionsContentMethods {
  readProcess: { params: null; result: ReturnType<typeof processConditions> };
  readProcessMark: { params: null; result: string };
  readHidden: { params: null; result: boolean };
  awaitDrawn: { params: null; result: null };
  readConditions: { params: null; result: { mayLocate: boolean; hasServiceWorker: boolean } };
}
