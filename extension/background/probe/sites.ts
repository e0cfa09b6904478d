// Finds the statement of a script at which a probe belongs.
import type { LineMatch, ProbeRule, ScriptLocation, ScriptPlace } from "../../shared/wire.gen.ts";
import { ask } from "../core/link.ts";
import type { Script } from "./script.ts";

const MAX_CANDIDATES = 40;

export interface Site extends ScriptPlace {
  location: ScriptLocation;
}

/** A file of the right name, and the statement for the line if it has one. */
export interface Finding extends LineMatch {
  site?: Site;
}

/** `like` is the line's text, for a script of an earlier version in which it may have had another number. */
export async function findIn(script: Script, { place, uses }: ProbeRule, like?: string): Promise<Finding[]> {
  const loaded = await script.read(/[\w.-]*$/.exec(place.url)?.[0]);
  if (!loaded) return [];
  const { matches } = await ask("findLine", { script: loaded, place, like });
  const complete = async (match: LineMatch): Promise<Finding> => {
    if (match.rank === 0 || !match.start) return match;
    const [start, end] = [match.start, match.end].map((at) => ({ ...at, scriptId: script.id }));
    const possible = await script.session.send("Debugger.getPossibleBreakpoints", { start, end });
    const locations = possible.locations
      .slice(0, MAX_CANDIDATES)
      .map(({ lineNumber, columnNumber = 0 }) => ({ lineNumber, columnNumber }));
    const { places } = await ask("readPlaces", { script: loaded, locations, uses, line: match.line });
    const sites = places
      .map((each, i) => ({ ...each, location: locations[i] as ScriptLocation }))
      .filter(({ source }) => source.url === match.file && source.line >= match.line);
    return { ...match, site: place.column > 0 ? sites[0] : choose(sites, match.line) };
  };
  return Promise.all(matches.map(complete));
}

/** The line's first statement, unless the probe reads parameters of a function or a loop that starts on the line. */
function choose(sites: Site[], line: number): Site | undefined {
  const next = sites.findIndex(({ source }) => source.line > line);
  return (next < 0 ? sites : sites.slice(0, next + 1)).toSorted((a, b) => b.params - a.params)[0];
}
