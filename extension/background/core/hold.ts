/** A state of the browser that several may want at once. It lasts until the last of them lets go. */
export class Hold {
  private readonly holders = new Set<object>();
  private turnedOn: Promise<unknown> | undefined;

  constructor(private readonly turn: (on: boolean) => Promise<unknown>) {}

  get isHeld(): boolean {
    return this.holders.size > 0;
  }

  /** A holder counts once. If the browser refuses, the next to take it tries again. */
  async take(holder: object): Promise<void> {
    this.holders.add(holder);
    this.turnedOn ??= this.turn(true).catch((thrown) => {
      this.turnedOn = undefined;
      throw thrown;
    });
    await this.turnedOn;
  }

  /** Never rejects: the tab may have gone. */
  async drop(holder: object): Promise<void> {
    if (!this.holders.delete(holder) || this.isHeld) return;
    this.turnedOn = undefined;
    await this.turn(false).catch(() => {});
  }
}
