// Accessible names, after the W3C's Accessible Name Computation, with Chromium's choices where it leaves any.

import { generatedText } from "./generated.ts";
import { dom, matches, tagOf } from "./members.ts";
import { FIELDS, NAMED_BY_CONTENT, roleOf } from "./role.ts";
import { isDotted, isSecret } from "./secrecy.ts";
import { styleOf } from "./style.ts";
import { childrenOf, isOffLimits, parentOf, shadowRootOf } from "./tree.ts";
import { dotted, fieldValue } from "./value.ts";

const DEFAULT_CAPTIONS = new Map([
  ["submit", "Submit"],
  ["image", "Submit"],
  ["reset", "Reset"],
]);
const CAPTION_TAGS = new Map([
  ["fieldset", "legend"],
  ["table", "caption"],
  ["svg", "title"],
]);
/** Below this, a name takes only text, which needs no call stack. */
const MAX_DEPTH = 100;
const LABELABLE = new Set(["button", "input", "meter", "output", "progress", "select", "textarea"]);
const UNSPOKEN = new Set(["script", "style", "noscript", "template", "desc", "title", "iframe"]);
/** Containers whose content is no part of the name of what is around them. */
export const APART = new Set(["alertdialog", "dialog", "group", "listbox", "menu", "tree", "grid", "tabpanel"]);

export function squeeze(text: string): string {
  if (!/[^\S ]|\u200b| {2}/.test(text)) return text.trim();
  return text
    .replace(/[\s\u200b]{2,}|[^\S ]/g, " ")
    .replaceAll("\u200b", "")
    .trim();
}

/** Computes names. It remembers which label belongs to what, so it must not outlive a change to the page. */
export class Namer {
  private readonly labelsByRoot = new Map<Node, Map<Element, HTMLLabelElement[]>>();
  private readonly offLimits = new Map<Element, boolean>();
  private readonly captionsByRoot = new Map<Node, Set<string>>();
  private depth = 0;
  /** How many labels and captions the text at hand is within. */
  private labelling = 0;

  /** `mayGenerate` rules out text from ::before and ::after, for an element without a shadow root. */
  constructor(private readonly mayGenerate: (element: Element) => boolean = () => true) {}

  nameOf(element: Element, role: string): string {
    const seen = new Set<Element>().add(element);
    return (
      squeeze(this.referenced(element, seen)) ||
      squeeze(this.declared(element, seen)) ||
      (NAMED_BY_CONTENT.has(role) && squeeze(this.content(element, seen, false))) ||
      squeeze(
        dom(element).getAttribute("title") ||
          dom(element).getAttribute("placeholder") ||
          dom(element).getAttribute("aria-placeholder") ||
          (element instanceof HTMLInputElement && element.type === "file" ? "Choose File" : ""),
      )
    );
  }

  /** Says that a walk has come to an element, which is then known to be within nothing that is off limits. */
  noteReached(element: Element): void {
    this.offLimits.set(element, false);
  }

  /** The text within an element. */
  textOf(element: Element): string {
    return squeeze(this.content(element, new Set([element]), false));
  }

  /** Whether an element is the caption of a field, which a library may have given a handler to act as a label. */
  captionsAField(element: Element): boolean {
    const id = dom(element).getAttribute("id");
    if (!id) return false;
    const root = dom(element).getRootNode() as Document | ShadowRoot;
    let ids = this.captionsByRoot.get(root);
    if (!ids) {
      const isField = (each: Element) => FIELDS.has(roleOf(each)) || roleOf(each) === "radiogroup";
      const fields = [...dom(root).querySelectorAll("[aria-labelledby]")].filter(isField);
      ids = new Set(fields.flatMap((field) => dom(field).getAttribute("aria-labelledby")?.split(/\s+/) ?? []));
      this.captionsByRoot.set(root, ids);
    }
    return ids.has(id);
  }

  /** The `labels` property searches the whole document for each element, which is quadratic on a long page. */
  protected labelsOf(element: Element): HTMLLabelElement[] {
    if (!LABELABLE.has(tagOf(element)) && !tagOf(element).includes("-")) return [];
    const root = dom(element).getRootNode() as Document | ShadowRoot;
    let labels = this.labelsByRoot.get(root);
    if (!labels) {
      labels = new Map();
      for (const label of dom(root).querySelectorAll("label")) {
        const { control } = label;
        if (control) labels.set(control, [...(labels.get(control) ?? []), label]);
      }
      this.labelsByRoot.set(root, labels);
    }
    return labels.get(element) ?? [];
  }

  /** Labels share their ancestors, and each step up asks the browser for a closed shadow root. */
  private isWithinOffLimits(element: Element | null): boolean {
    const passed: Element[] = [];
    let within: boolean | undefined;
    for (let each = element; each && within === undefined; each = parentOf(each)) {
      passed.push(each);
      within = this.offLimits.get(each) ?? (isOffLimits(each) || undefined);
    }
    for (const each of passed) this.offLimits.set(each, within ?? false);
    return within ?? false;
  }

