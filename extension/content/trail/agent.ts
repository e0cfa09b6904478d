// The trail's answers to the background, and the steps of an agent that leave no event to go by.

import type { ActContentMethods } from "../../shared/act.ts";
import type { Handlers } from "../../shared/messages.ts";
import type { TrailContentMethods } from "../../shared/trail.ts";
import { requireField } from "../act/editing.ts";
import { isEditable } from "../act/focus.ts";
import { dom } from "../snapshot/members.ts";
import { Namer } from "../snapshot/name.ts";
import { elementOf } from "../snapshot/refs.ts";
import { allRoots } from "../snapshot/tree.ts";
import { switchTrail } from "./index.ts";
import { deedOf, finish, flush, later, outlet } from "./outbox.ts";
import { forgetPreludes } from "./preludes.ts";
import { isListed, Rivalry } from "./rivals.ts";
import { screenOfTrail } from "./screen.ts";
import { byAttribute, byFieldName, byId, byTestId, quote, tagSelector } from "./selectors.ts";
import { Sighting } from "./sighting.ts";
import { subjectAt } from "./subject.ts";
import { noteEdit } from "./typing.ts";

function matching(selector: string): Element[] {
  return allRoots().flatMap((root) => [...dom(root).querySelectorAll(selector)]);
}

function byPosition(element: Element): string {
  const [outer, tag] = [dom(element).parentElement, tagSelector(element)];
  if (!outer || outer === dom(document).documentElement) return tag;
  const position = [...dom(outer).children].filter((each) => tagSelector(each) === tag).indexOf(element) + 1;
  const [anchor = byPosition(outer)] = [...byTestId(outer), ...byId(outer)];
  return `${anchor} > ${tag}:nth-of-type(${position})`;
}

function selectorOfFrame(holder: Element): string {
  const tag = tagSelector(holder);
  const path = /^(?:\w+:\/\/[^/]+)?([a-z_./-]{2,})(?:[?#]|$)/i.exec(dom(holder).getAttribute("src") ?? "")?.[1];
  const attributes = [...byAttribute(holder, "title"), ...byTestId(holder), ...byId(holder)];
  const selectors = [
    ...attributes.map((each) => tag + each),
    ...byFieldName(holder),
    ...(path ? [`${tag}[src*=${quote(path)}]`] : []),
    tag,
  ];
  return selectors.find((selector) => matching(selector).length === 1) ?? byPosition(holder);
}

export const trailHandlers: Handlers<TrailContentMethods> = {
  trailFlush() {
    flush();
    return screenOfTrail();
  },
  trailSwitch({ on }) {
    switchTrail(on);
    return null;
  },
  trailHover({ ref, x, y }) {
    if (!outlet.send) return null;
    finish();
    forgetPreludes(true);
    const [element, time] = [elementOf(ref), Date.now()];
    const on = (x ?? y) === undefined ? subjectAt(element, undefined).on : new Sighting(element);
    later(() => deedOf({ action: "hover", x, y }, on, { time }));
    return null;
  },
  trailFrame: ({ ref }) => ({ selector: selectorOfFrame(elementOf(ref)), frame: true }),
  trailMatches(place) {
    const rivalry = new Rivalry(place, new Namer(), isListed);
    return matching(rivalry.selector).some((each) => rivalry.has(each));
  },
};

export function withTrail(act: Handlers<ActContentMethods>): Handlers<ActContentMethods> {
  return {
    ...act,
    actPaste(params) {
      if (outlet.send) noteEdit(requireField(elementOf(params.ref)), params.text);
      return act.actPaste(params);
    },
    actFill(params) {
      const field = requireField(elementOf(params.ref));
      if (outlet.send && isEditable(field)) noteEdit(field, params.text);
      return act.actFill(params);
    },
    async actScroll(params) {
      if (!outlet.send) return act.actScroll(params);
      finish();
      forgetPreludes();
      const { ref, direction, pages, pixels } = params;
      const [on, time] = [ref === undefined ? undefined : new Sighting(elementOf(ref), !direction), Date.now()];
      const remark = await act.actScroll(params);
      if (typeof remark === "string") later(() => deedOf({ action: "scroll", direction, pages, pixels }, on, { time }));
      return remark;
    },
  };
}
