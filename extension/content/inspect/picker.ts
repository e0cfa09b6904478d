// Lets the user point at an element. The click that picks it does not act on the page.
import { Failure } from "../../shared/failure.ts";
import { say } from "../../shared/i18n.ts";
import { deepElementFromPoint } from "../snapshot/tree.ts";
import { Highlight } from "./highlight.ts";

const POINTER_EVENTS = [
  "pointerdown",
  "pointerup",
  "mousedown",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
const CONFIRM_MS = 1500;

let picked: { element: WeakRef<Element>; at: number } | undefined;
let picking: Picking | undefined;

class Picking {
  readonly ended = Promise.withResolvers<null>();
  private readonly highlight = new Highlight();
  private readonly listening = new AbortController();
  private pointer: PointerEvent | undefined;

  constructor() {
    if (window === top) this.highlight.announce(say("picking"));
    for (const type of POINTER_EVENTS) this.on(type, swallow);
    this.on("pointermove", (event) => this.follow(event as PointerEvent));
    this.on("pointerout", (event) => (event as PointerEvent).relatedTarget || this.follow(undefined));
    this.on("scroll", () => this.follow(this.pointer));
    // A disabled control gets no click.
    this.on("pointerup", (event) => this.pick(event as PointerEvent));
    this.on("pagehide", () => this.end());
    this.on("keydown", (event) => {
      if ((event as KeyboardEvent).key !== "Escape") return;
      swallow(event);
      this.end();
    });
  }

  private on(type: string, listener: (event: Event) => void): void {
    addEventListener(type, (event) => event.isTrusted && listener(event), {
      capture: true,
      signal: this.listening.signal,
    });
  }

  private follow(pointer: PointerEvent | undefined): Element | null {
    this.pointer = pointer;
    const element = (pointer && deepElementFromPoint(pointer.clientX, pointer.clientY)) ?? null;
    this.highlight.show(element);
    return element;
  }

  private pick(event: PointerEvent): void {
    const element = event.button === 0 && this.follow(event);
    if (!element) return;
    picked = { element: new WeakRef(element), at: Date.now() };
    this.highlight.announce(say("picked"));
    this.end(CONFIRM_MS);
    // The rest of this click is yet to come, unless a new one starts first.
    const rest = new AbortController();
    const options = { capture: true, signal: AbortSignal.any([rest.signal, AbortSignal.timeout(CONFIRM_MS)]) };
    for (const type of ["mouseup", "click"])
      addEventListener(type, (later) => later.isTrusted && swallow(later), options);
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => rest.abort(), options);
  }

  end(lingerMs = 0): void {
    picking = undefined;
    this.listening.abort();
    if (lingerMs > 0) setTimeout(() => this.highlight.remove(), lingerMs);
    else this.highlight.remove();
    this.ended.resolve(null);
  }
}

/** Other listeners of the window still run, ours among them. */
function swallow(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

export function startPicking(): Promise<null> {
  picking ??= new Picking();
  return picking.ended.promise;
}

export function stopPicking(): null {
  picking?.end();
  return null;
}

export function pickedAt(): number {
  return picked?.at ?? 0;
}

export function pickedElement(): Element {
  const element = picked?.element.deref();
  if (element?.isConnected) return element;
  throw new Failure("stale_ref", "the picked element has left the page", "Ask the user to pick it again.");
}
