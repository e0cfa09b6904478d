import { type ActContentMethods, isObstacle } from "../../shared/act.ts";
import { Failure } from "../../shared/failure.ts";
import type { Handlers } from "../../shared/messages.ts";
import { beforeAgentInput } from "../layer/input.ts";
import { screenBox } from "../screen.ts";
import { pointerTargetAt } from "../snapshot/areas.ts";
import { isCollapsed } from "../snapshot/clipping.ts";
import { elementOf, findElement, refOf, withRefs } from "../snapshot/refs.ts";
import { aim, probe, through } from "./aim.ts";
import { caretToEnd } from "./caret.ts";
import { checked, findOption, select, selected } from "./choices.ts";
import { copyField, describeField, fill, requireField } from "./editing.ts";
import { faceOf, paste } from "./editors.ts";
import { isVisible } from "./elements.ts";
import { offerFiles, upload } from "./files.ts";
import { firstPaint, whyUnpainted } from "./first-paint.ts";
import { focus, focused } from "./focus.ts";
import { arm, followMoves, listen, tapEnded, verdict } from "./input-watch.ts";
import { keyDown, keyUp } from "./keyboard.ts";
import { cancelDrag, down, move, up } from "./mouse.ts";
import { findNamed } from "./named.ts";
import { scroll } from "./scroll.ts";
import { beforeKey, boxState, typedInto } from "./typed.ts";
import { followNavigation, nextPaint, showsText, takeAsked, yieldTasks } from "./waiting.ts";
import { findWithin } from "./within.ts";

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
  actNamed: findNamed,
  actWithin: findWithin,
  actElementAt({ point }) {
    const hit = pointerTargetAt(point.x, point.y);
    return hit ? withRefs([hit], () => refOf(hit)) : { value: null };
  },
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
  actTapped: tapEnded,
  actScreen() {
    const { x, y } = screenBox();
    return { x, y, scale: visualViewport?.scale ?? 1 };
  },
  actMove: plainInput(({ point }) => move(point)),
  actDown: plainInput(({ point, click }) => down(point, click)),
  actUp: plainInput(({ point, click }) => up(point, click)),
  actCancelDrag: plainInput(cancelDrag),
  actFocus: input(({ ref, caret }) => focus(elementOf(ref), caret)),
  actCaretToEnd: plainInput(caretToEnd),
  actBeforeKey: ({ first }) => beforeKey(first),
  actTyped: typedInto,
  actBox: boxState,
  actCopy: ({ ref }) => copyField(elementOf(ref)),
  actPaste: input(({ ref, text }) => paste(requireField(elementOf(ref)), text)),
  actFocused({ ref }) {
    prepare();
    return focused(optional(ref));
  },
  actKey: plainInput(({ key, down }) => (down ? keyDown(key) : keyUp(key))),
  actField: ({ ref, text }) => describeField(elementOf(ref), text),
  actFill: input(({ ref, text }) => fill(elementOf(ref), text).then(() => null)),
  actSelect: input(({ ref, options }) => select(elementOf(ref), options)),
  actSelected: ({ ref }) => selected(elementOf(ref)),
  actOption: ({ ref, candidates, option }) => findOption(elementOf(ref), surviving(candidates), option),
  actChecked: ({ ref }) => checked(elementOf(ref)),
  actScroll: input((request) =>
    scroll(request.ref === undefined ? undefined : faceOf(elementOf(request.ref)), request),
  ),
  actUpload: input(({ ref, files, orDrop }) => upload(elementOf(ref), files, orDrop)),
  actOfferFiles: plainInput(({ files }) => offerFiles(files)),
  actShows: ({ text, refs = [] }) =>
    text ? showsText(text) : [...surviving(refs).keys()].some((each) => isVisible(each) && !isCollapsed(each)),
  actYield: yieldTasks,
  actAsked: takeAsked,
  actPaint: nextPaint,
  actUnpainted: whyUnpainted,
  actFirstPaint: firstPaint,
};
