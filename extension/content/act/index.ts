import { type ActContentMethods, isObstacle } from "../../shared/act.ts";
import { Failure } from "../../shared/failure.ts";
import type { Handlers } from "../../shared/messages.ts";
import { beforeAgentInput } from "../layer/input.ts";
import { isCollapsed } from "../snapshot/clipping.ts";
import { dom } from "../snapshot/members.ts";
import { elementOf, findElement } from "../snapshot/refs.ts";
import { deepActiveElement } from "../snapshot/tree.ts";
import { aim, probe, through } from "./aim.ts";
import { checked, findOption, select, selected, upload } from "./choices.ts";
import { describeField, fill } from "./editing.ts";
import { isVisible } from "./elements.ts";
import { focus, focused } from "./focus.ts";
import { keyDown, keyUp } from "./keyboard.ts";
import { cancelDrag, down, move, up } from "./mouse.ts";
import { scroll } from "./scroll.ts";
import { followNavigation, nextPaint, showsText, yieldTasks } from "./waiting.ts";
import { arm, followMoves, listen, verdict } from "./witness.ts";

listen();

function prepare(): void {
  followNavigation();
  for (const makeWay of beforeAgentInput) makeWay();
}

/** Wraps what changes the page. */
function input<Params extends { deadline: number }, Result>(run: (params: Params) => Result) {
  return (params: Params) => {
    if (Date.now() > params.deadline)
      throw new Failure("timeout", "the page got to the input too late, and dropped it");
    prepare();
    return run(params);
  };
}

/** Wraps what changes the page and has nothing to report. */
function plainInput<Params extends { deadline: number }>(run: (params: Params) => void) {
  return input((params: Params) => {
    run(params);
    return null;
  });
}

function optional(ref: number | undefined): Element | undefined {
  return ref === undefined ? undefined : elementOf(ref);
}

/** The elements that are still there, with their refs. */
function surviving(refs: number[]): Map<Element, number> {
  const elements = new Map<Element, number>();
  for (const ref of refs) {
    const element = findElement(ref);
    if (element) elements.set(element, ref);
  }
  return elements;
}

export const actHandlers: Handlers<ActContentMethods> = {
  actAim({ ref, needs, attempt, arm: arming }) {
    followNavigation();
    followMoves();
    const element = elementOf(ref);
    const found = aim(element, needs, attempt);
    if (!isObstacle(found) && (arming === "always" || (arming === "ifCalm" && found.calm))) arm(element);
    return found;
  },
  actThrough: ({ ref, point }) => through(elementOf(ref), point),
  actProbe: ({ point }) => probe(point),
  actArm: ({ ref }) => arm(elementOf(ref)),
  actVerdict: ({ disarm }) => verdict(disarm),
  actMove: plainInput(({ point }) => move(point)),
  actDown: plainInput(({ point, click }) => down(point, click)),
  actUp: plainInput(({ point, click }) => up(point, click)),
  actCancelDrag: plainInput(cancelDrag),
  actFocus: plainInput(({ ref, caret }) => focus(elementOf(ref), caret)),
  actFocused({ ref }) {
    prepare();
    return focused(optional(ref));
  },
  actKey: plainInput(({ key, down }) => (down ? keyDown(key) : keyUp(key))),
  actField: ({ ref, text }) => describeField(optional(ref) ?? deepActiveElement() ?? dom(document).body, text),
  actFill: plainInput(({ ref, text }) => fill(elementOf(ref), text)),
  actSelect: input(({ ref, options }) => select(elementOf(ref), options)),
  actSelected: ({ ref }) => selected(elementOf(ref)),
  actOption: ({ ref, candidates, option }) => findOption(elementOf(ref), surviving(candidates), option),
  actChecked: ({ ref }) => checked(elementOf(ref)),
  actScroll: input((request) => scroll(optional(request.ref), request)),
  actUpload: input(({ ref, files }) => upload(elementOf(ref), files)),
  actShows: ({ text, refs = [] }) =>
    text ? showsText(text) : [...surviving(refs).keys()].some((each) => isVisible(each) && !isCollapsed(each)),
  actYield: yieldTasks,
  actPaint: nextPaint,
};
