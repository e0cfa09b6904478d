import fs from "node:fs/promises";
import * as vscode from "vscode";
import { folders } from "../dialogs.ts";
import type { Entry, Page, Position } from "../results.ts";
import { headline } from "../text.ts";
import { findLine } from "./code.ts";
import type { PageErrors } from "./errors.ts";
import { type Folder, findFile } from "./files.ts";

const MAX_CALLERS = 5;
/** The editor takes a larger line or column for a mistake. */
const MAX_POSITION = 2 ** 30;

type Frame = Position & { function?: string };

/** Puts browser errors into the Problems panel. */
export class Problems implements vscode.Disposable {
  readonly #collection = vscode.languages.createDiagnosticCollection("tabwire");
  #shown = "";
  #count = 0;

  get count(): number {
    return this.#count;
  }

  /** The same words at the same place are one problem, however often and in however many tabs they occur. */
  async show(tabs: PageErrors[]): Promise<void> {
    const roots = folders().map(withWebRoots);
    const input = JSON.stringify([roots, tabs.map(({ page, errors }) => [page.url, errors])]);
    if (input === this.#shown) return;
    const problems = new Map<string, [vscode.Uri, vscode.Diagnostic[]]>();
    for (const { page, errors } of tabs) {
      const locate = locator(page, roots);
      for (const error of errors) {
        const [place, ...callers] = await locate(error);
        if (!place) continue;
        const { uri, range } = place.location;
        const key = JSON.stringify([uri.fsPath, range.start.line, range.start.character, error.text]);
        if (problems.has(key)) continue;
        const diagnostic = new vscode.Diagnostic(range, error.text.trim() || "(no message)");
        diagnostic.source = "Tabwire";
        diagnostic.code = headline(page.url, 80);
        diagnostic.relatedInformation = callers.slice(0, MAX_CALLERS);
        problems.set(key, [uri, [diagnostic]]);
      }
    }
    this.#collection.clear();
    this.#collection.set([...problems.values()]);
    this.#shown = input;
    this.#count = problems.size;
  }

  dispose(): void {
    this.#collection.dispose();
  }
}

function withWebRoots(path: string): Folder {
  const setting = vscode.workspace.getConfiguration("tabwire.problems", vscode.Uri.file(path)).get<unknown>("webRoots");
  return { path, webRoots: [setting].flat().filter((root) => typeof root === "string") };
}

/** Gives the frames of a page's errors that are in the workspace and not a library's, innermost first. */
function locator(page: Page, roots: Folder[]): (error: Entry) => Promise<vscode.DiagnosticRelatedInformation[]> {
  const documents = [page, ...(page.frames ?? [])].filter(
    ({ access, url }) => access === "allowed" && URL.canParse(url),
  );
  const origins = documents.map(({ url }) => new URL(url).origin);
  const files = new Map<string, string | undefined>();
  const lines = new Map<string, number | undefined>();
  async function lineNow(file: string, code: string, line: number): Promise<number | undefined> {
    const key = JSON.stringify([file, code, line]);
    if (!lines.has(key)) lines.set(key, findLine(await fs.readFile(file, "utf8").catch(() => ""), code, line));
    return lines.get(key);
  }
  return async ({ source, stack, code }) => {
    const frames: Frame[] = stack?.length ? stack.filter(({ library }) => !library) : source ? [source] : [];
    const places = [];
    for (const frame of frames.filter(({ line }) => line >= 1 && line < MAX_POSITION)) {
      if (!files.has(frame.url)) files.set(frame.url, await findFile(frame.url, origins, roots));
      const file = files.get(frame.url);
      if (!file) continue;
      const line = code && frame === frames[0] ? await lineNow(file, code, frame.line) : frame.line;
      if (!line) return []; // Another project has a file of this name.
      const start = new vscode.Position(line - 1, Math.min(Math.max(frame.column - 1, 0), MAX_POSITION));
      const location = new vscode.Location(vscode.Uri.file(file), start);
      places.push(new vscode.DiagnosticRelatedInformation(location, `Called from ${frame.function || "here"}`));
    }
    return places;
  };
}
