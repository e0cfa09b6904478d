// Captures through the debugger, which reaches hidden tabs and what lies beyond the viewport.
import type { Stage } from "../../shared/screenshot.ts";
import { LATE, pause, until } from "../../shared/time.ts";
import { type Attachment, type Session, withDebugger } from "../core/debugger.ts";
import type { Page } from "../core/tabs.ts";
import { deviceOf } from "../emulate/setting.ts";
import type { Plan } from "./plan.ts";

/** How long a window must keep its height to count as still. */
const STILL_MS = 200;
/** Kept back from the deadline, so that a capture that hangs is not blamed on the page. */
const MARGIN_MS = 50;

const settled = new WeakSet<Attachment>();

/** Gives a PNG in base64, or null if the window changed size meanwhile. */
export async function captureWithDebugger(
  page: Page,
  stage: Stage,
  plan: Plan,
  deadline: number,
): Promise<string | null> {
  const heightNow = async () => (await chrome.tabs.get(page.tab.number)).height;
  const height = await heightNow();
  const need = plan.beyondViewport
    ? "a screenshot of more than the viewport"
    : "a screenshot of a tab that is not in view";
  return withDebugger(page, need, async (attachment) => {
    // The debugger's bar slides in and shrinks the page, which cuts short a capture that is under way.
    if (stage.visible && !settled.has(attachment)) await stillness(heightNow, deadline);
    settled.add(attachment);
    if ((await heightNow()) !== height) return null;
    const options = plan.beyondViewport ? { clip: await clipOf(page, stage, plan), captureBeyondViewport: true } : {};
    const data = await draw(attachment.root, options, deadline);
    if (data === LATE) throw page.failure("timeout", "the browser did not draw the page in time");
    return (await heightNow()) === height ? data : null;
  });
}

async function stillness(measure: () => Promise<unknown>, deadline: number): Promise<void> {
  let before: unknown;
  do {
    before = await measure();
    await pause(STILL_MS);
  } while ((await measure()) !== before && Date.now() < deadline);
}

/** A clip is measured before the tab's zoom is taken out. */
async function clipOf(page: Page, stage: Stage, { area, scale }: Plan): Promise<Record<string, number>> {
  const pixelRatio = deviceOf(page.tab)?.pixelRatio ?? stage.pixelRatio;
  const zoom = await chrome.tabs.getZoom(page.tab.number);
  const { x, y, width, height } = area;
  return { x: x * zoom, y: y * zoom, width: width * zoom, height: height * zoom, scale: scale / pixelRatio };
}

/** By itself, a capture of a hidden tab may wait for ever. */
async function draw(
  session: Session,
  options: Record<string, unknown>,
  deadline: number,
): Promise<string | typeof LATE> {
  const capture = async () => {
    await session.drawn.take(capture);
    return (await session.send("Page.captureScreenshot", options)).data;
  };
  try {
    return await until(deadline - MARGIN_MS, capture());
  } finally {
    void session.drawn.drop(capture);
  }
}
