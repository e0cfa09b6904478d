// Finds the element that a call names.
import { Failure } from "../../shared/failure.ts";
import type { ElementObject } from "../../shared/wire.gen.ts";
import type { Located } from "../snapshot/frames.ts";
import { locate } from "../snapshot/locate.ts";
import type { Page } from "../tabs.ts";

/** Null when the call names none. */
export async function chooseElement(page: Page, { ref, selector }: ElementObject): Promise<Located | null> {
  if (!ref && !selector) return null;
  const found = await locate(page, { ref, selector });
  if (found) return found;
  const hint = "Take a snapshot to see what the page holds.";
  throw new Failure(
    "not_actionable",
    `no element matches ${selector?.slice(0, 200).toWellFormed()}`,
    hint,
    page.details,
  );
}
