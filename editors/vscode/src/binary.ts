import fs from "node:fs/promises";
import { homedir } from "node:os";
import path from "node:path";
import * as vscode from "vscode";

const NAME = process.platform === "win32" ? "nmhost.exe" : "nmhost";

export type Binary = { path: string; problem?: undefined } | { path?: undefined; problem: string };

/** Looks in the setting, else in Tabwire's home, else on the PATH. No relative path counts: it could name a workspace's file. */
export async function findBinary(): Promise<Binary> {
  const setting = vscode.workspace.getConfiguration("tabwire").get<unknown>("path");
  if (setting) {
    const named = String(setting)
      .trim()
      .replace(/^~(?=[\\/])/, homedir);
    if (!path.isAbsolute(named)) return { problem: `The setting tabwire.path must be a whole path, not ${named}.` };
    if (await isProgram(named)) return { path: named };
    return { problem: `The setting tabwire.path names ${named}, which is not a program. Correct or empty it.` };
  }
  const installed = path.join(process.env.TABWIRE_HOME || defaultHome(), "bin");
  for (const folder of [installed, ...(process.env.PATH ?? "").split(path.delimiter)].filter(path.isAbsolute)) {
    if (await isProgram(path.join(folder, NAME))) return { path: path.join(folder, NAME) };
  }
  return { problem: `nmhost is neither in ${installed} nor on the PATH. Run "nmhost install", or set tabwire.path.` };
}

/** The home that this binary uses, by the binary's own rule. */
export async function homeOf(binary: string): Promise<string> {
  if (process.env.TABWIRE_HOME) return process.env.TABWIRE_HOME;
  const folder = path.dirname(await fs.realpath(binary).catch(() => binary));
  const installed = await fs.stat(path.join(folder, "..", "extension", "background.js")).catch(() => undefined);
  return installed && path.basename(folder) === "bin" ? path.dirname(folder) : defaultHome();
}

const defaultHome = () => path.join(homedir(), ".tabwire");

async function isProgram(file: string): Promise<boolean> {
  try {
    await fs.access(file, fs.constants.X_OK);
    return (await fs.stat(file)).isFile();
  } catch {
    return false;
  }
}