  private referenced(element: Element, seen: Set<Element>): string {
    const ids = dom(element).getAttribute("aria-labelledby");
    if (ids === null) return "";
    const root = dom(element).getRootNode() as Document | ShadowRoot;
    const targets = ids
      ? ids.split(/\s+/).map((id) => dom(root).getElementById(id))
      : dom(element).ariaLabelledByElements;
    const texts = (targets ?? []).map((target) => {
      if (!target || this.isWithinOffLimits(target)) return "";
      if (target === element) return this.declared(element, seen) || this.content(element, seen, false);
      if (seen.has(target)) return "";
      return this.asLabel(() => this.spoken(target, seen, isHidden(target, styleOf(target)), false));
    });
    return texts.join(" ");
  }

  private asLabel(read: () => string): string {
    this.labelling++;
    const text = read();
    this.labelling--;
    return text;
  }

  /** The name from an attribute, a label or a caption. */
  private declared(element: Element, seen: Set<Element>): string {
    const own = dom(element).getAttribute("aria-label")?.trim();
    if (own) return own;
    const labels = this.labelsOf(element).filter((label) => !seen.has(label) && !this.isWithinOffLimits(label));
    const labelled = labels.map((label) => this.asLabel(() => this.part(label, seen, false))).join(" ");
    if (labelled.trim()) return labelled;
    const tag = tagOf(element);
    if (tag === "img" || tag === "area") return dom(element).getAttribute("alt") ?? "";
    if (tag === "option") return (element as HTMLOptionElement).label;
    if (tag === "input" && element instanceof HTMLInputElement) {
      const { type } = element;
      if (type !== "button" && !DEFAULT_CAPTIONS.has(type)) return "";
      return (type === "image" && element.alt) || element.value || (DEFAULT_CAPTIONS.get(type) ?? "");
    }
    const captionTag = CAPTION_TAGS.get(tag);
    const caption = captionTag && dom(element).querySelector(`:scope > ${captionTag}`);
    if (!caption) return "";
    return tag === "svg" ? caption.textContent : this.part(caption, seen, false);
  }

  private content(element: Element, seen: Set<Element>, hiddenToo: boolean): string {
    if (this.depth > MAX_DEPTH) return plainTextOf(element);
    const style = styleOf(element);
    const shown = (data: string) => (isDotted(style) ? dotted(data) : transformed(data, style.textTransform));
    let text = "";
    const root = shadowRootOf(element);
    this.depth++;
    for (const child of childrenOf(element, root)) {
      text += typeof child === "string" ? shown(child) : this.part(child, seen, hiddenToo);
    }
    this.depth--;
    if (!root && !this.mayGenerate(element)) return text;
    return generatedText(element, "::before") + text + generatedText(element, "::after");
  }

  /** What an element adds to the name of another. */
  private part(element: Element, seen: Set<Element>, hiddenToo: boolean): string {
    if (seen.has(element) || UNSPOKEN.has(tagOf(element)) || isOffLimits(element)) return "";
    if (tagOf(element) === "br") return " ";
    const style = styleOf(element);
    if (!hiddenToo && isHidden(element, style)) return "";
    const role = roleOf(element);
    if (APART.has(role) && tagOf(element) !== "select" && !(role === "listbox" && this.labelling > 0)) return " ";
    const text = this.spoken(element, seen, hiddenToo, true);
    return style.display === "inline" || style.display === "contents" ? text : ` ${text} `;
  }

  private spoken(element: Element, seen: Set<Element>, hiddenToo: boolean, followReferences: boolean): string {
    seen.add(element);
    if (isSecret(element)) return " ";
    if (FIELDS.has(roleOf(element)) || tagOf(element) === "select") {
      return ` ${fieldValue(element) ?? this.content(element, seen, hiddenToo)} `;
    }
    if (roleOf(element) === "listbox") {
      const chosen = [...dom(element).querySelectorAll('[role=option][aria-selected="true"]')];
      const options = chosen.filter((option) => !this.isWithinOffLimits(option));
      return ` ${options.map((option) => this.part(option, seen, hiddenToo)).join(" ")} `;
    }
    if (tagOf(element) === "slot") return this.content(element, seen, hiddenToo);
    const given = (followReferences && this.referenced(element, seen).trim()) || this.declared(element, seen);
    if (given) return ` ${given} `;
    const text = this.content(element, seen, hiddenToo);
    const title = text.trim() ? null : dom(element).getAttribute("title");
    return title ? ` ${title} ` : text;
  }
}

function plainTextOf(start: Element): string {
  const pending: (Element | string)[] = [start];
  let text = "";
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next === "string") text += next;
    else if (isPlain(next)) for (const child of childrenOf(next, shadowRootOf(next)).reverse()) pending.push(child);
  }
  return text;
}

function isPlain(element: Element): boolean {
  if (UNSPOKEN.has(tagOf(element)) || matches(element, "textarea, select") || isOffLimits(element)) return false;
  const style = styleOf(element);
  return !isHidden(element, style) && !isDotted(style) && !isSecret(element);
}

function isHidden(element: Element, style: CSSStyleDeclaration): boolean {
  return (
    style.display === "none" || style.visibility !== "visible" || dom(element).getAttribute("aria-hidden") === "true"
  );
}

function transformed(text: string, transform: string): string {
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  return transform === "capitalize" ? text.replace(/(?<!\S)\p{L}/gu, (letter) => letter.toUpperCase()) : text;
}
