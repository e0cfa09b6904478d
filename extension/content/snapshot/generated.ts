// The text of ::before and ::after. Asking for it is a sixth of the cost of a long page, and nearly always in vain.
import { dom, matches } from "./members.ts";

const PSEUDO = /::?(before|after)(?![\w-])/g;
/** A string, an attr(), which only Firefox leaves unresolved, another function such as url(), or a slash. */
const CONTENT_PART = /"((?:[^"\\]|\\.)*)"|attr\(([\w-]+)[^)]*\)|[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^")])*\)|\//g;
/** Reading this many rules costs about what one question does, so style sheets of any size at most double that. */
const RULES_PER_QUESTION = 2;
/** Matching more selectors than this costs more than it saves. */
const MAX_SELECTORS = 20;

/** The text of a pseudo-element, without the glyphs of icon fonts, which mean nothing to a reader. */
export function generatedText(element: Element, pseudo: "::before" | "::after"): string {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (content === "none" || style.display === "none" || style.visibility !== "visible") return "";
  const parts = [...content.matchAll(CONTENT_PART)];
  // After a slash comes the text that stands in for what is drawn.
  const slash = parts.findIndex(([part]) => part === "/");
  const text = parts
    .slice(slash + 1)
    .map(([, string, attribute]) =>
      attribute ? (dom(element).getAttribute(attribute) ?? "") : unescaped(string ?? ""),
    )
    .join("")
    .replace(/\p{Private_Use}/gu, "");
  return style.display === "inline" && (slash < 0 || !text) ? text : ` ${text} `;
}

function unescaped(string: string): string {
  return string.replace(/\\(?:[\da-f]+ ?|(.))/g, "$1");
}

/** Learns, a few rules at a time, which elements the document's style sheets give such text. */
export class GeneratingRules {
  private rules: Iterator<CSSRule> | undefined = documentRules();
  private readonly selectors: string[] = [];
  /** Stays undefined until all rules are read, and for good if one of them is past understanding. */
  private selector: string | undefined;

  /** Says nothing of the rules in shadow roots. */
  mayApplyTo(element: Element): boolean {
    try {
      for (let i = 0; this.rules && i < RULES_PER_QUESTION; i++) this.readRule(this.rules);
      return this.selector === undefined || (this.selector !== "" && matches(element, this.selector));
    } catch {
      // A sheet from another origin, or a selector that only a sheet can hold.
      this.rules = this.selector = undefined;
      return true;
    }
  }

  private readRule(rules: Iterator<CSSRule>): void {
    const { done, value: rule } = rules.next();
    if (done) {
      this.rules = undefined;
      this.selector = this.selectors.join();
    } else if ((rule as Partial<CSSStyleRule>).style?.content) {
      if (!standsAlone(rule) || this.selectors.length === MAX_SELECTORS) this.rules = undefined;
      else this.selectors.push(rule.selectorText.replace(PSEUDO, ":is(*)"));
    }
  }
}

/** Whether a rule's selector means the same outside its sheet. An escape or a string could pass for a pseudo-element. */
function standsAlone(rule: CSSRule): rule is CSSStyleRule {
  if (!(rule instanceof CSSStyleRule) || /[\\"&]|:scope/.test(rule.selectorText)) return false;
  for (let above = rule.parentRule; above; above = above.parentRule)
    if (!(above instanceof CSSConditionRule || above instanceof CSSLayerBlockRule)) return false;
  return true;
}

function* documentRules(): Generator<CSSRule> {
  for (const sheet of [...dom(document).styleSheets, ...dom(document).adoptedStyleSheets]) yield* rulesIn(sheet);
}

export function* rulesIn(holder: Partial<Pick<CSSStyleSheet, "cssRules">> | null): Generator<CSSRule> {
  for (const rule of holder?.cssRules ?? []) {
    yield rule;
    yield* rulesIn(rule instanceof CSSImportRule ? rule.styleSheet : (rule as Partial<CSSGroupingRule>));
  }
}
