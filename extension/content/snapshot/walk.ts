// Goes through a document as it is rendered, and decides what is text, what is structure and what is a control.

import { overlap } from "../../shared/rect.ts";
import { quote } from "../../shared/snapshot.ts";
import { areasOf } from "./areas.ts";
import { GeneratingRules } from "./generated.ts";
import type { Token } from "./lines.ts";
import { dom, matches, tagOf } from "./members.ts";
import { declaresModal, risesAbove } from "./modal.ts";
import { APART, Namer, squeeze } from "./name.ts";
import { noteClickable } from "./refs.ts";
import { bareRoleOf, FIELDS, isControlRole, NAMED_BY_CONTENT, roleOf } from "./role.ts";
import { isDotted } from "./secrecy.ts";
import { type Described, describe, scrollRoom } from "./state.ts";
import { styleOf } from "./style.ts";
import { canHost, closest, forEachChild, isOffLimits, OVERLAY_TAG, shadowRootOf } from "./tree.ts";
import { dotted, fieldValue } from "./value.ts";

/** A clickable element with more text than this is shown around its text, not named by it. */
const MAX_CLICKABLE_NAME = 100;
/** A listener around more controls than this is there for them. */
const MAX_INNER_CONTROLS = 2;
const UNRENDERED = new Set([
  "area",
  "head",
  "script",
  "style",
  "template",
  "noscript",
  "defs",
  "title",
  "desc",
  "symbol",
]);
/** Their children are a value or a fallback. */
const LEAVES = new Set(["audio", "frame", "iframe", "input", "meter", "progress", "select", "textarea", "video"]);
/** The hook looks at the common inline handlers, which a script may also have set as properties. */
const RARER_HANDLERS = "[onmouseup], [onpointerup], [oncontextmenu], [ontouchstart], [ondrop]";
const CELLS = new Set(["cell", "columnheader", "gridcell", "rowheader"]);
/** Neither overflow nor content-visibility applies to these, and each style that is read has its price. */
const UNCLIPPED = new Set(["inline", "table-row", "table-row-group"]);
const TABLES = new Set(["grid", "table", "treegrid"]);
const SECTIONS = new Set(["alert", "alertdialog", "dialog", "menu", "radiogroup", "tooltip"]);

const BREAK: Token = { kind: "break" };
const CELL: Token = { kind: "cell" };
const ROW: Token = { kind: "join", prefix: "" };
const UNJOIN: Token = { kind: "unjoin" };
const INDENT: Token = { kind: "indent" };
const OUTDENT: Token = { kind: "outdent" };
const NOTHING: Token = { kind: "nothing" };

/** What an element's ancestors mean for it. */
interface Context {
  /** The nearest control whose name or value already has this text. */
  owner?: Element;
  pointer: boolean;
  /** Whether it is behind the modal. */
  behind: boolean;
  /** The position of an ancestor that is collapsed to nothing, and clips it. */
  collapsedBy?: string;
  /** With the scope `viewport`, the area that is in view. */
  view?: DOMRect;
}

/** With every field, so that all contexts have one shape and are quick to copy. */
const OUTERMOST: Context = {
  owner: undefined,
  pointer: false,
  behind: false,
  collapsedBy: undefined,
  view: undefined,
};

export interface WalkOptions {
  roots?: Set<Element>;
  viewport: boolean;
  handled: Set<Element>;
  modal: Element | null;
}

export class Walk {
  readonly tokens: Token[] = [];
  /** The visible elements that say they are modal. */
  readonly modals: Element[] = [];
  /** What was looked at, for telling later whether anything has changed. */
  readonly visited: Element[] = [];
  /** Those of them whose coming or going would change the text. A mere wrapper's shows in its content. */
  readonly telling = new Set<Element>();
  readonly shadowRoots: ShadowRoot[] = [];
  readonly clippers: Element[] = [];
  hidBehindModal = false;
  /** Whether there is any control of a known role. */
  foundControl = false;
  private readonly generating = new GeneratingRules();
  private readonly namer = new Namer((element) => this.mayGenerate(element));
  private lastLabel: Element | undefined;
  /** Running totals, from which an element learns what was found within it. */
  private controls = 0;
  private characters = 0;

  constructor(private readonly options: WalkOptions) {
    const view = options.viewport ? new DOMRect(0, 0, innerWidth, innerHeight) : undefined;
    for (const root of options.roots ?? [dom(document).documentElement]) {
      this.visit(root, { ...OUTERMOST, behind: options.modal !== null, view });
      this.tokens.push(BREAK);
    }
  }

