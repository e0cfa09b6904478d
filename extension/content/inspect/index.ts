import { type InspectContentMethods, LOCALS_EVENT, SAFE_LOCALS_EVENT, SUBJECT_EVENT } from "../../shared/inspect.ts";
import type { Handlers } from "../../shared/messages.ts";
import { ancestorsOf } from "../snapshot/clipping.ts";
import { labelOf } from "../snapshot/label.ts";
import { elementOf, refOf, withRefs } from "../snapshot/refs.ts";
import { secretValues } from "../snapshot/secrecy.ts";
import { wire } from "../wire.ts";
import { explainStyles } from "./cascade.ts";
import { describeElement } from "./describe.ts";
import { withoutSecrets } from "./locals.ts";
import { lookUnder, pickedAt, pickedElement, scrollUnder } from "./picked.ts";
import { cancelPicking, nextGesture, showOutline, startPicking } from "./picker.ts";
import { measureVitals, watchInteractions } from "./vitals.ts";

watchInteractions();
wire.addEventListener(LOCALS_EVENT, (event) => {
  const secrets = secretValues();
  const detail = JSON.stringify(JSON.parse((event as CustomEvent<string>).detail), (_, value: unknown) =>
    typeof value === "string" ? withoutSecrets(value, secrets) : value,
  );
  wire.dispatchEvent(new CustomEvent(SAFE_LOCALS_EVENT, { detail }));
});

export const inspectHandlers: Handlers<InspectContentMethods> = {
  describeElement: ({ ref }) => describeElement(elementOf(ref)),
  explainStyles: ({ ref, matched }) => explainStyles(elementOf(ref), matched),
  secretValues,
  measureVitals,
  startPicking,
  cancelPicking,
  nextGesture,
  showOutline,
  lookUnder,
  scrollUnder,
  pickedAt,
  pickedRef() {
    const element = pickedElement();
    return withRefs([element], () => refOf(element));
  },
  handOver({ ref }) {
    const element = elementOf(ref);
    const elements = [element, ...ancestorsOf(element)];
    // An event on a node would swap an element in a shadow root for its host. On a plain target it does not.
    const carrier = new EventTarget();
    wire.dispatchEvent(new MouseEvent(SUBJECT_EVENT, { relatedTarget: carrier }));
    for (const relatedTarget of [...elements, document]) {
      carrier.dispatchEvent(new MouseEvent(SUBJECT_EVENT, { relatedTarget }));
    }
    return [...elements.map((each) => labelOf(each)), "document", "window"];
  },
};
