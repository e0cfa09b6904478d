import fs from "node:fs/promises";
import path from "node:path";
import { homeOf } from "../binary.ts";

/** A text that changes when the journal is written to. A reader makes an empty log, which therefore doesn't count. */
export async function journalStamp(binary: string): Promise<string> {
  const journal = path.join(await homeOf(binary), "journal.db");
  const stamps = [journal, `${journal}-wal`].map(async (file) => {
    const stats = await fs.stat(file).catch(() => undefined);
    return stats?.size ? `${stats.size}@${stats.mtimeMs}` : "";
  });
  return [journal, ...(await Promise.all(stamps))].join(" ");
}
