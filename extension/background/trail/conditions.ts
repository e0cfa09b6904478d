// Remembers which emulation and mocks a tab had when, since one may have ended by the time that its trail is read.
import type { TrailContext } from "../../shared/wire.gen.ts";
import type { Alteration } from "../alter/alteration.ts";
import { alteredChanged, reported } from "../alter/reports.ts";
import type { Tab } from "../core/tabs.ts";
import { emulationFrom, Setting } from "../emulate/setting.ts";
import { Mock } from "../mock/mock.ts";

const MAX_CHANGES = 50;
/** Bounds the bodies, in base64, that are kept of mocks that have ended. */
const MAX_ENDED_CHARS = 2 << 20;

const histories = new WeakMap<Tab, { time: number; inForce: Alteration[] }[]>();

export function followConditions(): void {
  alteredChanged.listen((tab) => {
    const inForce = (reported.get(tab) ?? []).filter(
      (each) => each instanceof Mock || (each instanceof Setting && each.name !== "shown"),
    );
    const history = [...(histories.get(tab) ?? []), { time: Date.now(), inForce }];
    const ended = () => [...new Set(history.flatMap((each) => each.inForce))].filter((each) => !inForce.includes(each));
    const charsOf = (each: Alteration) => (each instanceof Mock ? (each.rule.data?.length ?? 0) : 0);
    while (history.length > MAX_CHANGES || ended().reduce((sum, each) => sum + charsOf(each), 0) > MAX_ENDED_CHARS)
      history.shift();
    if (tab.closed) histories.delete(tab);
    else histories.set(tab, history);
  });
}

/** Gives all that was in force at any of the times. Of a setting, that is its last value. */
export function conditionsAt(tab: Tab, times: number[]): TrailContext {
  const history = histories.get(tab) ?? [];
  const states = times.toSorted((a, b) => a - b).map((at) => history.findLast(({ time }) => time <= at)?.inForce ?? []);
  const all = [...new Set(states.flat())];
  // A mock that was used up ends in a replay just as it did here.
  const isSpent = (each: Alteration) => each instanceof Mock && each.hits === each.rule.times;
  const varied = all.filter(
    (each) => !(isSpent(each) ? states.slice(0, 1) : states).every((state) => state.includes(each)),
  );
  const names = [...new Set(varied.map(({ name }) => name))].join(", ");
  return {
    emulation: emulationFrom(all.filter((each) => each instanceof Setting)),
    mocks: all.filter((each) => each instanceof Mock).map(({ rule }) => rule),
    gaps: names ? [`${names} held for only a part of it, and a replay has that from the start`] : [],
  };
}
