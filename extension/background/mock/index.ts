// Answers, delays or fails a tab's requests.
import { CHILD_MS } from "../../shared/time.ts";
import type { MockParams, MockResult, MockRule } from "../../shared/wire.gen.ts";
import { inForce } from "../alter/alteration.ts";
import { askTop } from "../alter/conditions.ts";
import { alter, toRemove, withAlterable } from "../alter/index.ts";
import type { Caller } from "../core/caller.ts";
import type { Page, Tab } from "../core/tabs.ts";
import { Mock } from "./mock.ts";

const MAX_MOCKS = 50;
const MAX_BODIES_MB = 32;

const lastIds = new WeakMap<Tab, number>();

export function mock(params: MockParams, caller: Caller): Promise<MockResult> {
  return withAlterable(params, async (page) => {
    const { tab } = page;
    const before = inForce(tab, Mock);
    const remove = toRemove(page, "mock", before, params);
    const added = params.add && newMock(page, params.add, params.owner, params.reset ? [] : before);
    await alter(page, params, caller, { add: added ? [added] : [], remove, need: "mock" });
    if (added) lastIds.set(tab, added.id);
    return {
      id: added?.id,
      mocks: inForce(tab, Mock).map(({ id, rule, hits }) => ({ id, match: rule.match, hits })),
      notes: added && before.length === 0 ? await notesOn(page) : [],
    };
  });
}

function newMock(page: Page, rule: MockRule, owner: string, others: Mock[]): Mock {
  const hint = "Remove some, or reset. A * in match lets one mock take many requests.";
  if (others.length >= MAX_MOCKS) throw page.failure("too_large", `a tab may have at most ${MAX_MOCKS} mocks`, hint);
  const base64 = [rule, ...others.map((each) => each.rule)].reduce((sum, { data = "" }) => sum + data.length, 0);
  if (base64 * 0.75 > MAX_BODIES_MB * 2 ** 20) {
    throw page.failure("too_large", `the bodies of a tab's mocks may have at most ${MAX_BODIES_MB} MB in all`, hint);
  }
  return new Mock(page.tab, (lastIds.get(page.tab) ?? 0) + 1, { match: "", ...rule }, owner);
}

async function notesOn(page: Page): Promise<string[]> {
  const facts = await askTop(page.tab, "readConditions", CHILD_MS);
  if (!facts?.hasServiceWorker) return [];
  return ["While a mock is in force, all of the tab's requests pass the page's service worker by."];
}
