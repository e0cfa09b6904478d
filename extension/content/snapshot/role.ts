// ARIA roles, as Chromium assigns them.
import { dom, tagOf } from "./members.ts";

const words = (list: string) => new Set(list.split(" "));

/** Roles whose content is their name. */
export const NAMED_BY_CONTENT = words(
  "button checkbox link menuitem menuitemcheckbox menuitemradio option radio switch tab treeitem",
);
/** Roles whose content is their value. */
export const FIELDS = words("combobox searchbox slider spinbutton textbox");
const ARIA_CONTROLS = new Set([...NAMED_BY_CONTENT, ...FIELDS, "listbox"]);
const CONTROLS = new Set([...ARIA_CONTROLS, ...words("color date time video audio")]);
const OTHER_ROLES = words(
  "alert alertdialog application article banner cell columnheader complementary contentinfo dialog document " +
    "figure form grid gridcell group heading img list listitem log main menu menubar meter navigation none " +
    "progressbar radiogroup region row rowgroup rowheader scrollbar search separator status table tablist " +
    "tabpanel timer toolbar tooltip tree treegrid",
);
const SYNONYMS = new Map([
  ["presentation", "none"],
  ["image", "img"],
]);

const table = (roles: Record<string, string>) =>
  new Map(Object.entries(roles).flatMap(([role, keys]) => keys.split(" ").map((key) => [key, role])));

const BY_TAG = table({
  button: "button",
  cell: "td th",
  dialog: "dialog",
  group: "fieldset",
  heading: "h1 h2 h3 h4 h5 h6",
  iframe: "iframe frame",
  img: "img",
  meter: "meter",
  option: "option",
  progressbar: "progress",
  row: "tr",
  table: "table",
  textbox: "textarea",
});
const BY_INPUT_TYPE = table({
  button: "button submit reset image file",
  checkbox: "checkbox",
  color: "color",
  date: "date datetime-local month week",
  radio: "radio",
  searchbox: "search",
  slider: "range",
  spinbutton: "number",
  time: "time",
});

export function isControlRole(role: string): boolean {
  return CONTROLS.has(role);
}

/** The role, or "" for an element without one that matters here. */
export function roleOf(element: Element): string {
  const declared = declaredRole(element);
  if (declared && declared !== "none") return declared;
  const native = nativeRole(element);
  // What can be operated cannot be mere presentation.
  return declared && !CONTROLS.has(native) && native !== "iframe" ? "" : native;
}

/** The role of an element without attributes, where its tag alone says it. */
export function bareRoleOf(tag: string): string | undefined {
  return BY_TAG.get(tag) ?? (tag === "div" || tag === "span" ? "" : undefined);
}

function declaredRole(element: Element): string | undefined {
  return dom(element)
    .getAttribute("role")
    ?.toLowerCase()
    .split(/\s+/)
    .map((role) => SYNONYMS.get(role) ?? role)
    .find((role) => ARIA_CONTROLS.has(role) || OTHER_ROLES.has(role));
}

function nativeRole(element: Element): string {
  const tag = tagOf(element);
  if (tag === "a" || tag === "area")
    return dom(element).hasAttribute("href") || dom(element).hasAttribute("xlink:href") ? "link" : "";
  if (tag === "summary") return element.parentElement instanceof HTMLDetailsElement ? "button" : "";
  if (tag === "object") return (element as HTMLObjectElement).contentWindow ? "iframe" : "";
  if (tag === "video" || tag === "audio") return dom(element).hasAttribute("controls") ? tag : "";
  if (tag === "input" && element instanceof HTMLInputElement) {
    const role = BY_INPUT_TYPE.get(element.type) ?? "textbox";
    return element.list && ["textbox", "searchbox", "spinbutton"].includes(role) ? "combobox" : role;
  }
  if (tag === "select" && element instanceof HTMLSelectElement) {
    return element.multiple || element.size > 1 ? "listbox" : "combobox";
  }
  return isEditor(element) ? "textbox" : (BY_TAG.get(tag) ?? "");
}

/** Whether an element is the root of editable content. */
export function isEditor(element: Element): element is HTMLElement {
  if (tagOf(element) === "body" && dom(document).designMode === "on") return true;
  return (
    dom(element).hasAttribute("contenteditable") &&
    element instanceof HTMLElement &&
    dom(element).isContentEditable &&
    !dom(dom(element).parentElement)?.isContentEditable
  );
}
