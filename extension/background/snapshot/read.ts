// Reads a page: each frame by itself, and then one within the other.
import { type Attention, quote, type Reading, shorten } from "../../shared/snapshot.ts";
import { LATE } from "../../shared/time.ts";
import type { Control } from "../../shared/wire.gen.ts";
import { isOpen, originOf } from "../core/access.ts";
import { type Frame, FrameGone } from "../core/frame.ts";
import { connectFrame, listFrames } from "../core/injection.ts";
import type { Page } from "../core/tabs.ts";
import { FRAME_MS, knownOwnerOf, type Located, openFrames, ownerOf, unlessGone, unlessStalled } from "./frames.ts";
import { numbered } from "./refs.ts";

const MAX_NOTED_ORIGINS = 3;

export interface ReadOptions {
  viewport?: boolean;
  roots?: Located[];
  /** Takes a frame's last reading again if the frame says that nothing has changed. */
  reuse?: boolean;
  /** The refs that input was aimed at. With them, each part has its `attention`. */
  targets?: number[];
}

export interface PageText {
  title: string;
  scroll: string;
  lines: string[];
  /** The readings that went into it. */
  parts: { frame: Frame; reading: Reading; attention?: Attention }[];
  notes: string[];
}

/** The documents that did not connect in time. Nobody waits for one twice. */
const unreachable = new WeakMap<Page, Set<string>>();
const latest = new WeakMap<Frame, Reading>();

export function readPage(page: Page, options: ReadOptions): Promise<PageText> {
  return new PageReader(page, options).read();
}

export function controlsOf({ parts }: PageText): Control[] {
  return parts.flatMap(({ reading }) => reading.controls);
}

class PageReader {
  private readonly parts: PageText["parts"] = [];
  private readonly notes = new Set<string>();
  private pairing: Promise<{ inElement: Map<number, Frame>; unplaced: Frame[] }> | undefined;

  constructor(
    private readonly page: Page,
    private readonly options: ReadOptions,
  ) {}

  async read(): Promise<PageText> {
    const { page, parts } = this;
    const top = openFrames(page).find(({ id }) => id === 0);
    if (!top) throw new FrameGone();
    const { roots } = this.options;
    const lines = roots ? await this.readRoots(top, roots) : await this.readWhole(top);
    const reading = parts.find(({ frame }) => frame === top)?.reading;
    const title = `Page ${quote(shorten(reading?.title ?? "", 200))}`;
    for (const part of parts) if (part.reading.note) this.notes.add(part.reading.note);
    return { title, scroll: reading?.scroll ?? "", lines, parts, notes: [...this.notes] };
  }

  private async readWhole(top: Frame): Promise<string[]> {
    let lines = await this.linesOf(top);
    // Nothing says where they are, or whether they show.
    for (const frame of (await this.pairing)?.unplaced ?? []) {
      const title = `iframe of ${originOf(frame.site)}, within a frame that is not allowed`;
      lines = lines.concat(title, indented(await this.linesOfInner(frame), ""));
    }
    return lines;
  }

  private async readRoots(top: Frame, roots: Located[]): Promise<string[]> {
    const byFrame = Map.groupBy(roots, ({ frame }) => frame);
    const frames = new Set([top, ...byFrame.keys()]);
    const refsIn = (frame: Frame) => byFrame.get(frame)?.map(({ ref }) => ref) ?? [];
    return (await Promise.all([...frames].map((frame) => this.linesOf(frame, refsIn(frame))))).flat();
  }

  private async linesOf(frame: Frame, roots?: number[]): Promise<string[]> {
    const reading = await this.readFrame(frame, roots);
    if (reading.frames.length === 0) return reading.lines;
    this.pairing ??= this.pairFrames();
    const { inElement } = await this.pairing;
    const contents = new Map<number, string[]>();
    await Promise.all(
      reading.frames.map(async ({ ref, line }) => {
        const inner = inElement.get(ref);
        contents.set(line, inner ? await this.linesOfInner(inner) : ["(not allowed, not loaded or not answering)"]);
      }),
    );
    return reading.lines.flatMap((line, index) => [line, ...indented(contents.get(index) ?? [], line)]);
  }

  private async linesOfInner(frame: Frame): Promise<string[]> {
    const read = () => unlessGone(frame, this.linesOf(frame), ["(the frame is loading)"]);
    // A frame that was asked for gets all the time that the call has.
    const lines = await (this.options.roots ? read() : unlessStalled(frame, read));
    return lines === LATE ? ["(the frame does not answer; snapshot its ref to wait for it)"] : lines;
  }

  private async readFrame(frame: Frame, roots: number[] | undefined): Promise<Reading> {
    const { viewport = false, reuse, targets } = this.options;
    const isWhole = !viewport && !roots;
    const earlier = isWhole && reuse ? latest.get(frame) : undefined;
    const asked = frame.ask("readFrame", { viewport, roots, known: earlier?.version, targets });
    const { reading = earlier as Reading, attention } = await numbered(frame, asked);
    if (isWhole) latest.set(frame, reading);
    this.parts.push({ frame, reading, attention });
    return reading;
  }

  private async pairFrames(): Promise<{ inElement: Map<number, Frame>; unplaced: Frame[] }> {
    const deadline = Date.now() + FRAME_MS;
    const places = (await listFrames(this.page.tab)).filter(({ page, id }) => page === this.page && id !== 0);
    const closed = places.filter(({ site, ancestors }) => !isOpen(site, ancestors));
    const origins = [...new Set(closed.map(({ site }) => originOf(site)))].slice(0, MAX_NOTED_ORIGINS);
    if (origins.length > 0) this.notes.add(`Frames that are not allowed are left out: ${origins.join(", ")}`);

    const inElement = new Map<number, Frame>();
    const unplaced: Frame[] = [];
    const pair = async (place: (typeof places)[number]) => {
      const frame = await connectFrame(place, unreachable.get(this.page)?.has(place.documentId) ? 0 : deadline);
      if (frame === LATE) {
        unreachable.set(this.page, (unreachable.get(this.page) ?? new Set<string>()).add(place.documentId));
        return;
      }
      const owner = knownOwnerOf(frame) ?? (await unlessStalled(frame, () => ownerOf(frame)));
      if (owner === LATE) return;
      if (owner) inElement.set(owner.ref, frame);
      else if (closed.some(({ site }) => site === place.ancestors[0])) unplaced.push(frame);
    };
    // A frame that cannot be reached says so in its place in the text.
    await Promise.allSettled(places.filter((place) => !closed.includes(place)).map(pair));
    return { inElement, unplaced: unplaced.sort((a, b) => a.id - b.id) };
  }
}

function indented(lines: string[], under: string): string[] {
  const indent = " ".repeat(under.length - under.trimStart().length + 2);
  return lines.map((line) => indent + line);
}
