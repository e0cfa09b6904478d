// What is kept of earlier snapshots, for cursors and diffs. All tabs share one bound.

const MAX_ENTRIES = 100;
const MAX_CHARS = 4_000_000;

/** Keeps texts by key, and drops those that were stored longest ago. The newest stays whatever its size. */
export class Memory<T extends { lines: string[] }> {
  private readonly entries = new Map<string, { value: T; size: number }>();
  private size = 0;

  get(key: string): T | undefined {
    return this.entries.get(key)?.value;
  }

  set(key: string, value: T): void {
    this.delete(key);
    const size = value.lines.reduce((sum, line) => sum + line.length, 0);
    for (const oldest of this.entries.keys()) {
      if (this.entries.size < MAX_ENTRIES && this.size + size <= MAX_CHARS) break;
      this.delete(oldest);
    }
    this.entries.set(key, { value, size });
    this.size += size;
  }

  private delete(key: string): void {
    this.size -= this.entries.get(key)?.size ?? 0;
    this.entries.delete(key);
  }
}
