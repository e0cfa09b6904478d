// Keeps Tabwire's own fetches out of the capture. Made from a content script, they look like the page's.
import { inOrder } from "./queue.ts";

const running = new Set<{ url: string }>();

export async function asOwnRequest<T>(url: string, work: () => Promise<T>): Promise<T> {
  const mine = { url: url.split("#")[0] ?? "" };
  running.add(mine);
  try {
    return await work();
  } finally {
    void inOrder(() => running.delete(mine));
  }
}

export function isOwnRequest(url: string): boolean {
  return [...running].some((own) => own.url === url);
}
