// Selects, custom dropdowns and checkboxes.

import type { ActContentMethods, Obstacle } from "../../shared/act.ts";
import { Failure } from "../../shared/failure.ts";
import { labelOf } from "../snapshot/label.ts";
import { dom, matches } from "../snapshot/members.ts";
import { announceChange } from "./editing.ts";
import { controlOf, holds, isDisabled, isVisible, quoted, squeezed } from "./elements.ts";
import { moveFocus } from "./focus.ts";

const LISTED_OPTIONS = 20;
const NATIVE_TOGGLE = "input[type=checkbox], input[type=radio]";
const DROPDOWN = "[role=combobox], [role=listbox], [aria-haspopup]:not([aria-haspopup=false])";

type Result<M extends keyof ActContentMethods> = ActContentMethods[M]["result"];

function labelOfOption(option: Element): string {
  if (option instanceof HTMLOptionElement) return squeezed(option.label);
  return squeezed(dom(option).ariaLabel ?? dom(option).textContent ?? "");
}

/** A label wins over a value, and the exact spelling over another letter case. */
function pick<T extends Element>(control: Element, options: T[], wanted: string): T | Obstacle {
  const text = squeezed(wanted);
  const valueIn = (each: T) =>
    each instanceof HTMLOptionElement
      ? each.value
      : (dom(each).getAttribute("data-value") ?? dom(each).getAttribute("value"));
  const option =
    options.find((each) => labelOfOption(each) === text) ??
    options.find((each) => valueIn(each) === wanted) ??
    options.find((each) => labelOfOption(each).toLowerCase() === text.toLowerCase());
  if (option) return isDisabled(option) ? { obstacle: `the option ${quoted(wanted)} is disabled` } : option;
  const listed = options.slice(0, LISTED_OPTIONS).map((each) => quoted(labelOfOption(each)));
  if (options.length > listed.length) listed.push(`${options.length - listed.length} more`);
  return { obstacle: `${labelOf(control)} has no option ${quoted(wanted)}; it shows ${listed.join(", ") || "none"}` };
}

function selectOf(element: Element): HTMLSelectElement | undefined {
  const select = controlOf(element, "select") as HTMLSelectElement | undefined;
  return select && isVisible(select) ? select : undefined;
}

export function selected(element: Element): string[] {
  return [...(selectOf(element)?.selectedOptions ?? [])].map(labelOfOption);
}

export function select(element: Element, wanted: string[]): Result<"actSelect"> {
  const control = selectOf(element);
  if (!control && (dom(element).closest(DROPDOWN) || dom(element).querySelector(DROPDOWN))) return null;
  if (!control) {
    const hint = "Click it, then click the option.";
    throw new Failure("not_actionable", `${labelOf(element)} is not a select, a combobox or a listbox`, hint);
  }
  if (!control.multiple && wanted.length !== 1) {
    throw new Failure("invalid_input", `${labelOf(control)} takes one option, not ${wanted.length}`);
  }
  if (isDisabled(control)) return { obstacle: `${labelOf(control)} is disabled` };
  const chosen = new Set<HTMLOptionElement>();
  for (const each of wanted) {
    const option = pick(control, [...control.options], each);
    if (!(option instanceof Element)) return option;
    chosen.add(option);
  }
  moveFocus(control);
  for (const option of control.options)
    if (control.multiple || chosen.has(option)) option.selected = chosen.has(option);
  const labels = selected(control);
  announceChange(control);
  return { wanted: labels };
}

export function findOption(control: Element, candidates: Map<Element, number>, wanted: string): Result<"actOption"> {
  const box = dom(control).closest(DROPDOWN) ?? dom(control).querySelector(DROPDOWN) ?? control;
  const ids = `${dom(box).getAttribute("aria-controls")} ${dom(box).getAttribute("aria-owns")}`.split(" ");
  const root = dom(box).getRootNode() as Document | ShadowRoot;
  const lists = box.role === "listbox" ? [box] : ids.flatMap((id) => dom(root).getElementById(id) ?? []);
  const isOwn = (option: Element) => lists.length === 0 || [control, ...lists].some((list) => holds(list, option));
  // The options on show may be another dropdown's, or on their way out.
  const shown = box.ariaExpanded === "false" ? [] : [...candidates.keys()].filter(isVisible).filter(isOwn);
  const option = pick(control, shown, wanted);
  if (!(option instanceof Element)) return { ...option, open: shown.length > 0 || box.ariaExpanded === "true" };
  const several = dom(option).closest("[aria-multiselectable=true]") !== null;
  return { ref: candidates.get(option) ?? 0, selected: several && option.ariaSelected === "true" };
}

export function checked(element: Element): Result<"actChecked"> {
  const aria = "[aria-checked], [aria-pressed]";
  const control = matches(element, aria) ? element : (controlOf(element, NATIVE_TOGGLE) ?? controlOf(element, aria));
  if (!control) {
    throw new Failure("not_actionable", `${labelOf(element)} is not a checkbox, a radio or a switch`, "Use click.");
  }
  const label = labelOf(control);
  if (control instanceof HTMLInputElement) {
    return { label, checked: control.indeterminate ? "mixed" : control.checked, radio: control.type === "radio" };
  }
  const state = control.ariaChecked ?? control.ariaPressed;
  return { label, checked: state === "mixed" ? state : state === "true", radio: control.role === "radio" };
}
