// Keeps what the user types in the panel out of the page, whose modals pull the focus back and whose shortcuts
// listen everywhere.
import { beforeAgentInput, claims, guardInput } from "../content/layer/input.ts";
import type { Layer } from "../content/layer/layer.ts";
import { deepActiveElement } from "../content/snapshot/tree.ts";

const FOCUS_EVENTS = ["focus", "focusin", "blur", "focusout"];
// biome-ignore format: a table
const TYPING_EVENTS = [
  "keydown", "keypress", "keyup", "beforeinput", "textInput", "input", "paste", "copy", "cut",
  "compositionstart", "compositionupdate", "compositionend",
];

/** To be called before the page's scripts run. */
export function guardTyping(): void {
  guardInput([...FOCUS_EVENTS, ...TYPING_EVENTS]);
}

/** Gives the way to put the focus back on an element of the page. Unlike a field, an editor forgets its caret. */
function wayBackTo(element: EventTarget | null | undefined): (() => void) | undefined {
  if (!(element instanceof HTMLElement || element instanceof SVGElement)) return undefined;
  const selection = getSelection();
  const isEditor = element instanceof HTMLElement && element.isContentEditable;
  const caret = isEditor && selection?.rangeCount ? selection.getRangeAt(0).cloneRange() : undefined;
  return () => {
    element.focus({ preventScroll: true });
    if (caret)
      selection?.setBaseAndExtent(caret.startContainer, caret.startOffset, caret.endContainer, caret.endOffset);
  };
}

export class PanelFocus {
  /** Whether the user has gone to the field and not left it, whatever the page has done with the focus since. */
  private inField = false;
  /** Puts the focus where it was in the page. */
  private goBack: (() => void) | undefined;

  constructor(
    private readonly layer: Layer,
    private readonly field: HTMLInputElement,
    private readonly onKey: (event: KeyboardEvent) => void,
  ) {
    guardTyping();
    claims.add(this.claim);
    // The window hears nothing of a move within the panel.
    layer.root.addEventListener("focusin", () => (this.inField = this.focused === field));
    beforeAgentInput.add(this.giveBack);
  }

  /** Also where the window is not in front, and so sends no event. */
  enterField(): void {
    this.layer.raise();
    const goBack = this.focused ? this.goBack : wayBackTo(deepActiveElement());
    this.field.focus({ preventScroll: true });
    this.goBack = goBack;
    this.inField = true;
  }

  end(): void {
    claims.delete(this.claim);
    beforeAgentInput.delete(this.giveBack);
  }

  private get focused(): Element | null {
    return this.layer.root.activeElement;
  }

  private get wasStolen(): boolean {
    return this.inField && !this.focused && !this.field.readOnly && this.field.checkVisibility();
  }

  private readonly claim = (event: Event): boolean => {
    // The layer has taken the presses that are on the panel.
    if (event.type === "pointerdown") this.leave();
    if (event instanceof FocusEvent) return event.target !== window && this.claimFocus(event);
    if (!TYPING_EVENTS.includes(event.type)) return false;
    if (this.wasStolen) this.enterField();
    if (!this.focused) return false;
    if (!(event instanceof KeyboardEvent) || event.type !== "keydown" || event.isComposing) return true;
    if (event.key === "Tab") this.inField = false;
    this.onKey(event);
    return true;
  };

  /** A focus trap that never hears of the focus leaving does not pull it back. */
  private claimFocus(event: FocusEvent): boolean {
    const { host } = this.layer;
    const path = event.composedPath();
    if (event.type === "blur" || event.type === "focusout") {
      if (event.relatedTarget === host) this.goBack = wayBackTo(path[0]);
      return event.relatedTarget === host || path.includes(host);
    }
    if (this.focused) this.inField = this.focused === this.field;
    else if (this.wasStolen) queueMicrotask(() => this.wasStolen && this.enterField());
    else return false;
    return true;
  }

  private leave(): void {
    this.inField = false;
    this.goBack = undefined;
  }

  private readonly giveBack = (): void => {
    const { goBack } = this;
    this.leave();
    if (this.focused) goBack?.();
    if (this.focused instanceof HTMLElement) this.focused.blur();
  };
}
