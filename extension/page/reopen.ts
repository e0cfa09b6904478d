// Opening a document anew removes all listeners, and what is written into it can fail before any observer runs.
import { restoreListeners } from "./channel.ts";
import { apply } from "./natives.ts";
import { attempt, getter, intercept, type Original } from "./wrappers.ts";

const stateOf = getter(Document.prototype, "readyState");
const { write } = Document.prototype;

export function outliveReopening(): void {
  intercept(Document.prototype, "open", (original, self, args) => {
    const result = apply(original, self, args);
    restoreListeners();
    return result;
  });
  intercept(Document.prototype, "write", onWrite);
  intercept(Document.prototype, "writeln", onWrite);
}

/** A write to a finished document opens it first. An empty write does just that, and only where the page's would. */
function onWrite(original: Original, self: unknown, args: unknown[]): unknown {
  if (self === document && stateOf(self) !== "loading" && typeof args[0] === "string") {
    attempt(() => apply(write, self, [""]));
    restoreListeners();
  }
  return apply(original, self, args);
}
