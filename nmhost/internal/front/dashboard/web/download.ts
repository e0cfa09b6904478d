import { h } from "./dom.ts";

/** The browser may still be asking where to put the file. */
const KEEP_FILE_MS = 60_000;

export function download(name: string, ...content: BlobPart[]): void {
  const href = URL.createObjectURL(new Blob(content, { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
}