  private visit(element: Element, outer: Context): void {
    const tag = tagOf(element);
    // Each question to the browser has its price, and most elements of a long page can be spared these.
    const isBare = !dom(element).hasAttributes();
    if (UNRENDERED.has(tag) || (isBare ? tag === OVERLAY_TAG : isOffLimits(element))) return;
    this.visited.push(element);
    const style = styleOf(element);
    const { display, visibility } = style;
    if (display === "none" || visibility !== "visible") this.telling.add(element);
    if (display === "none" || (!isBare && this.isWithdrawn(element, style))) return;

    const role = (isBare ? bareRoleOf(tag) : undefined) ?? roleOf(element);
    const context = this.enter(element, role, style, outer);
    if (APART.has(role)) context.owner = undefined;
    const visible = visibility === "visible" && !context.collapsedBy && inView(element, display, context.view);
    const shown = visible && !context.behind;
    if (visible && context.behind && isControlRole(role)) this.hidBehindModal = true;
    if (visibility === "visible" && !isBare && declaresModal(element)) this.modals.push(element);
    const mayClip = !UNCLIPPED.has(display);
    const room = mayClip ? this.clip(element, style, context) : "";

    const isCell = CELLS.has(role);
    const isBlock = !isCell && display !== "contents" && display !== "inline";
    const edge = display.startsWith("inline") ? " " : BREAK;
    if (isCell) this.tokens.push(CELL);
    else if (tag === "br") this.tokens.push(BREAK);
    else if (isBlock) this.tokens.push(edge);
    const opaque = LEAVES.has(tag) || role === "iframe" || (isBlock && mayClip && style.contentVisibility === "hidden");
    const children = () => opaque || this.visitChildren(element, tag, style, context, shown);
    const visitedBefore = this.visited.length;

    if (!shown) children();
    else if (isControlRole(role) || role === "iframe") this.addControl(element, role, room, context, children);
    else if (tag === "caption" && !matches(dom(element).parentElement, "[aria-label], [aria-labelledby], [role]")) {
      this.visitChildren(element, tag, style, { ...context, owner: element }, true); // Its text is the table's name.
    } else if (tag === "label" && (element as HTMLLabelElement).control) this.addLabel(element, context, children);
    else this.addOther(element, role, this.affordance(element, isBare, context, outer, room), room, context, children);
    if (shown && tag === "img" && dom(element).hasAttribute("usemap")) this.addAreas(element as HTMLImageElement);
    if (isBlock) this.tokens.push(edge);
    if (this.visited.length === visitedBefore || (role && !isCell && role !== "row")) this.telling.add(element);
  }

  /** The document's rules are the only ones for an element that the walk came to past no shadow root. */
  private mayGenerate(element: Element): boolean {
    const isReached = element === this.visited.at(-1) || element === this.lastLabel;
    const isInDocument = isReached && !this.options.roots && this.shadowRoots.length === 0;
    return !isInDocument || this.generating.mayApplyTo(element);
  }

  private isWithdrawn(element: Element, style: CSSStyleDeclaration): boolean {
    if (dom(element).hasAttribute("inert") || style.getPropertyValue("interactivity") === "inert") return true;
    if (dom(element).getAttribute("aria-hidden") !== "true") return false;
    // Icons are hidden from screen readers as a matter of habit, even those that are the only way to do something.
    return !(this.options.handled.has(element) && (tagOf(element) === "svg" || !dom(element).firstElementChild));
  }

  private enter(element: Element, role: string, style: CSSStyleDeclaration, outer: Context): Context {
    const { modal } = this.options;
    // A control's cursor matters only to what is within it.
    const isBareControl = isControlRole(role) && !dom(element).firstElementChild && !canHost(tagOf(element));
    const context = { ...outer, pointer: !isBareControl && style.cursor === "pointer" };
    if (modal && outer.behind) context.behind = element !== modal && !risesAbove(modal, element, style);
    if (outer.collapsedBy || outer.view) {
      const { position } = style;
      if (position === "fixed" || (position === "absolute" && outer.collapsedBy === "static")) {
        context.collapsedBy = undefined;
        context.view &&= new DOMRect(0, 0, innerWidth, innerHeight);
      }
    }
    return context;
  }

  /** Applies an element's overflow to its content, and says how far that can scroll. */
  private clip(element: Element, style: CSSStyleDeclaration, context: Context): string {
    const { overflow } = style;
    if (overflow === "visible" || element === dom(document).documentElement) return "";
    // The body's overflow is the viewport's, unless the root has one of its own.
    if (element === dom(document).body && getComputedStyle(dom(document).documentElement).overflow === "visible")
      return "";
    if (!(element instanceof HTMLElement) || LEAVES.has(tagOf(element)) || style.display === "contents") return "";
    this.clippers.push(element);
    const [x = "", y = x] = overflow.split(" ");
    if ((y !== "visible" && dom(element).clientHeight === 0) || (x !== "visible" && dom(element).clientWidth === 0)) {
      context.collapsedBy = style.position;
      return "";
    }
    context.view &&= DOMRect.fromRect(overlap(context.view, dom(element).getBoundingClientRect()));
    return scrollRoom(element, y === "auto" || y === "scroll", x === "auto" || x === "scroll");
  }

