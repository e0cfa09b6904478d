// Sees whether the page reads the files of a drop. Many pages accept a drop anywhere, only so that the browser does not
// open the file, and a cancelled event does not tell such a guard from a drop zone.
import { WATCH_DROP_EVENT } from "../../shared/act.ts";
import { eventField, onWire } from "../channel.ts";
import { apply, defineProperty } from "../natives.ts";
import { getter } from "../wrappers.ts";

const { preventDefault } = Event.prototype;
const transferOf = eventField(DragEvent.prototype, "dataTransfer");
const filesOf = getter(DataTransfer.prototype, "files");
const itemsOf = getter(DataTransfer.prototype, "items");

let wasRead = false;

function noteReads(transfer: DataTransfer, name: string, read: (transfer: DataTransfer) => unknown): void {
  const get = () => {
    wasRead = true;
    return read(transfer);
  };
  const descriptor = { __proto__: null, configurable: true, get };
  defineProperty(transfer, name, descriptor);
}

export function watchDrops(): void {
  onWire(WATCH_DROP_EVENT, (event) => {
    if (wasRead) apply(preventDefault, event, []);
    wasRead = false;
    const transfer = transferOf(event);
    if (!transfer) return;
    noteReads(transfer, "files", filesOf);
    noteReads(transfer, "items", itemsOf);
  });
}
