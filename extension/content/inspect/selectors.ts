// The little of CSS syntax that the browser offers scripts no parser for.

const ID = 1e6;
const CLASS = 1e3;

/** Calls `visit` for each character outside strings and escapes, with its depth in brackets. */
function scan(text: string, visit: (index: number, depth: number) => void): void {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|./gs)) {
    if (token.length > 1) continue;
    if (")]}".includes(token)) depth--;
    visit(index, depth);
    if ("([{".includes(token)) depth++;
  }
}

/** Splits at a separator that is in no string and no bracket. */
export function splitOutside(text: string, separator: string): string[] {
  const cuts = [-1];
  scan(text, (index, depth) => depth === 0 && text[index] === separator && cuts.push(index));
  return cuts.map((cut, i) => text.slice(cut + 1, cuts[i + 1]).trim()).filter(Boolean);
}

/** The specificity of one selector, as a number to compare. */
export function specificityOf(selector: string): number {
  let [total, flat, from] = [0, "", 0];
  scan(selector, (index, depth) => {
    const character = selector[index] ?? "";
    if (depth > 0 || !"()[]".includes(character)) return;
    const text = selector.slice(from, index);
    from = index + 1;
    if (character === "(" || character === "[") flat += text;
    else if (character === "]") flat += ".attribute";
    else {
      // These count as the strongest of their arguments, and :where() as nothing.
      const name = /:(is|not|has|where)$/i.exec(flat);
      if (name) flat = flat.slice(0, name.index);
      if (name && name[1] !== "where") total += Math.max(0, ...splitOutside(text, ",").map(specificityOf));
    }
  });
  flat += selector.slice(from);
  for (const [, sign] of flat.matchAll(/(#|\.|::?)?(?:\\.|[\w-]|[^\0-\x7f])+/g)) {
    total += sign === "#" ? ID : sign === "." || sign === ":" ? CLASS : 1;
  }
  return total;
}
