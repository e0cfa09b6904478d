// Finds by role and name what the snapshot gives no ref: a heading, a cell, or mere text.

import type { ActContentMethods } from "../../shared/act.ts";
import { type Fit, fitOf, isBetter } from "../../shared/naming.ts";
import { quote, shorten } from "../../shared/snapshot.ts";
import { isCollapsed } from "../snapshot/clipping.ts";
import { labelOf } from "../snapshot/label.ts";
import { dom, matches } from "../snapshot/members.ts";
import { Namer, squeeze } from "../snapshot/name.ts";
import { elementOf, refOf, withRefs } from "../snapshot/refs.ts";
import { roleOf } from "../snapshot/role.ts";
import { isDotted } from "../snapshot/secrecy.ts";
import { styleOf } from "../snapshot/style.ts";
import { childrenOf, closest, isOffLimits, shadowRootOf } from "../snapshot/tree.ts";
import { isVisible } from "./elements.ts";

type Method = ActContentMethods["actNamed"];

/** Their children are a value or a fallback. */
const LEAVES = "audio, canvas, iframe, select, textarea, video";
const MAX_QUOTED = 80;

class Search {
  readonly found = new Map<Element, { fit: Fit; text: string }>();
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
    if (fit && isVisible(element) && !isCollapsed(element)) this.found.set(element, { fit, text });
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

export function findNamed({ role, name, roots, labels }: Method["params"]): Method["result"] {
  const search = new Search(role, name);
  for (const root of roots?.map(elementOf) ?? [dom(document).documentElement]) {
    if (!closest(root, isOffLimits)) search.visit(root);
  }
  const all = [...search.found];
  const top = all.reduce<Fit>((best, [, { fit }]) => (isBetter(fit, best) ? fit : best), "letters");
  const best = all.filter(([, { fit }]) => fit === top);
  return withRefs(
    best.map(([element]) => element),
    () =>
      best.map(([element, { text }], index) => ({
        ref: refOf(element),
        fit: top,
        label: index < labels ? labelWith(element, text) : "",
      })),
  );
}

function labelWith(element: Element, text: string): string {
  const label = labelOf(element);
  const shown = shorten(squeeze(text.replaceAll("\0", " ")), MAX_QUOTED);
  return label.endsWith('"') || !shown ? label : `${label} ${quote(shown)}`;
}
