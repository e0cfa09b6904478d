// Changes what a tab takes its device, its user and its network for.
import { CHILD_MS } from "../../shared/time.ts";
import type { EmulateParams, EmulateResult, Emulation } from "../../shared/wire.gen.ts";
import { inForce } from "../alter/alteration.ts";
import { askTop } from "../alter/conditions.ts";
import { alter, withAlterable } from "../alter/index.ts";
import type { Caller } from "../core/caller.ts";
import type { Page } from "../core/tabs.ts";
import { conversing } from "../network/index.ts";
import { localeOf, timezoneOf } from "./names.ts";
import { redraw } from "./redraw.ts";
import { emulationOf, NEUTRAL, Setting } from "./setting.ts";
import { findSharer } from "./sharing.ts";

export { watchSharing as startEmulate } from "./sharing.ts";

export function emulate(params: EmulateParams, caller: Caller): Promise<EmulateResult> {
  return withAlterable(params, async (page) => {
    const asked = { ...params.emulation };
    asked.locale &&= localeOf(asked.locale);
    asked.timezone &&= timezoneOf(asked.timezone);
    const names = (Object.keys(asked) as (keyof Emulation)[]).filter((name) => asked[name] !== undefined);
    const add = names
      .filter((name) => params.trial || asked[name] !== NEUTRAL[name])
      .map((name) => new Setting(name, asked[name], params.owner, name === "device" ? params.device : undefined));
    // A device comes with its own size.
    const remove = inForce(page.tab, Setting).filter(
      ({ name }) => !params.trial && (params.reset || names.includes(name) || (name === "viewport" && asked.device)),
    );
    await alter(page, params, caller, { add, remove, need: "emulate", verify: () => requireUnshared(page) });
    await redraw(page.tab, [...add, ...remove]);
    return { emulation: emulationOf(page.tab), notes: await notesOn(page, asked) };
  });
}

async function requireUnshared(page: Page): Promise<void> {
  const other = await findSharer(page.tab);
  if (!other) return;
  const message = `a locale, a time zone, offline or cpu would also reach ${other.id}, which shares this tab's process`;
  throw page.failure("unsupported", message, "Open the page in a tab of its own, with navigate's open.");
}

async function notesOn(page: Page, { geolocation, network = "online" }: Emulation): Promise<string[]> {
  if (!geolocation && network === "online") return [];
  const facts = await askTop(page.tab, "readConditions", CHILD_MS);
  const notes: string[] = [];
  if (!facts) return notes;
  if (geolocation && !facts.mayLocate) {
    notes.push(
      "The page gets the location only once the user lets the site have it, which Tabwire cannot do for them.",
    );
  }
  if (network !== "online" && facts.hasServiceWorker) {
    notes.push("The page's service worker keeps the real network, since it serves other tabs too.");
  }
  if (network !== "online" && [...page.tab.frames].some((frame) => conversing.has(frame))) {
    notes.push("A WebSocket that is open already keeps the real network. To try its loss, close it with eval.");
  }
  return notes;
}
