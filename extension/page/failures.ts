// Captures what the browser reports by events: uncaught errors, failed loads, rejections and CSP violations.
import type { Kind } from "../shared/wire.gen.ts";
import { noteBlindSpot } from "./blind-spots.ts";
import { eventField, onWindow } from "./channel.ts";
import { format } from "./format.ts";
import { hydrationFrames } from "./frameworks/hydration.ts";
import { callNative, nodeProperty } from "./kinds.ts";
import { takeLocals } from "./locals.ts";
import { keepUnheard, parseFailureOf, takeProbe } from "./muted.ts";
import { cut, indexOf, isObject, now, peek, slice, startedLate, toLowerCase } from "./natives.ts";
import { reportBrokenElement } from "./network/resources.ts";
import { type Draft, isCapturing, record, recordAfter } from "./outbox.ts";
import { isBlockedByPolicy, noteBlocked } from "./policy.ts";
import { windowListensTo } from "./snapshot/listeners.ts";
import { stackOf } from "./stacks.ts";
import { WeakTable } from "./weak.ts";
import { attempt } from "./wrappers.ts";

const CANCELLED = "(the page cancelled the report with preventDefault)";

const targetOf = eventField(Event.prototype, "target");
const typeOf = eventField(Event.prototype, "type");
const isCancelled = eventField(Event.prototype, "defaultPrevented");
const reasonOf = eventField(PromiseRejectionEvent.prototype, "reason");

const reported = new WeakTable<true>();

/** Whether the hook has heard of a thrown value, which tells `history` what to add. It keeps no track of primitives. */
export function wasReported(thrown: unknown): boolean {
  return !isObject(thrown) || reported.get(thrown) === true;
}

function listen(type: string, handle: (event: Event) => void): void {
  onWindow(type, (event) => {
    try {
      if (event.isTrusted && isCapturing()) handle(event);
    } catch {
      // An error thrown here would be reported to the page as one of its own.
    }
  });
}

/** Records an uncaught value: at once, to outrun a hang, unless the page has a listener that may cancel the event. */
function fail(event: Event, kind: Kind, thrown: unknown, message: string, lastPlace = ""): void {
  if (isObject(thrown)) reported.set(thrown, true);
  const time = now();
  const start = kind === "rejection" ? "Uncaught (in promise)" : "Uncaught";
  const parsing = parseFailureOf(thrown);
  const stack = parsing?.caller ?? hydrationFrames([thrown]) + stackOf([thrown]);
  // A syntax error has a stack without frames, so the event's own position comes last.
  const caller = parsing || !lastPlace ? "" : `${stack}\n${lastPlace}`;
  const locals = takeLocals(thrown);
  const draft = (): Draft => {
    const text = `${start} ${isCancelled(event) ? `${CANCELLED} ` : ""}${message}${parsing?.remark ?? ""}`;
    return { time, level: "error", kind, text, stack, caller, locals };
  };
  const type = typeOf(event);
  if (startedLate || windowListensTo(type) || peek(window, `on${type}`)) recordAfter(event, draft);
  else record(draft());
}

/** A place, written as a frame of a stack. */
function place(event: Event, url: string, line: string, column: string): string {
  return `at ${peek(event, url)}:${peek(event, line)}:${peek(event, column)}`;
}

export function captureFailures(): void {
  listen("error", (event) => {
    const target = targetOf(event);
    if (target === window) uncaught(event);
    else if (target) failedLoad(target);
  });
  listen("unhandledrejection", (event) => {
    const reason: unknown = reasonOf(event);
    keepUnheard(event, reason);
    fail(event, "rejection", reason, format([reason]));
  });
  listen("rejectionhandled", (event) => {
    const reason: unknown = reasonOf(event);
    keepUnheard(event, reason);
    const text = `Handled after all: ${format([reason])}`;
    record({ time: now(), level: "info", kind: "rejection", text, stack: "", caller: "" });
  });
  listen("securitypolicyviolation", violation);
}

function uncaught(event: Event): void {
  if (takeProbe(event)) return;
  const error = peek(event, "error");
  // Not an exception, and DevTools does not show it.
  if (!error && indexOf(messageOf(event), "ResizeObserver loop") === 0) {
    record({ time: now(), level: "warn", kind: "exception", text: messageOf(event), stack: "", caller: "" });
    return;
  }
  const message = error === null || error === undefined ? messageOf(event) : format([error]);
  fail(event, "exception", error, message, place(event, "filename", "lineno", "colno"));
}

/** For an error that does not come with its value. The browser's words may begin as ours do. */
function messageOf(event: Event): string {
  const message = format([peek(event, "message")]);
  if (message !== "Script error.") return without("Uncaught ", without("uncaught exception: ", message));
  noteBlindSpot("scripts");
  return `${message} The browser hides the details of a script from another origin: load it with crossorigin.`;
}

function without(start: string, text: string): string {
  return indexOf(text, start) === 0 ? slice(text, start.length) : text;
}

function failedLoad(element: object): void {
  if (callNative(element, "getAttribute", ["src"]) === "") return; // A placeholder, for which nothing was asked.
  let url = nodeProperty(element, "currentSrc") || nodeProperty(element, "src") || nodeProperty(element, "href");
  if (isObject(url)) url = peek(url, "baseVal"); // SVG
  if (typeof url === "string" && attempt(() => isBlockedByPolicy(url))) return; // The violation is logged, and says more.
  const tag = toLowerCase(`${nodeProperty(element, "nodeName")}`);
  reportBrokenElement(tag, typeof url === "string" ? url : "");
}

function violation(event: Event): void {
  const enforced = peek(event, "disposition") === "enforce";
  if (enforced) noteBlocked(`${peek(event, "blockedURI")}`);
  const sample = peek(event, "sample");
  // For a fetch or an XHR the browser names our wrapper. The request's own entry has the call site.
  const file = `${peek(event, "sourceFile")}`;
  const fromWrapper = indexOf(file, "chrome-extension") === 0 || file === "<anonymous code>";
  record({
    time: now(),
    level: enforced ? "error" : "warn",
    kind: "csp",
    text:
      `Content Security Policy ${enforced ? "blocked" : "would block"} ${cut(`${peek(event, "blockedURI")}`, 1000)}` +
      ` (${peek(event, "effectiveDirective")})${sample ? `: ${sample}` : ""}`,
    stack: "",
    caller: fromWrapper ? "" : place(event, "sourceFile", "lineNumber", "columnNumber"),
  });
}
