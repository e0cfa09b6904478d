// Chromium with a window holds back a document's first paint until it has content, or for half a second, and drops
// real input meanwhile.
import { dom } from "../snapshot/members.ts";
import { nextPaint } from "./waiting.ts";

const HOLD_MS = 550;

const hasContent = () => performance.getEntriesByName("first-contentful-paint", "paint").length > 0;

export function whyUnpainted(): "hidden" | "new" | "" {
  if (hasContent()) return "";
  if (dom(document).hidden) return "hidden";
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return load?.loadEventEnd && performance.now() > load.loadEventEnd + HOLD_MS ? "" : "new";
}

export async function firstPaint(): Promise<null> {
  const heldUntil = performance.now() + HOLD_MS;
  do await nextPaint();
  while (!hasContent() && performance.now() < heldUntil);
  return null;
}
