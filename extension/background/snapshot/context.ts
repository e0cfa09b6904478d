// The host tells a secret by the line above it or by its table's first row, which a part of a snapshot may lack.
import { withoutMarks } from "./diff.ts";

/** Gives the lines of `texts` that are among `shown`, which may be a diff, each with the lines that introduce it. */
export function contextOf(shown: string[], ...texts: string[][]): string {
  const wanted = new Set(shown.map(withoutMarks));
  const context: string[] = [];
  for (const lines of wanted.size > 0 ? texts : []) {
    // The first row of a table, or the last line with words, such as the one that begins a PEM key.
    let head = 0;
    let next = 0;
    lines.forEach((line, index) => {
      const continues = isRow(line) ? isRow(lines[index - 1]) : !line.trim().includes(" ");
      if (!continues) head = index;
      if (!wanted.has(line.trim())) return;
      const introduction = continues ? [head, index - 1] : [index - 1];
      if (Math.min(...introduction) > next) context.push("");
      for (const each of [...introduction, index]) {
        if (each < next) continue;
        context.push(lines[each] as string);
        next = each + 1;
      }
    });
    context.push("");
  }
  return context.join("\n");
}

export function isRow(line = ""): boolean {
  return line.includes(" | ");
}
