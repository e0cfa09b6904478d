// The ancestors by which an element might be told from others like it, the most lasting first.
import type { Ancestor } from "../../shared/wire.gen.ts";
import { containerRoleOf } from "../act/within.ts";
import { dom, matches, parentNodeOf, tagOf } from "../snapshot/members.ts";
import { type Namer, squeeze } from "../snapshot/name.ts";
import { isDotted } from "../snapshot/secrecy.ts";
import { styleOf } from "../snapshot/style.ts";
import { IGNORE_ATTRIBUTE } from "../snapshot/tree.ts";
import { isCaptionedSecret, repeatsSecret } from "./secrets.ts";
import { byClass, byId, byTestId, tagSelector } from "./selectors.ts";

const ITEM = "tr, li, article, [role=row], [role=listitem], [role=article], [role=treeitem]";
const UNQUOTABLE = `script, style, textarea, select, [contenteditable], [${IGNORE_ATTRIBUTE}]`;
/** These are an ancestor even without a name. */
const PLACES = new Set(
  "alertdialog complementary dialog listbox main menu navigation tablist tabpanel toolbar".split(" "),
);
/** Times and ids. */
const FLEETING = /\d:\d\d|\bago\b|\bjust now\b|\d{4}-\d\d|(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{8}/i;
const MAX_NODES = 30;
const MAX_TEXTS = 4;
const MAX_TEXT = 80;
/** How far up a box without a role may still be the element's item. */
const MAX_LEVELS = 5;

/** The text of one element, in one stretch. */
interface Piece {
  holder: Element;
  text: string;
}

/** Slots are passed over, as they are by a selector. */
export function outerOf(element: Element): Element | null {
  const parent = parentNodeOf(element);
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

function piecesOf(box: Element): Piece[] {
  const pieces: Piece[] = [];
  const root = tagOf(box).includes("-") && !dom(box).hasChildNodes() ? dom(box).shadowRoot : null;
  const walker = dom(document).createTreeWalker(root ?? box, NodeFilter.SHOW_TEXT);
  for (let count = 0; count < MAX_NODES && walker.nextNode(); count++) {
    const { data, parentElement } = walker.currentNode as Text;
    const [holder, last] = [parentElement ?? box, pieces.at(-1)];
    if (last?.holder === holder) last.text += data;
    else pieces.push({ holder, text: data });
  }
  return pieces;
}

/** Whether a text is fit to find an element by. */
export function isQuotable({ holder, text }: Piece): boolean {
  const isHidden = dom(holder).closest(UNQUOTABLE) || isDotted(styleOf(holder));
  return !isHidden && !FLEETING.test(text) && !repeatsSecret(text) && !isCaptionedSecret(holder);
}

export class Surroundings {
  /** Nearest first. */
  readonly all: Element[] = [];
  /** What the nearest boxes said before the page reacted. */
  private readonly pieces = new Map<Element, Piece[]>();

  constructor(private readonly element: Element) {
    for (let each = outerOf(element); each && !matches(each, "body, html"); each = outerOf(each)) this.all.push(each);
    const item = this.all.find((each) => matches(each, ITEM));
    for (const box of item ? [item] : this.all.slice(0, MAX_LEVELS)) this.pieces.set(box, piecesOf(box));
  }

  *choices(namer: Namer): Generator<Ancestor> {
    for (const box of this.all) yield* this.ownNames(box, namer);
    for (const [level, box] of this.all.slice(0, MAX_LEVELS).entries()) {
      const byDepth = `${tagSelector(box)}:has(> ${"* > ".repeat(level)}${tagSelector(this.element)})`;
      const isInOneTree = dom(box).getRootNode() === dom(this.element).getRootNode();
      const [selector = isInOneTree ? byDepth : tagSelector(box)] = [...byTestId(box), ...byClass(box)];
      for (const text of this.textsOf(box)) yield { selector, text };
    }
    for (const box of this.all) {
      for (const selector of byClass(box)) yield { selector };
    }
  }

  private *ownNames(box: Element, namer: Namer): Generator<Ancestor> {
    const role = containerRoleOf(box);
    const name = role && !matches(box, ITEM) ? namer.nameOf(box, role) : "";
    if (name && name.length <= MAX_TEXT) yield { role, name };
    if (role && matches(box, ITEM)) for (const text of this.textsOf(box)) yield { role, text };
    for (const selector of [...byTestId(box), ...byId(box)]) yield { selector };
    if (PLACES.has(role)) yield { role };
    else if (matches(box, "form, header, footer") || tagOf(box).includes("-")) yield { selector: tagSelector(box) };
  }

  /** Single texts, words before numbers, and then longer stretches, since "Row 1" is also a part of "Row 10". */
  private textsOf(box: Element): string[] {
    const pieces = this.pieces.get(box) ?? piecesOf(box);
    const isTelling = (piece: Piece) =>
      piece.text.trim() && !dom(this.element).contains(piece.holder) && isQuotable(piece);
    const telling = pieces.filter(isTelling).slice(0, MAX_TEXTS);
    const hasWords = ({ text }: Piece) => Number(/\p{L}/u.test(text));
    const texts = telling.toSorted((a, b) => hasWords(b) - hasWords(a)).map(({ text }) => text);
    let stretch = "";
    for (const piece of telling[0] ? pieces.slice(pieces.indexOf(telling[0])) : []) {
      if (!isQuotable(piece)) break;
      stretch += piece.text;
      texts.push(stretch);
    }
    return [...new Set(texts.map(squeeze))].filter((text) => text.length <= MAX_TEXT).slice(0, 2 * MAX_TEXTS);
  }
}
