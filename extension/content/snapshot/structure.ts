// What the roles that are no controls add to the text: headings, rows, the titles of tables and dialogs.
import { quote } from "../../shared/snapshot.ts";
import type { Token } from "./lines.ts";
import { dom, matches, tagOf } from "./members.ts";
import type { Namer } from "./name.ts";
import { fieldValue } from "./value.ts";

export const CELLS = new Set(["cell", "columnheader", "gridcell", "rowheader"]);
export const TABLES = new Set(["grid", "table", "treegrid"]);
export const SECTIONS = new Set(["alert", "alertdialog", "dialog", "menu", "radiogroup", "tooltip"]);
const ANNOUNCED = new Set(["alert", "alertdialog", "dialog", "status"]);

export const INDENT: Token = { kind: "indent" };
export const OUTDENT: Token = { kind: "outdent" };
const ROW: Token = { kind: "join", prefix: "" };
const UNJOIN: Token = { kind: "unjoin" };

/** Writes what a role adds before the content, and returns what has to follow it. */
export function openStructure(tokens: Token[], element: Element, role: string, namer: Namer): Token | undefined {
  if (role === "row" || role === "heading") {
    tokens.push(role === "row" ? ROW : { kind: "join", prefix: `${"#".repeat(levelOf(element))} ` });
    return UNJOIN;
  }
  const isSection = SECTIONS.has(role) && (role !== "alert" || dom(element).textContent.trim() !== "");
  const isGauge = role === "progressbar" || role === "meter";
  if (!isSection && !isGauge && !TABLES.has(role) && role !== "img") return undefined;
  const name = namer.nameOf(element, role);
  const value = isGauge ? fieldValue(element) : undefined;
  // A grid that says how many rows it has draws only some of them.
  const rows = Number(dom(element).getAttribute("aria-rowcount"));
  const text = `${role}${name ? ` ${quote(name)}` : ""}${value ? ` value=${quote(value)}` : ""}${rows > 0 ? ` rows=${rows}` : ""}`;
  if (isSection || TABLES.has(role)) tokens.push({ kind: "title", text });
  else if (name || isGauge) tokens.push({ kind: "remark", text });
  if (isSection) tokens.push(INDENT);
  return isSection ? OUTDENT : undefined;
}

function levelOf(heading: Element): number {
  const level = Number(dom(heading).getAttribute("aria-level") ?? tagOf(heading).slice(1));
  return level >= 1 && level <= 6 ? level : 2;
}

/** Whether a user is meant to notice at once what appears in an element. */
export function isAnnounced(element: Element, role: string, isBare: boolean): boolean {
  return ANNOUNCED.has(role) || (!isBare && (dom(element).getAttribute("aria-live") ?? "off") !== "off");
}

/** How a column is sorted, or that a row is selected. */
export function tableStateOf(element: Element): string {
  const sort = dom(element).getAttribute("aria-sort");
  if (sort === "ascending" || sort === "descending" || sort === "other") return `sort=${sort}`;
  return matches(element, ':is(tr, [role=row])[aria-selected="true"]') ? "selected" : "";
}

/** A grid places its rows and cells by style, and may leave them in the order in which it made them. */
export function inGridOrder(children: (Element | string)[]): (Element | string)[] {
  const elements = children.filter((child) => typeof child !== "string");
  const first = elements[0];
  const attribute = matches(first, "[role=row], tr") ? "aria-rowindex" : "aria-colindex";
  if (!first || !elements.every((element) => dom(element).hasAttribute(attribute))) return children;
  const indexOf = (element: Element) => Number(dom(element).getAttribute(attribute));
  return elements.sort((a, b) => indexOf(a) - indexOf(b));
}
