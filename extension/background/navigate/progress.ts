// Works out from a tab's events how far a navigation has come, through any redirects by script.
import type { NavigationEvent } from "./events.ts";

const ABORTED = "net::ERR_ABORTED";

type Phase =
  /** The browser has not begun. */
  | "asked"
  | "requesting"
  | "loading"
  | "loaded"
  /** Only the URL or a frame has changed. */
  | "moved"
  /** The browser shows its error page. */
  | "failed"
  /** No document came, and the tab shows what it did before. */
  | "aborted"
  | "removed";

export class Progress {
  phase: Phase = "asked";
  /** Of the last response. */
  status = 0;
  error = "";
  /** The last document that arrived. */
  documentId = "";

  /** `isOurs` tells the move within a document that was asked for from those that the page makes by itself. */
  constructor(private readonly isOurs: (move: { url: string; inHistory: boolean }) => boolean) {}

  get underWay(): boolean {
    return this.phase === "asked" || this.phase === "requesting" || this.phase === "loading";
  }

  take(event: NavigationEvent): void {
    if (event.type === "removed") this.phase = "removed";
    else if (event.type === "response") this.status = event.status;
    else if (event.type === "started") this.phase = "requesting";
    else if (this.phase === "asked") {
      // Anything else is the end of what the tab was doing before.
      if (event.type === "moved" && this.isOurs(event)) this.phase = "moved";
    } else if (event.type === "committed") {
      this.phase = "loading";
      this.documentId = event.documentId;
    } else if (event.type === "failed") this.fail(event.error, event.documentId);
    else if (this.phase === "loading") {
      const ended = event.type === "stopped" || (event.type === "completed" && event.documentId === this.documentId);
      if (ended) this.phase = "loaded";
    }
  }

  private fail(error: string, documentId: string): void {
    if (error !== ABORTED) {
      this.phase = "failed";
      this.error = error;
    } else if (this.phase === "requesting" && /^0*$/.test(documentId ?? "")) {
      // A page that arrived and then started a download is still there.
      this.phase = this.documentId ? "loading" : "aborted";
    }
  }
}
