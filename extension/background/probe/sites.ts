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
    const { start, end } = match;
    const sitesAt = async (stops: ScriptLocation[]) => {
      const locations = stops.slice(0, MAX_CANDIDATES);
      const { places } = await ask("readPlaces", { script: loaded, locations, uses, line: match.line });
      return places
        .map((each, i) => ({ ...each, location: locations[i] as ScriptLocation }))
        .filter(({ source }) => source.url === match.file && source.line >= match.line);
    };
    let sites = await sitesAt(await stopsBetween(script, start, end));
    if (sites.length === 0) {
      // The line's own statement is out of reach, but a probe that reads parameters belongs inside its function.
      const inner = functionAfter(loaded.code, start);
      if (inner) sites = (await sitesAt(await stopsBetween(script, inner, end))).filter(({ params }) => params > 0);
    }
    return { ...match, site: place.column > 0 ? sites[0] : choose(sites, match.line) };
  };
  return Promise.all(matches.map(complete));
}

/**
 * The places that take a breakpoint. V8 collects the top level of evaluated code, such as a module of webpack's dev
 * server, and from then on names none in a range that touches it. The function at `start` still has its own.
 */
async function stopsBetween(script: Script, start: ScriptLocation, end?: ScriptLocation): Promise<ScriptLocation[]> {
  const list = async (from: ScriptLocation, to?: ScriptLocation, restrictToFunction = false) => {
    const [start, end] = [from, to].map((at) => at && { ...at, scriptId: script.id });
    const possible = await script.session.send("Debugger.getPossibleBreakpoints", { start, end, restrictToFunction });
    return possible.locations.map(({ lineNumber, columnNumber = 0 }) => ({ lineNumber, columnNumber }));
  };
  const all = await list(start, end);
  if (all.length > 0) return all;
  const own = await list(start, end, true);
  const [first, last] = [own[0], own.at(-1)];
  // Those of the functions within it lie between.
  return first && last ? [...(await list(first, last)), last] : [];
}

/** A place in the head of the next function on the same line. */
function functionAfter(code: string, { lineNumber, columnNumber }: ScriptLocation): ScriptLocation | undefined {
  const line = code.split("\n", lineNumber + 1)[lineNumber] ?? "";
  const offset = line.slice(columnNumber).search(/=>|\bfunction\b/);
  return offset < 0 ? undefined : { lineNumber, columnNumber: columnNumber + offset };
}

/** The line's first statement, unless the probe reads parameters of a function or a loop that starts on the line. */
function choose(sites: Site[], line: number): Site | undefined {
  const next = sites.findIndex(({ source }) => source.line > line);
  return (next < 0 ? sites : sites.slice(0, next + 1)).toSorted((a, b) => b.params - a.params)[0];
}
