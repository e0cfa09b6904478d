// Gives files to a file input, to the chooser that a button opens, or to a drop zone.

import { type Obstacle, OFFER_FILES_EVENT, WATCH_DROP_EVENT } from "../../shared/act.ts";
import { Failure } from "../../shared/failure.ts";
import type { Upload } from "../../shared/wire.gen.ts";
import { handledElements } from "../snapshot/handled.ts";
import { labelOf } from "../snapshot/label.ts";
import { NAMED_BY_CONTENT, roleOf } from "../snapshot/role.ts";
import { closest } from "../snapshot/tree.ts";
import { wire } from "../wire.ts";
import { aim } from "./aim.ts";
import { HtmlDrag } from "./dragging.ts";
import { announceChange } from "./editing.ts";
import { controlOf, isDisabled } from "./elements.ts";

function transferOf(files: Upload[]): DataTransfer {
  const transfer = new DataTransfer();
  // Firefox hides from the page what a content script adds, so there it goes through the page's own view of the list.
  const items = (transfer.items as { wrappedJSObject?: DataTransferItemList }).wrappedJSObject ?? transfer.items;
  for (const { name, mimeType: type, data = "" } of files) {
    const text = atob(data);
    // Uint8Array.from with a callback takes seconds for a large file.
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    items.add(new File([bytes], name, { type }));
  }
  return transfer;
}

/** A file input need not be visible, since most pages hide it behind a button. */
export function upload(element: Element, files: Upload[], orDrop: boolean): Obstacle | boolean {
  const input = controlOf(element, "input[type=file]") as HTMLInputElement | undefined;
  if (!input) return (orDrop || !takesClicks(element)) && dropFiles(element, files);
  if (isDisabled(input)) return { obstacle: `${labelOf(input)} is disabled` };
  if (files.length > 1 && !input.multiple) {
    throw new Failure("invalid_input", `${labelOf(input)} takes one file, not ${files.length}`);
  }
  input.files = transferOf(files).files;
  announceChange(input);
  return true;
}

function takesClicks(element: Element): boolean {
  const isButton = (each: Element) => NAMED_BY_CONTENT.has(roleOf(each));
  return (
    closest(element, isButton) !== null ||
    getComputedStyle(element).cursor === "pointer" ||
    handledElements().pressed.has(element)
  );
}

export function offerFiles(files: Upload[] | null): void {
  wire.dispatchEvent(new DragEvent(OFFER_FILES_EVENT, { dataTransfer: files && transferOf(files) }));
}

function dropFiles(zone: Element, files: Upload[]): Obstacle | true {
  const spot = aim(zone, { enabled: true, onTop: true }, 0);
  if ("obstacle" in spot) return spot;
  const dataTransfer = transferOf(files);
  const drag = new HtmlDrag(dataTransfer);
  drag.moveTo(zone, spot.point);
  wire.dispatchEvent(new DragEvent(WATCH_DROP_EVENT, { dataTransfer }));
  const accepted = drag.drop(spot.point);
  const wasRead = !wire.dispatchEvent(new DragEvent(WATCH_DROP_EVENT, { cancelable: true }));
  if (accepted && wasRead) return true;
  const hint = "Name the button that asks for the file, or the file input, even a hidden one, as in input[type=file].";
  throw new Failure("not_actionable", `${labelOf(zone)} is no file input, and takes no dropped files`, hint);
}
