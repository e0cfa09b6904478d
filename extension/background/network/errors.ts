// Works out what the browser means by ERR_FAILED, which it tells extensions both of a response that CORS
// blocked and of one that the page stopped reading.
import { originOf } from "../access.ts";
import { ABORTED, type Exchange, headerIn } from "./exchange.ts";
import { ledgerOf } from "./homes.ts";

const FAILED = "net::ERR_FAILED";

function blocked(reason: string): string {
  return `${FAILED}, blocked by CORS: ${reason}`;
}

/** Sets the error of a request that a document of `origin` made. */
export function explainError(exchange: Exchange, error: string, origin: string | undefined): void {
  const { home, url, status, type } = exchange;
  exchange.error = error;
  if (error !== FAILED || !home || type === "document") return;
  if (status === 0) {
    const preflight = originOf(url) === origin ? undefined : ledgerOf(home).preflights.get(url);
    if (preflight) exchange.error = blocked(`its preflight, answered with ${preflight}, did not allow it`);
  } else {
    const { certain, possible } = corsFault(exchange);
    exchange.error = certain ? blocked(certain) : ABORTED;
    exchange.errorIfRefused = possible ? blocked(possible) : FAILED;
  }
  heedPage(exchange);
}

/** Settles the doubt by how the page's own call ended, once that is known. */
export function heedPage(exchange: Exchange): void {
  const { call, error, errorIfRefused } = exchange;
  if (call?.aborted && error === FAILED) exchange.error = ABORTED;
  else if (call?.refused && error === ABORTED && errorIfRefused) exchange.error = errorIfRefused;
  else if (call?.refused && error === "" && exchange.endedAt > 0) {
    // Firefox reports a response that CORS blocks as complete.
    const { certain, possible = certain } = corsFault(exchange);
    if (possible) exchange.error = blocked(possible);
  }
}

/** Whether a request asked for credentials does not show in its headers. */
function corsFault({ url, requestHeaders, responseHeaders }: Exchange): { certain?: string; possible?: string } {
  const sender = headerIn(requestHeaders, "origin");
  if (!sender || sender === originOf(url) || headerIn(requestHeaders, "sec-fetch-mode") === "no-cors") return {};
  const allowed = headerIn(responseHeaders, "access-control-allow-origin");
  if (allowed === undefined) return { certain: "the response has no Access-Control-Allow-Origin" };
  if (allowed !== "*" && allowed !== sender)
    return { certain: `Access-Control-Allow-Origin is ${allowed.slice(0, 100)}, not ${sender}` };
  const credentials = allowed !== "*" && headerIn(responseHeaders, "access-control-allow-credentials") === "true";
  return credentials ? {} : { possible: "the response does not allow credentials" };
}
