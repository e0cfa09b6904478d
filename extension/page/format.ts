import { MAX_TEXT } from "../shared/messages.ts";
import { Description, type Limits } from "./describe.ts";
import { charCodeAt, indexOf, isObject, slice, toText } from "./natives.ts";
import { plainText } from "./plain.ts";

const LIMITS: Limits = { chars: MAX_TEXT, depth: 4, items: 100, stringChars: 1000 };
const toInteger = parseInt;
const toFloat = parseFloat;

/** Writes the arguments of a console call, from `start` on, as the console would. */
export function format(args: ArrayLike<unknown>, start = 0): string {
  const out = new Description(LIMITS);
  const first = args[start];
  let next = start;
  if (typeof first === "string" && args.length > start + 1 && indexOf(first, "%") >= 0) {
    next = substitute(out, first, args, start + 1);
  }
  for (; next < args.length && !out.full; next++) {
    if (next > start) out.write(" ");
    const plain = typeof args[next] === "object" ? plainText(args[next]) : "";
    if (plain) out.write(plain);
    else out.argument(args[next]);
  }
  // Reading a character makes the engine join the pieces, which would otherwise burden its garbage collector.
  charCodeAt(out.text, 0);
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
