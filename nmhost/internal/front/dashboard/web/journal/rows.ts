// Sessions and commits as lists show them.

import type { Commit, Session, Usage } from "../../../results.gen.ts";
import { type Child, h } from "../dom.ts";
import { baseName, compact, count, firstLine, moment, period } from "../format.ts";
import { href } from "../route.ts";
import { say } from "../words/index.ts";
import type { Kind } from "./api.ts";

const SHOWN_COMMITS = 3;
const SHOWN_FILES = 200;

/** The search, the tag and the page of a list. A record that is opened from it takes them along. */
export type ListQuery = Record<string, string>;

export function titleOf(session: Session): string {
  return firstLine(session.prompt) || firstLine(session.response) || say("untitled");
}

export function subjectOf(commit: Pick<Commit, "message">): string {
  return firstLine(commit.message) || say("noMessage");
}

export function shortHash(hash: string): string {
  return hash.slice(0, 7);
}

export function commitLink(hash: string): HTMLElement {
  return h("a", { className: "chip hash", href: href(["journal", "commits", hash]) }, shortHash(hash));
}

/** Says what an amend, a rebase or a squash made of a commit. */
export function replacement({ replacedBy }: Pick<Commit, "replacedBy">): Child {
  return replacedBy && h("p", "replaced muted small", `${say("replacedBy")} `, commitLink(replacedBy));
}

export function backLink(kind: Kind, query: URLSearchParams): HTMLAnchorElement {
  return h("a", { className: "back", href: href(["journal", kind], Object.fromEntries(query)) }, `‹ ${say(kind)}`);
}

export function tagLink(tag: string): HTMLElement {
  return h("a", { className: "chip", href: href(["journal", "sessions"], { tag }) }, tag);
}

export function tokensOf({ inputTokens, outputTokens, estimated }: Usage): string {
  const total = inputTokens + outputTokens;
  return (estimated && total > 0 ? "≈" : "") + compact(total);
}

/** The journal's word for a name that nobody gave is not worth showing. */
export function known(name: string): string {
  return name === "unknown" ? "" : name;
}

export function byline(...parts: Child[]): HTMLElement {
  return h("p", "byline muted", ...parts.filter(Boolean).map((part) => h("span", "", part)));
}

export function sessionRow(session: Session, query: ListQuery = {}): HTMLElement {
  const {
    id,
    createdAt,
    lastActivityAt,
    workspacePath,
    source,
    model,
    tokenUsage,
    tags,
    sessionCommits = [],
  } = session;
  const tokens = tokenUsage.inputTokens + tokenUsage.outputTokens > 0 && say("tokenCount", tokensOf(tokenUsage));
  const hashes = sessionCommits
    .filter(({ replacedBy }) => !replacedBy)
    .slice(-SHOWN_COMMITS)
    .map(({ commitHash }) => commitLink(commitHash));
  return h(
    "li",
    "",
    h(
      "div",
      "grow",
      h("a", { className: "title", href: href(["journal", "sessions", id], query) }, titleOf(session)),
      id.startsWith("repro-") && h("p", "small", session.response),
      byline(period(createdAt, lastActivityAt), baseName(workspacePath), known(source), known(model), tokens),
    ),
    h("p", "chips", ...tags.map(tagLink), ...hashes),
  );
}

export function commitRow(commit: Commit, query: ListQuery): HTMLElement {
  const { commitHash, committedAt, workspacePath, authorName, changedFiles, sessionIds } = commit;
  const files = changedFiles?.length ? say("fileCount", count(changedFiles.length)) : "";
  const sessions = sessionIds && say("sessionCount", count(sessionIds.length));
  return h(
    "li",
    "",
    h(
      "div",
      "grow",
      h("a", { className: "title", href: href(["journal", "commits", commitHash], query) }, subjectOf(commit)),
      byline(committedAt && moment(committedAt), baseName(workspacePath), authorName, files, sessions),
    ),
    h("p", "chips", h("span", "chip hash", shortHash(commitHash))),
  );
}

export function card(title: string, ...children: Child[]): HTMLElement {
  return h("section", "card", h("h2", "label", title), ...children);
}

export function filesCard(files: string[] | null): Child {
  if (!files?.length) return undefined;
  const rest = files.length - SHOWN_FILES;
  const names = files.slice(0, SHOWN_FILES).map((name) => h("li", "", name));
  return card(say("files"), h("ul", "files", ...names), rest > 0 && h("p", "muted", say("andMore", count(rest))));
}
