// Hands the variables of a frame that throws to the hook, which shows them if the error goes uncaught.
import type { Protocol } from "devtools-protocol";
import { HOOK_PROPERTY } from "../../shared/messages.ts";
import type { ScriptPlace } from "../../shared/wire.gen.ts";
import { ask } from "../core/link.ts";
import { keyOf, LIBRARY, type Script } from "./script.ts";

type CallFrame = Protocol.Debugger.CallFrame;
type Places = Map<string, Pick<ScriptPlace, "library" | "renamed"> | undefined>;

const MAX_FRAMES = 30;
const INNER_SCOPES = ["block", "catch", "local"];

/** By location, since reading a map takes longer than all the rest. */
const known = new WeakMap<Script, Places>();

export async function keepLocals(
  probeId: number,
  { callFrames, data }: Protocol.Debugger.PausedEvent,
  scriptOf: (id: string) => Script | undefined,
): Promise<void> {
  const frames = callFrames.slice(0, MAX_FRAMES);
  for (const frame of frames) {
    const script = scriptOf(frame.location.scriptId);
    if (!script || LIBRARY.test(script.url)) continue;
    const place = await placeOf(script, frame, frames);
    if (!place || place.library) continue;
    const scopes = ownScopes(frame).map(({ object: { objectId } }) => ({ objectId }));
    if (scopes.length === 0) return;
    const { objectId, value, unserializableValue } = data ?? {};
    const names = Object.fromEntries(place.renamed.map(({ original, generated }) => [generated, original]));
    await script.session.send("Runtime.callFunctionOn", {
      objectId: scopes[0]?.objectId,
      functionDeclaration: `function (id, thrown, names, ...scopes) { ${HOOK_PROPERTY}.keepLocals(id, thrown, names, scopes); }`,
      arguments: [{ value: probeId }, { objectId, value, unserializableValue }, { value: names }, ...scopes],
      silent: true,
    });
    return;
  }
}

/** The innermost first. Those of code outside any function are its module's. */
function ownScopes({ scopeChain }: CallFrame): Protocol.Debugger.Scope[] {
  const outer = scopeChain.findIndex(({ type }) => !INNER_SCOPES.includes(type));
  const local = scopeChain.findIndex(({ type }) => type === "local");
  return scopeChain.slice(0, (local >= 0 ? local : outer) + 1).filter(({ type }) => type !== "global");
}

async function placeOf(script: Script, frame: CallFrame, frames: CallFrame[]) {
  if (!script.hasMap) return { library: false, renamed: [] };
  const places: Places = known.get(script) ?? new Map();
  known.set(script, places);
  if (!places.has(keyOf(frame.location))) {
    const asked = frames.filter(({ location }) => location.scriptId === script.id);
    const locations = asked.map(({ location: { lineNumber, columnNumber = 0 } }) => ({ lineNumber, columnNumber }));
    const loaded = await script.read();
    const answer = loaded?.map ? await ask("readPlaces", { script: loaded, locations }) : undefined;
    for (const [i, each] of asked.entries()) {
      places.set(keyOf(each.location), answer?.places[i] ?? { library: false, renamed: [] });
    }
  }
  return places.get(keyOf(frame.location));
}