  private visitChildren(
    element: Element,
    tag: string,
    style: CSSStyleDeclaration,
    context: Context,
    shown: boolean,
  ): void {
    if (tag === "details" && !dom(element).hasAttribute("open")) {
      const summary = dom(element).querySelector(":scope > summary");
      if (summary) this.visit(summary, context);
      return;
    }
    const root = canHost(tag) ? shadowRootOf(element) : null;
    if (root) this.shadowRoots.push(root);
    const wantsText = shown && !context.owner && tag !== "canvas";
    forEachChild(element, root, (child) => {
      if (typeof child !== "string") return this.visit(child, context);
      if (child.trim()) this.telling.add(element);
      if (wantsText) this.addText(child, style);
    });
  }

  private addText(source: string, style: CSSStyleDeclaration): void {
    const text = source.trim() && isDotted(style) ? dotted(source) : source;
    this.characters += text.trim().length;
    if (text.includes("\n") && /^(pre|break)/.test(style.whiteSpace))
      for (const [index, line] of text.split("\n").entries()) this.tokens.push(index ? BREAK : "", line);
    else this.tokens.push(text);
  }

  private describe(element: Element, role: string, room: string): Described {
    this.telling.add(element);
    const control = describe(element, role, this.namer, this.options.roots?.has(element) ?? false);
    if (room) control.states.push(`scroll=(${room})`);
    return control;
  }

  private addControl(element: Element, role: string, room: string, context: Context, children: () => void): void {
    this.foundControl = true;
    const isContainer = role === "listbox" || role === "iframe";
    this.tokens.push({ kind: "control", control: this.describe(element, role, room), hasContent: isContainer });
    this.controls++;
    context.owner = NAMED_BY_CONTENT.has(role) || FIELDS.has(role) ? element : undefined;
    this.tokens.push(INDENT);
    children();
    this.tokens.push(OUTDENT);
  }

  private addAreas(image: HTMLImageElement): void {
    for (const area of areasOf(image).filter((each) => !closest(each, isOffLimits))) {
      this.tokens.push({ kind: "control", control: describe(area, "link", this.namer, false), hasContent: false });
      this.foundControl = true;
      this.controls++;
    }
  }

  /** A label's text is its control's name. Where a style hides the control, the label stands in for it. */
  private addLabel(label: Element, context: Context, children: () => void): void {
    const control = (label as HTMLLabelElement).control as HTMLElement;
    const role = roleOf(control);
    this.namer.noteReached(label);
    this.lastLabel = label;
    if (
      !dom(control).checkVisibility({ visibilityProperty: true }) ||
      dom(control).getAttribute("aria-hidden") === "true"
    ) {
      if (matches(control, '[type="checkbox"], [type="radio"], [type="file"]') && !isOffLimits(control)) {
        const standIn = { ...this.describe(control, role, ""), element: label };
        this.tokens.push({ kind: "control", control: standIn, hasContent: false });
        this.controls++;
        context.owner = label;
      }
    } else if (isControlRole(role) && !this.options.roots?.has(label)) {
      const namedOtherwise = matches(control, "[aria-label], [aria-labelledby]");
      const text = () => this.namer.textOf(label);
      if (!namedOtherwise || this.namer.nameOf(control, role).includes(text())) context.owner = label;
    }
    children();
  }

  /** The role of an element that can be operated although its tag and role do not say so. */
  private affordance(element: Element, isBare: boolean, context: Context, outer: Context, room: string): string {
    if (room && !context.owner) return "scrollable";
    const handled = this.options.handled.has(element) || (!isBare && matches(element, RARER_HANDLERS));
    if (context.owner) {
      // Within a control, only an icon with a handler of its own is another, such as a tab's close button.
      const isIcon = handled && !dom(element).textContent.trim() && dom(context.owner).textContent.trim() !== "";
      return isIcon && matches(context.owner, "[role]:not(a, button, [contenteditable])") ? "clickable" : "";
    }
    const beginsPointer = context.pointer && !outer.pointer;
    if (!handled && !beginsPointer && isBare) return "";
    if (element === dom(document).body || element === dom(document).documentElement) return "";
    if (dom(element).getAttribute("draggable") === "true") return "draggable";
    if (handled || beginsPointer) return this.namer.captionsAField(element) ? "" : "clickable";
    return Number.parseInt(dom(element).getAttribute("tabindex") ?? "", 10) >= 0 ? "focusable" : "";
  }

