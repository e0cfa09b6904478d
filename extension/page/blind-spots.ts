// Looks for signs that the page has errors which the browser tells only its debugger, so that the gap can be named.
import type { BlindSpot } from "../shared/wire.gen.ts";
import { onWindow } from "./channel.ts";
import { callNative, nodeProperty } from "./kinds.ts";
import { append, apply, includes, indexOf, NativeURL, peek } from "./natives.ts";
import { noteWorker } from "./network/workers.ts";
import { pastReports } from "./policy.ts";
import { hasBadSvg } from "./svg.ts";
import { afterConstruction, attempt, intercept, method } from "./wrappers.ts";

const NativeRegExp = RegExp;
const select = method(Document.prototype.querySelectorAll);
const listen = method(EventTarget.prototype.addEventListener);
const attribute = method(Element.prototype.getAttribute);

const seen: BlindSpot[] = [];

/** Elements that give the browser cause to complain, if they pass the test. */
const SUSPECTS: { spot: BlindSpot; selector: string; test?: (element: Element) => boolean }[] = [
  { spot: "scripts", selector: "script[src]:not([crossorigin], [type=module])", test: isFromElsewhere },
  { spot: "sandbox", selector: "iframe[sandbox~=allow-scripts]" },
  { spot: "forms", selector: "input[pattern]", test: hasBadPattern },
  { spot: "manifest", selector: "link[rel=manifest]" },
  {
    spot: "policies",
    selector:
      "meta[http-equiv=x-frame-options], meta[http-equiv=content-security-policy-report-only], " +
      "meta[http-equiv=content-security-policy]:is([content*=frame-ancestors], [content*=report-uri], [content*=sandbox])",
  },
];
const ANY_SUSPECT = SUSPECTS.map(({ selector }) => selector).join();

export function noteBlindSpot(spot: BlindSpot): void {
  if (!includes(seen, spot)) append(seen, spot);
}

export function watchBlindSpots(): void {
  afterConstruction("Worker", () => noteBlindSpot("workers"));
  afterConstruction("SharedWorker", noteWorkerWithoutTab);
  onCall("ServiceWorkerContainer", "register", noteWorkerWithoutTab);
  onCall("Worklet", "addModule", () => noteBlindSpot("workers"));
  afterConstruction("EventSource", (stream) =>
    listen(stream, "error", () => peek(stream, "readyState") === 2 && noteBlindSpot("requests")),
  );
  onWindow("invalid", (event) => {
    const field = peek(event, "target") as object;
    if (callNative(field, "checkVisibility", [{ visibilityProperty: true }]) === false) noteBlindSpot("forms");
  });
}

function noteWorkerWithoutTab(): void {
  noteBlindSpot("workers");
  noteWorker();
}

/** All that have been noted, or show in the document now. */
export function blindSpots(): BlindSpot[] {
  if (attempt(() => navigator.serviceWorker.controller)) noteBlindSpot("workers");
  if (!includes(seen, "policies") && attempt(wasOverruled)) noteBlindSpot("policies");
  if (!includes(seen, "svg") && attempt(hasBadSvg)) noteBlindSpot("svg");
  attempt(examineSuspects);
  return seen;
}

function examineSuspects(): void {
  const elements = select(document, ANY_SUSPECT);
  for (let i = 0, element = elements[0]; element; element = elements[++i]) {
    for (let k = 0, suspect = SUSPECTS[0]; suspect; suspect = SUSPECTS[++k]) {
      if (includes(seen, suspect.spot) || !callNative(element, "matches", [suspect.selector])) continue;
      if (!suspect.test || suspect.test(element)) noteBlindSpot(suspect.spot);
    }
  }
}

function isFromElsewhere(script: Element): boolean {
  const address = `${nodeProperty(script, "src")}`;
  return indexOf(address, "http") === 0 && attempt(() => new NativeURL(address).origin !== origin) === true;
}

function hasBadPattern(field: Element): boolean {
  return !attempt(() => new NativeRegExp(attribute(field, "pattern") ?? "", "v"));
}

/** Whether the browser has refused something that the page asked for. */
function wasOverruled(): boolean {
  return pastReports(["intervention", "permissions-policy-violation"]).length > 0;
}

function onCall(className: string, name: string, see: () => void): void {
  const holder = peek(window, className);
  if (typeof holder !== "function") return;
  intercept(holder.prototype, name, (original, self, args) => {
    attempt(see);
    return apply(original, self, args);
  });
}
