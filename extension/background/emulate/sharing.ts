// The time zone, Intl's locale, navigator.onLine and speed belong to a process, which a tab can share with others of
// its site, as it does with a window that it has opened. None may reach those.
import { processConditions } from "../../shared/conditions.ts";
import { CHILD_MS } from "../../shared/time.ts";
import { alterations, inForce } from "../alter/alteration.ts";
import { askTop } from "../alter/conditions.ts";
import { end } from "../alter/index.ts";
import { frameConnected } from "../core/frame.ts";
import { type Tab, tabs } from "../core/tabs.ts";
import { emulationOf, Setting, uncovered } from "./setting.ts";

/** A tab in the same process answers as promptly as the one that has just taken the setting. */
const ANSWER_MS = 300;

/** The settings of `tab` that `other` has too, without having asked for them. */
async function leaked(tab: Tab, other: Tab): Promise<Setting[]> {
  if (other === tab) return [];
  const suspects = uncovered(inForce(tab, Setting)).filter(({ name }) => !emulationOf(other)[name]);
  const reached = await Promise.all(suspects.map((setting) => reaches(setting, tab, other)));
  return suspects.filter((_, i) => reached[i]);
}

async function reaches({ name, value }: Setting, tab: Tab, other: Tab): Promise<boolean> {
  if (name === "cpu") return sharesProcess(tab, other);
  const own: Record<string, string> = processConditions();
  if (!(name in own) || own[name] === value) return false;
  const seen: Record<string, string> | undefined = await askTop(other, "readProcess", ANSWER_MS);
  return seen?.[name] === value;
}

/** A slowdown shows in nothing but time. The mark may change between two readings, so `tab` is read on both sides. */
async function sharesProcess(tab: Tab, other: Tab): Promise<boolean> {
  const [before, theirs, after] = await Promise.all(
    [tab, other, tab].map((each) => askTop(each, "readProcessMark", CHILD_MS)),
  );
  return Boolean(theirs) && (theirs === before || theirs === after);
}

/** Another tab that has got a setting of this one. */
export async function findSharer(tab: Tab): Promise<Tab | undefined> {
  const others = [...tabs.values()];
  const leaks = await Promise.all(others.map((other) => leaked(tab, other)));
  return others[leaks.findIndex(({ length }) => length > 0)];
}

export function watchSharing(): void {
  frameConnected.listen(({ id, page }) => {
    if (id !== 0) return;
    for (const tab of alterations.keys()) {
      for (const other of tab === page.tab ? tabs.values() : [page.tab]) {
        const cause = `it reached ${other.id}, which shares the tab's process`;
        void leaked(tab, other).then((settings) => end(tab, settings, cause));
      }
    }
  });
}
