import { MAX_TEXT } from "../shared/messages.ts";
import { Description, type Limits } from "./describe.ts";
import { charCodeAt, indexOf, isObject, slice, toText } from "./natives.ts";
import { plainText } from "./plain.ts";

const LIMITS: Limits = { chars: MAX_TEXT, depth: 4, items: 100, stringChars: 1000 };
const toInteger = parseInt;
const toFloat = parseFloat;

/** Writes the arguments of a console call, from `start` on, as the console would. */
export function format(args: ArrayLike<unknown>, start = 0): string {
  const first = args[start];
  const isTemplate = typeof first === "string" && args.length > start + 1 && indexOf(first, "%") >= 0;
  const text = (!isTemplate && plainLine(args, start)) || describedLine(args, start, isTemplate);
  // Reading a character makes the engine join the pieces, which would otherwise burden its garbage collector.
  charCodeAt(text, 0);
  return text;
}

/** Gives "" unless all of the arguments are short texts or plain values, as in most calls. */
function plainLine(args: ArrayLike<unknown>, start: number): string {
  let line = "";
  for (let i = start; i < args.length; i++) {
    const value = args[i];
    const text = typeof value === "string" ? value : plainText(value);
    if (text === "" || line.length + text.length >= MAX_TEXT) return "";
    line += i > start ? ` ${text}` : text;
  }
  return line;
}

function describedLine(args: ArrayLike<unknown>, start: number, isTemplate: boolean): string {
  const out = new Description(LIMITS);
  let next = isTemplate ? substitute(out, args[start] as string, args, start + 1) : start;
  for (; next < args.length && !out.full; next++) {
    if (next > start) out.write(" ");
    out.argument(args[next]);
  }
  return out.text;
}

/** Fills in the format specifiers, and returns the index of the first argument that is left. */
function substitute(out: Description, template: string, args: ArrayLike<unknown>, first: number): number {
  let next = first;
  let done = 0;
  for (let at = indexOf(template, "%"); at >= 0 && !out.full; at = indexOf(template, "%", done)) {
    out.write(slice(template, done, at));
    const letter = template[at + 1];
    done = at + 2;
    if (letter === "%") out.write("%");
    else if (letter && next < args.length && indexOf("sdifoOc", letter) >= 0) specifier(out, letter, args[next++]);
    else {
      out.write("%");
      done = at + 1;
    }
  }
  out.write(slice(template, done));
  return next;
}

function specifier(out: Description, letter: string, value: unknown): void {
  if (letter === "s") out.argument(value);
  else if (letter === "o" || letter === "O") out.value(value, null);
  else if (letter !== "c") {
    // Converting an object would call its toString.
    const digits = isObject(value) ? "" : toText(value);
    out.write(toText(letter === "f" ? toFloat(digits) : toInteger(digits, 10)));
  }
}
