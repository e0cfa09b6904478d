// Lays out what a walk found as lines of text.
import { DEV_OVERLAY, escapeRefs, type Reading, shorten } from "../../shared/snapshot.ts";
import { squeeze } from "./name.ts";
import { refOf } from "./refs.ts";
import { type Described, textOfControl } from "./state.ts";

/** Any line fits in a reply by itself, even if each of its characters has to be spelled out. */
const MAX_LINE = 2000;
const MAX_DEPTH = 8;

export type Token =
  | string
  | { kind: "control"; control: Described; hasContent: boolean }
  /** Starts a row or a heading, whose content stays on one line. */
  | { kind: "join"; prefix: string }
  /** Words of our own, such as `dialog "Sign in"`. A title takes a line to itself, even in a row. */
  | { kind: "title" | "remark"; text: string }
  /** Around what a user is meant to notice at once, such as an alert. */
  | { kind: "announce" | "unannounce" }
  | { kind: "break" | "cell" | "unjoin" | "indent" | "outdent" | "nothing" };

export function layOut(tokens: Token[]): Pick<Reading, "lines" | "controls" | "frames" | "announced"> {
  const writer = new Writer();
  for (const token of tokens) writer.write(token);
  writer.endLine();
  const { lines, controls, frames, announced } = writer;
  return { lines, controls, frames, announced };
}

class Writer {
  readonly lines: string[] = [];
  readonly controls: Reading["controls"] = [];
  readonly frames: Reading["frames"] = [];
  readonly announced: string[] = [];
  private announcers = 0;
  private isAnnounced = false;
  private prose = "";
  private line = "";
  /** What goes before the next content of this line, and is dropped if there is none. */
  private lead = "";
  private cells = 0;
  private joins = 0;
  private depth = 0;

  write(token: Token): void {
    if (typeof token === "string") {
      this.prose += token;
      if (this.announcers > 0 && token.trim()) this.isAnnounced = true;
      return;
    }
    switch (token.kind) {
      case "break":
        this.separate();
        break;
      case "control":
        this.addControl(token.control, token.hasContent);
        break;
      case "title":
        this.endLine();
        this.append(token.text);
        this.endLine();
        break;
      case "remark":
        this.separate();
        this.append(token.text);
        this.separate();
        break;
      case "join":
        if (this.joins++ > 0 && token.prefix) this.separate();
        else this.endLine();
        this.lead += token.prefix;
        break;
      case "unjoin":
        this.joins--;
        this.separate();
        break;
      case "cell":
        this.takeProse();
        if (this.cells++ > 0) this.lead += "| ";
        break;
      case "announce":
      case "unannounce":
        this.announcers += token.kind === "announce" ? 1 : -1;
        break;
      case "indent":
      case "outdent":
        this.separate();
        this.depth += token.kind === "indent" ? 1 : -1;
        break;
    }
  }

  endLine(): void {
    this.takeProse();
    if (this.line) {
      const indent = "  ".repeat(Math.min(this.depth, MAX_DEPTH));
      for (const piece of wrap(this.line.toWellFormed())) {
        this.lines.push(indent + piece);
        if (this.isAnnounced) this.announced.push(piece);
      }
    }
    this.isAnnounced = false;
    this.line = this.lead = "";
    this.cells = 0;
  }

  private addControl(control: Described, hasContent: boolean): void {
    const { element, role, name, value, checked, disabled } = control;
    const ref = refOf(element);
    this.controls.push({ ref, role, name: listed(name), value: value && listed(value), checked, disabled });
    this.separate();
    this.append(textOfControl(control, ref, hasContent));
    if (role === "iframe") {
      this.endLine();
      this.frames.push({ ref, line: this.lines.length - 1 });
    } else this.separate();
  }

  private separate(): void {
    if (this.joins > 0) this.takeProse();
    else this.endLine();
  }

  private takeProse(): void {
    const text = this.prose && squeeze(this.prose);
    this.prose = "";
    if (text) this.append(text.startsWith(`${DEV_OVERLAY} "`) ? `\\${escapeRefs(text)}` : escapeRefs(text));
  }

  private append(text: string): void {
    this.line += (this.line ? " " : "") + this.lead + text;
    this.lead = "";
    this.isAnnounced ||= this.announcers > 0;
  }
}

/** A name or a value for the list of controls, where it cannot be broken into lines. */
function listed(text: string): string {
  return shorten(text, MAX_LINE).toWellFormed();
}

/** Breaks a long line at spaces, or failing that between characters. */
function wrap(line: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  while (line.length - start > MAX_LINE) {
    const stretch = line.slice(start, start + MAX_LINE);
    const space = stretch.lastIndexOf(" ");
    // A piece that began with a bracket could pass for a ref.
    const length = space > 0 ? space : stretch.replace(/[^[\udc00-\udfff][[\udc00-\udfff]{0,8}$/, "").length;
    pieces.push(stretch.slice(0, length));
    start += space > 0 ? length + 1 : length;
  }
  pieces.push(line.slice(start));
  return pieces;
}
