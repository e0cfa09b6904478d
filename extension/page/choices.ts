// Tells the trail of files that were chosen where no event reaches the document.
import { CHOICE_EVENT } from "../shared/trail.ts";
import { tellContent } from "./channel.ts";
import { apply } from "./natives.ts";
import { getter, intercept, interceptGetter } from "./wrappers.ts";

const isConnected = getter(Node.prototype, "isConnected");
const countOf = getter(FileList.prototype, "length");

export function announceChoices(): void {
  // The page has to read them. Wrapping click() instead would put our frame under its listeners.
  interceptGetter(HTMLInputElement.prototype, "files", (read, input, args) => {
    const files = apply(read, input, args);
    if (files && !isConnected(input) && countOf(files) > 0) tellContent(CHOICE_EVENT, {});
    return files;
  });
  for (const name of ["showOpenFilePicker", "showDirectoryPicker", "showSaveFilePicker"]) {
    intercept(window, name, (open, self, args) => {
      tellContent(CHOICE_EVENT, {});
      return apply(open, self, args);
    });
  }
}
