import * as vscode from "vscode";
import { Failure } from "./nmhost.ts";
import { messageOf, withoutIcons, withoutLinks } from "./text.ts";

export interface Choice<T> {
  label: string;
  description?: string;
  detail?: string;
  value: T;
}

/** Buttons, each with its command and that command's arguments. */
type Actions = Record<string, [string, ...unknown[]]>;

/** A question that the user dismisses ends the command, silently. */
export function answered<T>(answer: T | undefined): T {
  if (answer === undefined) throw new vscode.CancellationError();
  return answer;
}

export async function choose<T>(title: string, choices: Choice<T>[]): Promise<T> {
  const items = choices.map(({ label, description, detail, value }) => ({
    label: withoutIcons(label),
    description: description && withoutIcons(description),
    detail: detail && withoutIcons(detail),
    value,
  }));
  return answered(await vscode.window.showQuickPick(items, { title, matchOnDescription: true })).value;
}

export function folders(): string[] {
  return (vscode.workspace.workspaceFolders ?? [])
    .filter(({ uri }) => uri.scheme === "file")
    .map(({ uri }) => uri.fsPath);
}

export async function chooseFolder(): Promise<string> {
  const [first, second] = folders();
  if (!first) throw new Error("Open a folder first.");
  return second ? answered(await vscode.window.showWorkspaceFolderPick()).uri.fsPath : first;
}

export function working<T>(title: string, work: () => Promise<T>): Thenable<T> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, work);
}

export function tell(message: string, actions: Actions = {}): void {
  void notify(vscode.window.showInformationMessage, message, actions);
}

export function complain(error: unknown): void {
  if (error instanceof vscode.CancellationError) return;
  const remedies: Record<string, Actions> = {
    missing: { "Set the Path": ["tabwire.setPath"] },
    untrusted: { "Manage Workspace Trust": ["workbench.trust.manage"] },
  };
  const actions = error instanceof Failure ? remedies[error.code] : undefined;
  void notify(vscode.window.showErrorMessage, messageOf(error), actions ?? {});
}

type Show = (message: string, ...buttons: string[]) => Thenable<string | undefined>;

async function notify(show: Show, message: string, actions: Actions): Promise<void> {
  const action = actions[(await show(withoutLinks(message), ...Object.keys(actions))) ?? ""];
  if (action) await vscode.commands.executeCommand(...action);
}
