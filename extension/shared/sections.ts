// After a hot update, Turbopack serves a chunk and a map that the document never loaded, though the document still
// runs the chunk's other modules. The map has a section for each module, so theirs still hold, at other lines.

interface Section {
  offset: { line: number; column: number };
  map: unknown;
}

/** In the line that starts a module: its id, which is its path. */
const MODULE_ID = /"(\[[\w-]+\]\/[^"]*)", ?\(+(?:function ?\()?__turbopack_context__/;
const NO_ORIGIN = { version: 3, sources: [], mappings: "A" };

/** Gives a map for the modules of `loaded` that are the same in `latest`, or null if there are none. */
export function keptSections(loaded: string, latest: string, latestMap: string): string | null {
  const now = modulesOf(latest);
  const sections = now.size > 0 ? sectionsOf(latestMap) : [];
  const kept: Section[] = [];
  for (const [id, was] of modulesOf(loaded)) {
    const is = now.get(id);
    if (is?.code !== was.code) continue;
    for (const { offset, map } of sections) {
      if (offset.line < is.line || offset.line >= is.end) continue;
      kept.push({ offset: { line: offset.line - is.line + was.line, column: offset.column }, map });
    }
    kept.push({ offset: { line: was.end, column: 0 }, map: NO_ORIGIN });
  }
  return kept.length > 0 ? JSON.stringify({ version: 3, sections: kept }) : null;
}

function sectionsOf(map: string): Section[] {
  try {
    return (JSON.parse(map) as { sections: Section[] }).sections.filter(({ offset }) => offset.line >= 0);
  } catch {
    return [];
  }
}

/** By their ids. A module's first line is left out, since it also closes the one before. */
function modulesOf(chunk: string): Map<string, { line: number; end: number; code: string }> {
  const lines = chunk.split("\n");
  const starts = lines.flatMap((text, line) => {
    const id = text.includes("__turbopack_context__") && MODULE_ID.exec(text.slice(0, 2000))?.[1];
    return id ? [{ id, line }] : [];
  });
  return new Map(
    starts.map(({ id, line }, i) => {
      const end = starts[i + 1]?.line ?? lines.length;
      return [id, { line: line + 1, end, code: lines.slice(line + 1, end).join("\n") }];
    }),
  );
}