  private addOther(
    element: Element,
    role: string,
    affordance: string,
    room: string,
    context: Context,
    children: () => void,
  ): void {
    const { tokens } = this;
    const closing = context.owner ? undefined : this.openStructure(element, role, affordance !== "");
    if (affordance) {
      const before = { index: tokens.length, controls: this.controls, characters: this.characters };
      tokens.push(NOTHING, NOTHING);
      children();
      const inside = { controls: this.controls - before.controls, characters: this.characters - before.characters };
      if (affordance === "scrollable" || isWorthARef(element, role, context.pointer, inside)) {
        this.addAfforded(this.describe(element, affordance, room), role, before.index, inside);
      }
    } else children();
    if (closing) tokens.push(closing);
  }

  /** Puts a control into the two places kept at `index`, now that its content is known. */
  private addAfforded(control: Described, role: string, index: number, inside: Content): void {
    const { tokens } = this;
    const isPlain = control.role !== "scrollable" && role !== "row" && inside.controls === 0;
    this.controls++;
    if (control.role === "clickable") noteClickable(control.element);
    // Its text is spoken for, so that a wrapper around it counts as having none.
    this.characters -= inside.characters;
    if (isPlain && inside.characters <= MAX_CLICKABLE_NAME) {
      const content = tokens.splice(index).map((token) => (typeof token === "string" ? token : " "));
      const text = squeeze(content.join(""));
      if (!dom(control.element).hasAttribute("aria-label")) control.name = text || control.name;
      else if (text && text !== control.name) control.states.unshift(`text=${quote(text)}`);
      control.name ||= this.namer.textOf(control.element);
      tokens.push({ kind: "control", control, hasContent: false });
    } else {
      tokens[index] = { kind: "control", control, hasContent: true };
      tokens[index + 1] = INDENT;
      tokens.push(OUTDENT);
    }
  }

  /** Writes what a role adds before the content, and returns what has to follow it. */
  private openStructure(element: Element, role: string, operable: boolean): Token | undefined {
    if (!role || CELLS.has(role)) return undefined;
    if (role === "row" || role === "heading") {
      this.tokens.push(role === "row" ? ROW : { kind: "join", prefix: `${"#".repeat(levelOf(element))} ` });
      return UNJOIN;
    }
    const isSection = SECTIONS.has(role) && (role !== "alert" || dom(element).textContent.trim() !== "");
    const isGauge = role === "progressbar" || role === "meter";
    if (!isSection && !isGauge && !TABLES.has(role) && (role !== "img" || operable)) return undefined;
    const name = this.namer.nameOf(element, role);
    const value = isGauge ? fieldValue(element) : undefined;
    const text = `${role}${name ? ` ${quote(name)}` : ""}${value ? ` value=${quote(value)}` : ""}`;
    if (isSection || TABLES.has(role)) this.tokens.push({ kind: "title", text });
    else if (name || isGauge) this.tokens.push({ kind: "remark", text });
    if (isSection) this.tokens.push(INDENT);
    return isSection ? OUTDENT : undefined;
  }
}

interface Content {
  controls: number;
  /** Of the text that belongs to no control. */
  characters: number;
}

/** Tells a control from a wrapper around others, and from a root that handles events for all below it. */
function isWorthARef(element: Element, role: string, pointer: boolean, inside: Content): boolean {
  if (dom(element).getAttribute("draggable") === "true") return true;
  if (SECTIONS.has(role) || TABLES.has(role)) return false;
  if (inside.characters === 0 && inside.controls > 0) return false;
  if (inside.controls > MAX_INNER_CONTROLS && !pointer && role !== "row") return false;
  const { width, height } = dom(element).getBoundingClientRect();
  if (inside.characters === 0) return width > 0 && height > 0;
  return pointer || width * height < (innerWidth * innerHeight) / 2;
}

function levelOf(heading: Element): number {
  const level = Number(dom(heading).getAttribute("aria-level") ?? tagOf(heading).slice(1));
  return level >= 1 && level <= 6 ? level : 2;
}

function inView(element: Element, display: string, view: DOMRect | undefined): boolean {
  if (!view) return true;
  const box = display === "contents" ? contentBox(element) : dom(element).getBoundingClientRect();
  const hasArea = view.width > 0 && view.height > 0;
  return hasArea && box.bottom >= view.top && box.top < view.bottom && box.right >= view.left && box.left < view.right;
}

/** An element without a box of its own is where its content is. A slot's content is its host's. */
function contentBox(element: Element): DOMRect {
  const root = dom(element).getRootNode();
  const range = new Range();
  range.selectNodeContents(tagOf(element) === "slot" && root instanceof ShadowRoot ? root.host : element);
  return range.getBoundingClientRect();
}
