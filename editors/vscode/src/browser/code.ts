/** What `nmhost` puts where it has masked a secret or cut a long line. */
const LEFT_OUT = /\*\*\*(?:\([^)]*\))?|…$/;

const withoutSpaces = (text: string) => text.replace(/\s+/g, "");

/**
 * Finds the line that the page ran in a file's text, as near to where the page had it as can be. Lines count from 1.
 * A file without it is another project's, or has been changed there.
 */
export function findLine(text: string, code: string, near: number): number | undefined {
  const pieces = withoutSpaces(code).split(LEFT_OUT);
  let nearest: number | undefined;
  text.split("\n").forEach((line, i) => {
    const nearer = nearest === undefined || Math.abs(i + 1 - near) < Math.abs(nearest - near);
    if (nearer && consistsOf(withoutSpaces(line), pieces)) nearest = i + 1;
  });
  return nearest;
}

/** Anything may stand between two pieces. */
function consistsOf(line: string, [first = "", ...others]: string[]): boolean {
  const last = others.pop();
  if (last === undefined || !line.startsWith(first)) return line === first;
  let end = first.length;
  for (const piece of others) {
    const start = line.indexOf(piece, end);
    if (start < 0) return false;
    end = start + piece.length;
  }
  return line.slice(end).endsWith(last);
}
