import * as vscode from "vscode";
import { answered, complain } from "./dialogs.ts";
import { bind, copyContext, exportSessions, unbind } from "./journal/actions.ts";
import { Reader } from "./journal/reader.ts";
import { JournalTree } from "./journal/tree.ts";
import { Monitor } from "./monitor.ts";
import { Panel } from "./pages/panel.ts";
import { connectAgent, importTranscripts, recordCommits, verifyConnection } from "./setup.ts";
import { showMenu } from "./status.ts";

export function activate({ extensionUri, subscriptions }: vscode.ExtensionContext): void {
  const sessions = new JournalTree("sessions");
  const commits = new JournalTree("commits");
  const reader = new Reader(extensionUri);
  const checks = new Panel(extensionUri, "tabwire.checks");
  const refresh = () => {
    for (const part of [sessions, commits, reader]) part.refresh();
  };
  const monitor = new Monitor(refresh);

  const search = async () => {
    const prompt = "Words that a session must hold; none shows all";
    const words = await vscode.window.showInputBox({ title: "Search sessions", prompt, value: sessions.keyword });
    sessions.search(answered(words).trim());
  };
  const commands: Record<string, (argument: never) => unknown> = {
    why: () => reader.explainLine(),
    openSession: reader.openSession.bind(reader),
    bind,
    unbind,
    copyContext,
    export: exportSessions,
    search,
    refresh,
    showMore: (more: () => void) => more(),
    import: importTranscripts,
    init: recordCommits,
    connect: connectAgent,
    verify: () => verifyConnection(checks),
    dismissErrors: () => monitor.dismissErrors(),
    setPath: () => vscode.commands.executeCommand("workbench.action.openSettings", "tabwire.path"),
    menu: showMenu,
  };
  for (const [name, command] of Object.entries(commands)) {
    const run = async (argument: never) => {
      try {
        await command(argument);
      } catch (error) {
        complain(error);
      }
      monitor.wake();
    };
    subscriptions.push(vscode.commands.registerCommand(`tabwire.${name}`, run));
  }

  subscriptions.push(
    sessions,
    commits,
    reader,
    checks,
    monitor,
    vscode.workspace.onDidChangeWorkspaceFolders(refresh),
    vscode.workspace.onDidGrantWorkspaceTrust(() => monitor.wake()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("tabwire") && monitor.wake()),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && monitor.wake()),
  );
  monitor.wake();
}
