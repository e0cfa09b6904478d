// To capture beyond the viewport, Chromium takes the page's scrollbars away, and does not put them back.
import { dom } from "../snapshot/members.ts";
import { onUndo } from "./undo.ts";

const RETRY_MS = 50;
const RETRIES = 5;

export function holdLayout(): void {
  const root = dom(document).documentElement;
  const room = scrollbarRoom();
  const { width } = getComputedStyle(root);
  const held = dom(root).animate({ width: [width, width] }, { fill: "both" });
  onUndo(() => {
    held.cancel();
    rebuildScrollbars(room, RETRIES);
  });
}

function scrollbarRoom(): number {
  const { clientWidth, clientHeight } = dom(document).scrollingElement ?? dom(document).documentElement;
  return innerWidth - clientWidth + innerHeight - clientHeight;
}

/** A change of their style does it, once the page has heard that the capture is over. */
function rebuildScrollbars(room: number, retries: number): void {
  const change = dom(document).documentElement.animate({ scrollbarWidth: ["none", "none"] }, { fill: "both" });
  scrollbarRoom(); // Measuring applies the change.
  change.cancel();
  if (scrollbarRoom() < room && retries > 0) setTimeout(rebuildScrollbars, RETRY_MS, room, retries - 1);
}
