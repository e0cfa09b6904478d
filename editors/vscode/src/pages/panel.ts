import * as vscode from "vscode";
import { html, type Markup, PAGE_COMMANDS } from "./html.ts";

export interface Page {
  title: string;
  body: Markup;
}

/** One webview that shows one page at a time. It runs no script, and loads nothing but its style sheet. */
export class Panel implements vscode.Disposable {
  readonly #media: vscode.Uri;
  #panel?: vscode.WebviewPanel;

  constructor(
    extension: vscode.Uri,
    private readonly viewType: string,
    private readonly column = vscode.ViewColumn.Active,
  ) {
    this.#media = vscode.Uri.joinPath(extension, "media");
  }

  get isOpen(): boolean {
    return this.#panel !== undefined;
  }

  show(page: Page): void {
    if (this.#panel) {
      this.#panel.reveal();
    } else {
      this.#panel = vscode.window.createWebviewPanel(this.viewType, page.title, this.column, {
        enableScripts: false,
        enableForms: false,
        enableFindWidget: true,
        enableCommandUris: PAGE_COMMANDS,
        localResourceRoots: [this.#media],
      });
      this.#panel.onDidDispose(() => {
        this.#panel = undefined;
      });
    }
    this.update(page);
  }

  /** Replaces the page if the panel is open, without bringing it forward. */
  update({ title, body }: Page): void {
    if (!this.#panel) return;
    const { webview } = this.#panel;
    const policy = `default-src 'none'; style-src ${webview.cspSource}; base-uri 'none'; form-action 'none'`;
    this.#panel.title = title;
    webview.html = html`<!doctype html>
      <html lang="en">
        <head>
          <meta charset="utf-8">
          <meta http-equiv="Content-Security-Policy" content="${policy}">
          <title>${title}</title>
          <link rel="stylesheet" href="${webview.asWebviewUri(vscode.Uri.joinPath(this.#media, "page.css")).toString()}">
        </head>
        <body><main>${body}</main></body>
      </html>`.source;
  }

  dispose(): void {
    this.#panel?.dispose();
  }
}
