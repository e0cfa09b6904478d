import { type InspectContentMethods, SUBJECT_EVENT } from "../../shared/inspect.ts";
import type { Handlers } from "../../shared/messages.ts";
import { screenshotHandlers } from "../screenshot/index.ts";
import { labelOf } from "../snapshot/label.ts";
import { elementOf, refOf, withRefs } from "../snapshot/refs.ts";
import { wire } from "../wire.ts";
import { explainStyles } from "./cascade.ts";
import { ancestorsOf } from "./clipping.ts";
import { describeElement } from "./describe.ts";
import { pickedAt, pickedElement, startPicking, stopPicking } from "./picker.ts";
import { measureVitals, watchInteractions } from "./vitals.ts";

watchInteractions();

export const inspectHandlers: Handlers<InspectContentMethods> = {
  ...screenshotHandlers,
  describeElement: ({ ref }) => describeElement(elementOf(ref)),
  explainStyles: ({ ref, matched }) => explainStyles(elementOf(ref), matched),
  measureVitals,
  startPicking,
  stopPicking,
  pickedAt,
  pickedRef() {
    const element = pickedElement();
    return withRefs([element], () => refOf(element));
  },
  handOver({ ref }) {
    const element = elementOf(ref);
    const elements = [element, ...ancestorsOf(element)];
    // Ranges are the one field of an event that carries a node out of a shadow root unchanged.
    const targetRanges = [...elements, document].map(
      (node) => new StaticRange({ startContainer: node, startOffset: 0, endContainer: node, endOffset: 0 }),
    );
    wire.dispatchEvent(new InputEvent(SUBJECT_EVENT, { targetRanges }));
    return [...elements.map((each) => labelOf(each)), "document", "window"];
  },
};
