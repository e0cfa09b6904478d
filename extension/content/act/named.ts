// Finds by role and name what the snapshot gives no ref: a heading, a cell, or mere text.

import type { ActContentMethods } from "../../shared/act.ts";
import { type Fit, fitOf, isBetter } from "../../shared/naming.ts";
import { isCollapsed } from "../snapshot/clipping.ts";
import { dom, matches } from "../snapshot/members.ts";
import { Namer } from "../snapshot/name.ts";
import { elementOf, refOf, withRefs } from "../snapshot/refs.ts";
import { roleOf } from "../snapshot/role.ts";
import { isDotted } from "../snapshot/secrecy.ts";
import { styleOf } from "../snapshot/style.ts";
import { childrenOf, closest, isOffLimits, shadowRootOf } from "../snapshot/tree.ts";
import { isVisible } from "./elements.ts";

type Method = ActContentMethods["actNamed"];

/** Their children are a value or a fallback. */
const LEAVES = "audio, canvas, iframe, select, textarea, video";

class Search {
  readonly found = new Map<Element, Fit>();
  private readonly namer = new Namer();

  constructor(
    private readonly role: string | undefined,
    private readonly name: string | undefined,
  ) {}

  /** Gives the text that is shown within an element, less that of the matches. */
  visit(element: Element): string {
    const style = styleOf(element);
    if (style.display === "none" || isOffLimits(element)) return "";
    const readable = style.visibility === "visible" && !isDotted(style);
    let text = "";
    if (!matches(element, LEAVES)) {
      for (const child of childrenOf(element, shadowRootOf(element))) {
        text += typeof child === "string" ? (readable ? child : "") : this.visit(child);
      }
    }
    const fit = this.fitOf(element, text);
    if (fit && isVisible(element) && !isCollapsed(element)) this.found.set(element, fit);
    // What is around a match is none itself.
    if (fit && (!this.role || this.found.has(element))) return "\0";
    return style.display === "inline" && !matches(element, "br") ? text : ` ${text} `;
  }

  private fitOf(element: Element, text: string): Fit | undefined {
    // An element without a box leaves its text to the one around it.
    if (!this.role) return styleOf(element).display === "contents" ? undefined : fitOf(text, this.name);
    if (roleOf(element) !== this.role) return undefined;
    const [byName, byText] = [fitOf(this.namer.nameOf(element, this.role), this.name), fitOf(text, this.name)];
    return byName && !(byText && isBetter(byText, byName)) ? byName : byText;
  }
}

export function findNamed({ role, name, roots }: Method["params"]): Method["result"] {
  const search = new Search(role, name);
  for (const root of roots?.map(elementOf) ?? [dom(document).documentElement]) {
    if (!closest(root, isOffLimits)) search.visit(root);
  }
  const all = [...search.found];
  const top = all.reduce<Fit>((best, [, fit]) => (isBetter(fit, best) ? fit : best), "letters");
  const best = all.filter(([, fit]) => fit === top).map(([element]) => element);
  return withRefs(best, () =>
    best.map((element) => ({ ref: refOf(element), role: roleOf(element) || "text", fit: top })),
  );
}
