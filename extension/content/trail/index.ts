// Listens, passively, to what the user and agents do in this frame.
import { FROM_PAGE_EVENT } from "../../shared/messages.ts";
import { CHOICE_EVENT, DIALOG_EVENT, type Travel } from "../../shared/trail.ts";
import { tagOf } from "../snapshot/members.ts";
import { OVERLAY_TAG } from "../snapshot/tree.ts";
import { wire } from "../wire.ts";
import { onDialog } from "./dialogs.ts";
import { onKeyDown, onKeyUp } from "./keys.ts";
import { finish, flush, isHandling, later, noteGap, outlet } from "./outbox.ts";
import { isInput } from "./own.ts";
import * as pointer from "./pointer.ts";
import {
  forgetPreludes,
  offerIdle,
  onOver,
  onScroll,
  onTouchEnd,
  onTouchMove,
  onWheel,
  stopWatching,
} from "./preludes.ts";
import { noteLapse } from "./strokes.ts";
import { noteFile, onEditorEvent, onFocus, onInput } from "./typing.ts";

const PASSIVE = { capture: true, passive: true };

const LISTENERS: { [Type in keyof WindowEventMap]?: (event: WindowEventMap[Type]) => void } = {
  pointerdown: pointer.onPress,
  mousedown: pointer.onMouseDown,
  pointerup: pointer.onRelease,
  pointercancel: pointer.onCancel,
  click: pointer.onClick,
  contextmenu: pointer.onContextMenu,
  dragstart: pointer.onDragStart,
  drop: pointer.onDrop,
  dragend: pointer.onDragEnd,
  pointerover: onOver,
  wheel: onWheel,
  touchmove: onTouchMove,
  touchend: onTouchEnd,
  touchcancel: onTouchEnd,
  scroll: onScroll,
  keydown(event) {
    stopWatching();
    if (onKeyDown(event)) pointer.breakClicks();
  },
  keyup: onKeyUp,
  focusin: onFocus,
  beforeinput: onEditorEvent,
  paste: onEditorEvent,
  cut: onEditorEvent,
  compositionupdate: () => noteLapse(),
  input: onInput,
  // In a frame, the next step may be another document's.
  blur: ({ target }) => target === window && finish(),
  pagehide() {
    pointer.endPress();
    flush(true);
  },
};

let send: typeof outlet.send;
let entered = window === top;

function onEvent(event: Event): void {
  const { target, type } = event;
  if (!outlet.send || !isInput(event) || (target instanceof Element && tagOf(target) === OVERLAY_TAG)) return;
  if (!entered && /^(pointer|focus|key)/.test(type)) {
    entered = true;
    outlet.send({ trail: [{ kind: "entered" }] }, false);
  }
  try {
    (LISTENERS[type as keyof WindowEventMap] as (event: Event) => void)(event);
  } catch {
    // An error of ours would be reported as the page's.
    noteGap("an input could not be followed");
  }
}

function noteTravel(kind: Travel["kind"], how: Travel["how"], url: string): void {
  // A map may change the address in the middle of a drag.
  if (kind === "departure") pointer.endPress();
  const travel: Travel = { kind, how, url, time: Date.now(), atOnce: isHandling() };
  finish();
  later(() => travel);
  // The port may close at any moment after a departure.
  if (kind === "departure") flush();
}

interface NavigationEvent extends Event {
  navigationType: Travel["how"] | null;
  destination: { sameDocument: boolean; url: string };
  downloadRequest: string | null;
}

function onNavigation(event: Event): void {
  const { type, isTrusted, navigationType: how, destination, downloadRequest } = event as NavigationEvent;
  if (!outlet.send || !isTrusted || !how) return;
  if (type !== "navigate") noteTravel("move", how, location.href);
  else if (!destination.sameDocument && downloadRequest === null) noteTravel("departure", how, destination.url);
}

/** An error is about to be told of, and no step may have caused it. */
function onHookMessage({ detail }: CustomEvent<unknown>): void {
  if (
    outlet.send &&
    typeof detail === "string" &&
    detail.startsWith('{"type":"entries"') &&
    detail.includes('"level":"error"')
  )
    offerIdle();
}

/** Runs before the page's scripts, to be ahead of their listeners, and again since document.open() removes ours. */
function listen(): void {
  for (const type of Object.keys(LISTENERS)) addEventListener(type, onEvent, PASSIVE);
  const navigation = window === top ? (globalThis as { navigation?: EventTarget }).navigation : undefined;
  for (const type of ["navigate", "currententrychange"]) navigation?.addEventListener(type, onNavigation);
}

export function startTrail(sender: NonNullable<typeof outlet.send>): void {
  outlet.send = send = sender;
  listen();
  new MutationObserver(listen).observe(document, { childList: true });
  wire.addEventListener(DIALOG_EVENT, (event) => outlet.send && onDialog(event as CustomEvent<string>));
  wire.addEventListener(CHOICE_EVENT, noteFile);
  wire.addEventListener(FROM_PAGE_EVENT, (event) => onHookMessage(event as CustomEvent<unknown>));
}

export function switchTrail(on: boolean): void {
  outlet.send = on ? send : undefined;
  if (on) return;
  flush();
  forgetPreludes();
}
