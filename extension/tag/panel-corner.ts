// Lets the user move the panel to whichever corner the page can spare.
import type { Point } from "../shared/act.ts";

const STORAGE_KEY = "tabwire-corner";
/** A press that moves less is a click. */
const DRAG_PX = 6;

interface Place {
  x: string;
  y: string;
}

const ARROWS: Record<string, Partial<Place>> = {
  ArrowLeft: { x: "left" },
  ArrowRight: { x: "right" },
  ArrowUp: { y: "top" },
  ArrowDown: { y: "bottom" },
};

export class Corner {
  private pressedAt: Point | undefined;
  private dragged = false;

  constructor(
    private readonly element: HTMLElement,
    private readonly handle: HTMLElement,
  ) {
    Object.assign(element.dataset, recall());
    handle.addEventListener("pointermove", (event) => this.follow(event));
    handle.addEventListener("pointercancel", () => this.letGo());
  }

  /** Takes the events of every press on the panel. */
  onPress(event: Event, isOnHandle: boolean): void {
    if (!(event instanceof MouseEvent)) return;
    if (event.type === "click" && this.dragged && event.detail > 0) event.preventDefault();
    if (!(event instanceof PointerEvent)) return;
    if (event.type === "pointerdown") {
      this.dragged = false;
      if (!isOnHandle || event.button !== 0) return;
      this.pressedAt = { x: event.x, y: event.y };
      this.handle.setPointerCapture(event.pointerId);
    } else if (event.type === "pointerup") {
      this.letGo();
      if (!this.dragged) return;
      this.moveTo({ x: event.x < innerWidth / 2 ? "left" : "right", y: event.y < innerHeight / 2 ? "top" : "bottom" });
    }
  }

  onKey(event: KeyboardEvent): void {
    const place = ARROWS[event.key];
    if (!place) return;
    event.preventDefault();
    this.moveTo(place);
  }

  private follow(event: PointerEvent): void {
    if (!this.pressedAt) return;
    const [dx, dy] = [event.x - this.pressedAt.x, event.y - this.pressedAt.y];
    this.dragged ||= Math.hypot(dx, dy) > DRAG_PX;
    if (this.dragged) this.element.style.translate = `${dx}px ${dy}px`;
  }

  private letGo(): void {
    this.pressedAt = undefined;
    this.element.style.translate = "";
  }

  private moveTo(place: Partial<Place>): void {
    const { x, y } = Object.assign(this.element.dataset, place);
    try {
      sessionStorage.setItem(STORAGE_KEY, `${x} ${y}`);
    } catch {
      // It stays there until the next document.
    }
  }
}

function recall(): Place {
  let stored = "";
  try {
    stored = sessionStorage.getItem(STORAGE_KEY) ?? "";
  } catch {
    // The browser blocks storage.
  }
  return { x: stored.includes("left") ? "left" : "right", y: stored.includes("top") ? "top" : "bottom" };
}
