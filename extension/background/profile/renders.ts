// Has the hook of a tab's top frame count renders, in whichever document the tab holds.
import { HOOK_PROPERTY } from "../../shared/messages.ts";
import { MAX_REASONS, MAX_RENDERED, RENDERED_FIELD, type Rendered } from "../../shared/profile.ts";
import { pause } from "../../shared/time.ts";
import type { ProfileComponent } from "../../shared/wire.gen.ts";
import { countOf, textOf } from "../core/capture.ts";
import type { Session } from "../core/debugger.ts";
import { type Frame, frameConnected } from "../core/frame.ts";
import type { Page } from "../core/tabs.ts";
import { listOf } from "../inspect/examination.ts";
import { propertiesOf, type Scripts } from "../inspect/functions.ts";

/** How long after the deadline a hook stops by itself. */
const LINGER_MS = 2000;
const QUIET_MS = 300;
const MAX_QUIET_WAITS = 12;
/** Before its first render, an application may be waiting for its code. */
const CALM_WITHOUT_RENDERS = 4;
/** A page that takes longer to answer is at work. */
const BUSY_MS = 50;
const OBJECT_GROUP = "tabwire-profile";
const SHOWN_REASONS = 3;

export class RenderRecording {
  private readonly frames: Frame[] = [];
  private readonly stopFollowing: () => void;

  /** A frame answers in order, so whatever is asked of it next finds the recording under way. */
  constructor(first: Page, deadline: number) {
    const start = (frame: Frame | undefined, fresh: boolean) => {
      if (!frame) return;
      this.frames.push(frame);
      frame.call("startRenders", { fresh, until: deadline + LINGER_MS }).catch(() => {}); // `stop` finds out.
    };
    start(first.tab.frame(first, 0), false);
    const earlier = new Set(first.tab.pages.values());
    this.stopFollowing = frameConnected.listen((frame) => {
      if (frame.page.tab === first.tab && frame.id === 0) start(frame, !earlier.has(frame.page));
    });
  }

  /** An application often starts only after its document has loaded. */
  async awaitQuiet(): Promise<void> {
    for (let waits = 0, calm = 0, before = 0; waits < MAX_QUIET_WAITS; waits++) {
      const askedAt = Date.now();
      const asking = this.frames.at(-1)?.call("countRenders", null);
      // The new document's frame may have yet to connect.
      const said = (await asking?.catch(() => undefined)) ?? { count: 0, pending: false };
      const working = said.pending || said.count !== before || Date.now() - askedAt > BUSY_MS;
      calm = working ? 0 : calm + 1;
      before = said.count;
      if (calm >= (before > 0 ? 1 : CALM_WITHOUT_RENDERS)) return;
      await pause(QUIET_MS);
    }
  }

  async stop(page: Page, missing: string[]): Promise<ProfileComponent[]> {
    const said = await this.frames.findLast((frame) => frame.page === page)?.call("stopRenders", null);
    if (!said) throw new Error("the page was not being recorded");
    const rendered = listOf(said.rendered, MAX_RENDERED);
    if (!said.found) missing.push("renders: no React or Vue application was found");
    if (said.late) missing.push("the first renders, which count as one mount each");
    if (rendered.length === MAX_RENDERED) missing.push(`components past the first ${MAX_RENDERED}`);
    return rendered.map(({ name, count, reasons, file, inside, usedAt }) => ({
      name: textOf(name, 100),
      count: countOf(count),
      why: whyOf(reasons),
      source: file ? { url: textOf(file, 500), line: 0, column: 0 } : undefined,
      inside: textOf(inside, 1200),
      usedAt: textOf(usedAt, 1200),
    }));
  }

  release(): void {
    this.stopFollowing();
    for (const frame of this.frames) frame.call("releaseRenders", null).catch(() => {}); // The page has gone.
  }
}

function whyOf(said: Rendered["reasons"]): string {
  const reasons = listOf(said, MAX_REASONS)
    .map(({ text, count }) => ({ text: textOf(text, 200), count: countOf(count) }))
    .sort((a, b) => b.count - a.count);
  const texts = reasons.map(({ text, count }) => (reasons.length > 1 ? `${text} (${count})` : text));
  return [...texts.slice(0, SHOWN_REASONS), ...(texts.length > SHOWN_REASONS ? ["…"] : [])].join(" | ");
}

/** Gives each component the place of its function, which the hook holds. */
export async function placeComponents(session: Session, scripts: Scripts, components: ProfileComponent[]) {
  const { result } = await session.send("Runtime.evaluate", {
    expression: `${HOOK_PROPERTY}.${RENDERED_FIELD}`,
    objectGroup: OBJECT_GROUP,
    silent: true,
  });
  try {
    const functions = await propertiesOf(session, result.objectId);
    const place = async (component: ProfileComponent, i: number) => {
      component.source ??= (await scripts.place(functions.get(`${i}`)?.objectId)).source;
    };
    await Promise.all(components.map(place));
  } finally {
    await session.send("Runtime.releaseObjectGroup", { objectGroup: OBJECT_GROUP });
  }
}
