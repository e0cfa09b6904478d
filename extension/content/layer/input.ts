// Takes the user's input to Tabwire's own controls before any listener of the page gets it.

// biome-ignore format: a table
export const PRESS_EVENTS = [
  "pointerdown", "mousedown", "touchstart", "pointerup", "mouseup", "touchend", "click", "auxclick", "dblclick", "contextmenu",
];
/** The usual limit of systems. A control that is done stays this long, or the second click would go to the page. */
export const DOUBLE_CLICK_MS = 500;
const KEY_EVENTS = ["keydown", "keypress", "keyup"];

/** Each is shown every trusted event, until one reports that the event is its own. */
export const claims = new Set<(event: Event) => boolean>();

/** Each is called before an agent's input, so that a control which holds the focus can give it back. */
export const beforeAgentInput = new Set<() => void>();

/** Runs before the page's scripts, to be ahead of their listeners, and again since document.open() removes ours. */
export function guardInput(types = [...PRESS_EVENTS, ...KEY_EVENTS]): void {
  for (const type of types) addEventListener(type, offer, true);
}

function offer(event: Event): void {
  if (event.isTrusted && [...claims].some((claim) => claim(event))) event.stopImmediatePropagation();
}
