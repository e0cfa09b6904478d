// Notices a password field whose type changes, as by a "show password" button. Only the hook sees every shadow root made.
import { WAS_PASSWORD_EVENT } from "../../shared/snapshot.ts";
import { toLowerCase } from "../natives.ts";
import { getter, method } from "../wrappers.ts";

const observe = method(MutationObserver.prototype.observe);
const listen = method(EventTarget.prototype.addEventListener);
const cancel = method(Event.prototype.preventDefault);
const targetOf = getter(MutationRecord.prototype, "target");
const oldValueOf = getter(MutationRecord.prototype, "oldValue");

// The browser iterates over the filter, and the page may have replaced the iterator of arrays by then.
const onlyType = {
  [Symbol.iterator]() {
    let left = 1;
    return { next: () => ({ done: left-- < 1, value: "type" }) };
  },
};
const TYPE_CHANGES = { __proto__: null, subtree: true, attributeOldValue: true, attributeFilter: onlyType };

const observer = new MutationObserver((records) => {
  for (let i = 0; i < records.length; i++) {
    // Worlds share no objects, so the field itself answers the content script's question from now on.
    if (toLowerCase(oldValueOf(records[i]) ?? "") === "password")
      listen(targetOf(records[i]), WAS_PASSWORD_EVENT, confirm);
  }
});

function confirm(event: Event): void {
  cancel(event);
}

export function watchForReveals(root: Document | ShadowRoot): void {
  observe(observer, root, TYPE_CHANGES as unknown as MutationObserverInit);
}
