// Tells whether a field's text can be typed again key by key, and what of the typing a replay would leave out.
import { later, unfinished } from "./outbox.ts";

/** As much as `act` types. */
const MAX_TYPED = 2000;
/** The host looks for errors for far longer after a lapse, so a burst needs only one. */
const BURST_MS = 400;

let lapsedAt = 0;

unfinished.add(() => {
  lapsedAt = 0;
});

/** Notes input that no step will give again. It becomes a gap only if an error follows it. */
export function noteLapse(time = Date.now(), end = time): void {
  if (time >= lapsedAt && end - lapsedAt < BURST_MS) return;
  lapsedAt = end;
  later(() => ({ kind: "lapse", time, end }));
}

/** The characters that were keyed into one field. They never leave the page. */
export class Strokes {
  private keys: string[] = [];
  private hasNew = false;

  add(character: string): void {
    if (this.keys.push(character) > MAX_TYPED) this.keys.shift();
    // An Enter that the page takes is a step of its own.
    this.hasNew ||= character !== "\n";
  }

  takeBack(): void {
    this.keys.pop();
  }

  restart(): void {
    this.keys = [];
  }

  /** Takes the text that an edit ended with, and reports whether the keys give it. */
  give(text: string, time: number, end: number): boolean {
    const keys = this.keys.join("");
    if (this.hasNew && keys !== text) noteLapse(time, end);
    this.hasNew = false;
    const isTyped = text !== "" && text.length <= MAX_TYPED && keys.endsWith(text);
    this.keys = isTyped ? [...text] : [];
    return isTyped;
  }
}
