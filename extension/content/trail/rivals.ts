// Tells which other elements a step would match as well. It errs towards yes, which only makes a step more exact.
import { fitOf } from "../../shared/naming.ts";
import type { Place } from "../../shared/trail.ts";
import { labelsOf } from "../act/elements.ts";
import { dom, matches, textContentOf } from "../snapshot/members.ts";
import { type Namer, squeeze } from "../snapshot/name.ts";
import { isControlRole, NAMED_BY_CONTENT, roleOf } from "../snapshot/role.ts";

const CONTROL = "a, area, button, input, select, textarea, summary, audio, video, [contenteditable], [role]";
export const TOGGLE = "input:is([type=checkbox i], [type=radio i])";

/** Whether the snapshot would list it. A styled checkbox hides its input and shows the label. */
export function isListed(element: Element): boolean {
  const shows = (each: Element) =>
    dom(each).checkVisibility({ visibilityProperty: true }) && !dom(each).closest("[aria-hidden=true], [inert]");
  return shows(element) || (matches(element, TOGGLE) && labelsOf(element).some(shows));
}

function letters(text: string | null): string {
  return (text ?? "").replace(/\s+/g, "").toLowerCase();
}

export class Rivalry {
  /** Matches every rival, and more. */
  readonly selector: string;
  private readonly wanted: string;
  private readonly verdicts = new Map<Element, boolean>();
  private labelTexts: Map<Element | null, string | null> | undefined;

  constructor(
    private readonly place: Place,
    private readonly namer: Namer,
    private readonly isShown: (element: Element) => boolean,
  ) {
    this.selector = place.selector ?? (place.role ? CONTROL : "*");
    this.wanted = letters(place.name ?? "");
  }

  has(element: Element): boolean {
    const verdict = this.verdicts.get(element) ?? this.judge(element);
    this.verdicts.set(element, verdict);
    return verdict;
  }

  private judge(element: Element): boolean {
    const { role, name, selector } = this.place;
    if (selector) return matches(element, selector);
    if (!role) return this.saysText(element) && this.isShown(element);
    if (name && !this.mayBeNamed(element, role)) return false;
    if (roleOf(element) !== role || !this.isShown(element)) return false;
    // What the page has just removed has no styles left to work its name out from.
    return !name || !dom(element).isConnected || this.namer.nameOf(element, role) === name;
  }

  /** A control that has the text among the words of its name wins over the text itself. */
  private saysText(element: Element): boolean {
    const text = letters(textContentOf(element));
    const label = dom(element).getAttribute("aria-label") ?? dom(element).getAttribute("placeholder");
    if (!text.includes(this.wanted) && !letters(label).includes(this.wanted)) return false;
    if (matches(element, "label") || isControlRole(roleOf(element))) {
      return (fitOf(label ?? squeeze(textContentOf(element) ?? ""), this.place.name) ?? "letters") !== "letters";
    }
    return text === this.wanted && ![...dom(element).children].some((child) => letters(textContentOf(child)) === text);
  }

  /** Rules most elements out by their text alone, since a true name needs styles. */
  private mayBeNamed(element: Element, role: string): boolean {
    const own = dom(element).getAttribute("aria-label");
    const isField = !NAMED_BY_CONTENT.has(role) || element instanceof HTMLInputElement;
    const text = letters(own ?? (isField ? this.labelTextOf(element) : textContentOf(element)));
    if (own && !dom(element).hasAttribute("aria-labelledby")) return text === this.wanted;
    return text.includes(this.wanted) || this.wanted.includes(text) || dom(element).hasAttribute("aria-labelledby");
  }

  private labelTextOf(field: Element): string | null {
    this.labelTexts ??= new Map(
      [...dom(document).querySelectorAll("label")].map((each) => [each.control, each.textContent]),
    );
    return this.labelTexts.get(field) ?? null;
  }
}
