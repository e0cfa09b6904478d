// One item of a timeline: a turn, browser evidence or a commit.
import type { EventObject } from "../../../results.gen.ts";
import { type Child, fill, h } from "../dom.ts";
import { clock, cut, day, withoutScheme } from "../format.ts";
import { button } from "../widgets.ts";
import { say } from "../words/index.ts";
import type { Search } from "./hits.ts";
import { commitLink, replacement, subjectOf } from "./rows.ts";

const FOLDED_CHARS = 900;
const EVIDENCE_KINDS = ["error", "gone", "eval", "act", "navigate", "task", "pass", "fail"] as const;

/** All that a search can find in an item. */
export function wordsOf({ kind, name, text, input, reasoning }: EventObject): string {
  return [
    kind === "browser" ? "" : name,
    kind === "commit" ? subjectOf({ message: text }) : text,
    input,
    reasoning,
  ].join("\n");
}

/** `previous` is the time of the item before it. */
export function itemRow(item: EventObject, previous: string, search: Search): HTMLElement {
  const { time } = item;
  const [className, label] = titleOf(item);
  const newDay = new Date(time).toDateString() !== new Date(previous).toDateString();
  const when = h("span", "muted", newDay && `${day(new Date(time))} `, clock(time));
  const heading = h("p", "row", h("strong", "grow", label), when);
  return h("li", { className, tabIndex: -1 }, heading, ...bodyOf(item, search));
}

function titleOf({ kind, name }: EventObject): [className: string, label: string] {
  switch (kind) {
    case "request":
      return ["user", say("asked")];
    case "reasoning":
      return ["tool", say(kind)];
    case "summary":
    case "outcome":
      return ["assistant", say(kind)];
    case "commit":
      return [kind, say(kind)];
    case "browser": {
      const familiar = EVIDENCE_KINDS.find((each) => each === name);
      return [`seen ${familiar ?? ""}`, `${say(kind)} · ${familiar ? say(`seen_${familiar}`) : name}`];
    }
    default:
      return [kind, [say(`role_${kind}`), name].filter(Boolean).join(" · ")];
  }
}

function bodyOf(item: EventObject, search: Search): Child[] {
  const { kind, name = "", text, input, reasoning, url, replacedBy } = item;
  if (kind === "commit") {
    const subject = h(replacedBy ? "s" : "span", "", ...search.mark(subjectOf({ message: text })));
    return [h("p", "", commitLink(name), " ", subject), replacement(item)];
  }
  const summary = h("summary", "", say("reasoning"));
  return [
    reasoning && h("details", { open: search.score(reasoning) > 0 }, summary, folded("p", reasoning, search)),
    input && folded("pre", input, search),
    text && folded(kind === "tool" || kind === "browser" ? "pre" : "p", text, search),
    url && h("p", "muted small", cut(withoutScheme(url), 300)),
  ];
}

/** A long text shows its start, until asked for the rest or the rest holds a word of the search. */
function folded(tag: "p" | "pre", text: string, search: Search): HTMLElement {
  const block = h(tag, tag === "p" ? "prose" : "quoted");
  const start = cut(text, FOLDED_CHARS);
  const toggle = button("", () => show(toggle.ariaExpanded !== "true"), "quiet");
  function show(whole: boolean): void {
    toggle.ariaExpanded = String(whole);
    toggle.textContent = say(whole ? "showLess" : "showAll");
    fill(block, ...search.mark(whole ? text : start));
  }
  show(search.score(text) > search.score(start));
  return start === text ? block : h("div", "", block, toggle);
}
