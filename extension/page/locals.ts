// Keeps the variables of the frame that threw a value, as they were then, in case it goes uncaught.
import { LOCALS_EVENT, SAFE_LOCALS_EVENT } from "../shared/inspect.ts";
import { eventField, onWire, tellContent } from "./channel.ts";
import type { Named } from "./frameworks/fields.ts";
import { describeValues } from "./inspect/values.ts";
import { append, dictionary, getOwnPropertyDescriptor, is, isObject, keys, now, parse } from "./natives.ts";
import { countHit } from "./probes.ts";
import { WeakTable } from "./weak.ts";
import { attempt } from "./wrappers.ts";

/** A primitive has no identity, so an equal one that comes later than this is taken for another. */
const PRIMITIVE_MS = 1000;

interface Kept {
  probeId: number;
  locals: Record<string, string>;
}

const ofObjects = new WeakTable<Kept | undefined>();
let ofPrimitive: (Kept & { thrown: unknown; time: number }) | undefined;
let safeLocals: Kept["locals"] | undefined;

const detailOf = eventField(CustomEvent.prototype, "detail");

export function listenForSafeLocals(): void {
  onWire(SAFE_LOCALS_EVENT, (event) => {
    safeLocals = parse(detailOf(event));
  });
}

/** The debugger calls this at each throw. `names` has the original names, and `scopes` the innermost first. */
export function keepLocals(probeId: number, thrown: unknown, names: object, scopes: object[]): void {
  if (isObject(thrown) && ofObjects.get(thrown)) return; // It is thrown on, and its stack is still the first one.
  const seen = dictionary<true>();
  const values: Named[] = [];
  for (let i = 0, scope = scopes[0]; scope; scope = scopes[++i]) {
    const own = keys(scope);
    for (let k = 0, key = own[0]; key; key = own[++k]) {
      const name: string = getOwnPropertyDescriptor(names, key)?.value ?? key;
      const holder = scope;
      const variable = key;
      const found = attempt(() => getOwnPropertyDescriptor(holder, variable)); // It may not be initialised yet.
      if (found && !seen[name]) append(values, { name, value: found.value });
      seen[name] = true;
    }
  }
  const locals = dictionary<string>() as Record<string, string>;
  const described = describeValues(values, []);
  for (let i = 0, each = described[0]; each; each = described[++i]) locals[each.name] = each.text;
  if (isObject(thrown)) ofObjects.set(thrown, { probeId, locals });
  else ofPrimitive = { probeId, locals, thrown, time: now() };
}

export function takeLocals(thrown: unknown): Record<string, string> | undefined {
  const isRecent = ofPrimitive && is(ofPrimitive.thrown, thrown) && now() - ofPrimitive.time < PRIMITIVE_MS;
  const kept = isRecent ? ofPrimitive : ofObjects.get(thrown);
  if (!kept) return undefined;
  if (isObject(thrown)) ofObjects.set(thrown, undefined);
  else ofPrimitive = undefined;
  countHit(kept.probeId);
  // Only the content script knows the secret fields, and at the throw it could not answer: a paused page runs no listener.
  safeLocals = undefined;
  tellContent(LOCALS_EVENT, kept.locals);
  return safeLocals;
}
