import type { Commit, Turn, WholeSession } from "../results.ts";
import { count, dotted, headline, localTime, shortHash } from "../text.ts";
import { type Content, code, fields, html, link, prose } from "./html.ts";
import type { Page } from "./panel.ts";

const MAX_EVENTS = 1000;

interface Event {
  time: string;
  kind: string;
  heading: string;
  body: Content;
}

export function sessionPage(folder: string, session: WholeSession): Page {
  const target = { folder, sessionId: session.id };
  const { inputTokens, outputTokens, estimated } = session.tokenUsage;
  const tokens = `${estimated ? "about " : ""}${count(inputTokens + outputTokens, "token")}`;
  const author = session.origin === "commit" ? "made from a commit" : session.source;
  const title = headline(session.prompt) || session.id;
  return {
    title: headline(title, 30),
    body: html`
      <h1>${title}</h1>
      <p class="dim">${dotted(localTime(session.createdAt), author, session.model !== "unknown" && session.model, tokens, session.id)}</p>
      <nav>
        ${link("Copy Resume Context", "tabwire.copyContext", target)}
        ${link("Bind to a Commit…", "tabwire.bind", target)}
        ${session.sessionCommits && link("Unbind…", "tabwire.unbind", target)}
      </nav>
      ${fields([
        ["Request", session.prompt.trim() !== title && prose(session.prompt)],
        ["Reasoning", prose(session.reasoning)],
        ["Outcome", prose(session.response)],
        ["Files", prose(session.affectedFiles?.join("\n"))],
        ["Tags", prose(session.tags?.join(", "))],
        ["Note", prose(session.note)],
      ])}
      ${timeline(eventsOf(session))}`,
  };
}

function timeline(events: Event[]): Content {
  const earlier = events.length - MAX_EVENTS;
  const row = ({ time, kind, heading, body }: Event) =>
    html`<li class="${kind}"><b>${heading}</b> <span class="dim">${localTime(time)}</span>${body}</li>`;
  return (
    events.length > 0 &&
    html`<h2>Timeline</h2>
      ${earlier > 0 && html`<p class="dim">"nmhost journal show" also prints ${count(earlier, "earlier event")}.</p>`}
      <ol>${events.slice(-MAX_EVENTS).map(row)}</ol>`
  );
}

function eventsOf(session: WholeSession): Event[] {
  const events: Event[] = [
    ...(session.transcript ?? []).map(turnEvent),
    ...(session.intents ?? []).map(({ task, time }) => ({
      time,
      kind: "summary",
      heading: "summary",
      body: prose(task),
    })),
    ...(session.evidence ?? []).map(({ kind, text, url, time }) => ({
      time,
      kind,
      heading: `browser ${kind}`,
      body: [url && html`<p class="dim">${url}</p>`, code(text)],
    })),
    ...(session.commits ?? []).map((commit) => commitEvent(commit, session)),
  ];
  // Times are in UTC and of one length, so they sort as text.
  return events.sort((a, b) => Number(a.time > b.time) - Number(a.time < b.time));
}

function turnEvent({ role, content, reasoning, toolName, toolInput, timestamp = "" }: Turn): Event {
  const folded = (summary: string, body: Content) =>
    html`<details><summary class="dim">${summary}</summary>${body}</details>`;
  return {
    time: timestamp,
    kind: role,
    heading: dotted(role, toolName),
    body: [
      reasoning && folded("Reasoning", prose(reasoning)),
      role === "tool" ? folded(headline(toolInput || content), [code(toolInput), code(content)]) : prose(content),
    ],
  };
}

function commitEvent({ commitHash, committedAt, message, replacedBy }: Commit, session: WholeSession): Event {
  const linkedAt = session.sessionCommits?.find((link) => link.commitHash === commitHash)?.createdAt ?? "";
  return {
    time: linkedAt > committedAt ? linkedAt : committedAt,
    kind: "commit",
    heading: dotted(`commit ${shortHash(commitHash)}`, replacedBy && `rewritten as ${shortHash(replacedBy)}`),
    body: prose(message),
  };
}
