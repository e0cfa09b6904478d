// Captures what the browser reports by events: uncaught errors, failed loads, rejections and CSP violations.
import type { Kind } from "../shared/wire.gen.ts";
import { eventField, onWindow } from "./channel.ts";
import { format } from "./format.ts";
import { nodeProperty } from "./kinds.ts";
import { cut, indexOf, isObject, now, peek, toLowerCase } from "./natives.ts";
import { reportBrokenElement } from "./network/resources.ts";
import { isCapturing, record } from "./outbox.ts";
import { isBlockedByPolicy, noteBlocked } from "./policy.ts";
import { stackOf } from "./stacks.ts";
import { attempt } from "./wrappers.ts";

const targetOf = eventField(Event.prototype, "target");
const reasonOf = eventField(PromiseRejectionEvent.prototype, "reason");

function listen(type: string, handle: (event: Event) => void): void {
  onWindow(type, (event) => {
    try {
      if (event.isTrusted && isCapturing()) handle(event);
    } catch {
      // An error thrown here would be reported to the page as one of its own.
    }
  });
}

function fail(kind: Kind, text: string, stack: string, caller = ""): void {
  record({ time: now(), level: "error", kind, text, stack, caller });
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
    fail("rejection", `Uncaught (in promise) ${format([reason])}`, stackOf([reason]));
  });
  listen("securitypolicyviolation", violation);
}

function uncaught(event: Event): void {
  const error = peek(event, "error");
  const stack = stackOf([error]);
  let text = error === null || error === undefined ? format([peek(event, "message")]) : `Uncaught ${format([error])}`;
  if (text === "Script error.") {
    text += " The browser hides the details of a script from another origin: load it with crossorigin.";
  }
  // A syntax error has a stack without frames, so the event's own position comes last.
  fail("exception", text, stack, `${stack}\n${place(event, "filename", "lineno", "colno")}`);
}

function failedLoad(element: object): void {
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
