import fs from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** A folder of the workspace, and the folders in it that a site's paths start from. */
export interface Folder {
  path: string;
  webRoots: string[];
}

/** What a browser runs as it is. A position in any other file is one in its compiled form, unless a map says more. */
const SERVED_AS_WRITTEN = /\.([cm]?js|html?)$/i;

/**
 * Finds the workspace's file for the URL of a position. The page chooses that URL, so nothing outside the folders is
 * given back, or even looked at, unless a link inside them leads there. `origins` are those of the page and its frames.
 */
export async function findFile(url: string, origins: string[], folders: Folder[]): Promise<string | undefined> {
  const name = nameOf(url, origins);
  if (!name) return undefined;
  const roots = await Promise.all(
    folders.map(async (folder) => ({ ...folder, real: await fs.realpath(folder.path).catch(() => folder.path) })),
  );
  for (const candidate of roots.flatMap((root) => root.webRoots.map((web) => path.resolve(root.path, web, name)))) {
    if (!roots.some((root) => contains(root.path, candidate) || contains(root.real, candidate))) continue;
    const real = await realFile(candidate);
    const owner = real && roots.find((root) => contains(root.real, real));
    // The editor knows a folder by the path that it was opened with, which may be a link.
    if (owner) return path.join(owner.path, path.relative(owner.real, real));
  }
  return undefined;
}

export const isUnmapped = (url: string) => /^https?:\/\//.test(url);

/** A mapped position has a path already. An unmapped one has the URL that its script was served at. */
function nameOf(url: string, origins: string[]): string | undefined {
  // One letter before the colon is a drive of Windows.
  if (!/^[a-z][a-z\d+.-]+:/i.test(url)) return url;
  try {
    const { origin, pathname, protocol } = new URL(url);
    if (protocol === "file:") return SERVED_AS_WRITTEN.test(pathname) ? fileURLToPath(url) : undefined;
    const name = `.${decodeURIComponent(pathname).replace(/\/$/, "/index.html")}`;
    return isUnmapped(url) && origins.includes(origin) && SERVED_AS_WRITTEN.test(name) ? name : undefined;
  } catch {
    return undefined;
  }
}

function contains(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return !path.isAbsolute(relative) && relative.split(path.sep)[0] !== "..";
}

async function realFile(file: string): Promise<string | undefined> {
  try {
    const real = await fs.realpath(file);
    return (await fs.stat(real)).isFile() ? real : undefined;
  } catch {
    return undefined;
  }
}
