import * as vscode from "vscode";

/** The first line that has text, cut between characters. */
export function headline(text: string, limit = 100): string {
  const start = text.trimStart().slice(0, 2 * limit + 2);
  const characters = [...(start.split(/\r?\n/, 1)[0] ?? "")];
  return characters.length > limit ? `${characters.slice(0, limit).join("")}…` : characters.join("");
}

/** Notifications and a view's message turn [words](command:…) into a link that runs a command. */
export const withoutLinks = (text: string) => text.replaceAll("](", "]\u200b(");

/** A quick pick turns $(name) into an icon. */
export const withoutIcons = (text: string) => text.replaceAll("$(", "$\u200b(");

export const count = (n: number, noun: string) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

export const shortHash = (hash: string) => hash.slice(0, 7);

export const dotted = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(" · ");

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** A commit of which only the hash is known has no time. */
export function localTime(time: string | undefined): string {
  const date = new Date(time ?? "");
  if (Number.isNaN(date.getTime())) return "";
  return date.toLocaleString(vscode.env.language, { dateStyle: "medium", timeStyle: "short" });
}
