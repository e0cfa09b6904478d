// Decides when to read a fetch's response.
//
// A clone makes the browser pull in the whole body, however slowly the page reads it. So a response is cloned
// only when that changes nothing: it is short, the page asks for all of it, or all of it has arrived.
import { apply, dictionary } from "../natives.ts";
import { BINARY, isText, missing, streamBody } from "./bodies.ts";
import { attempt, getter, intercept, method, weakGet, weakSet } from "./natives.ts";
import { reportBody } from "./reports.ts";

const SHORT_BYTES = 1 << 20;
/** While a clone is read, the page's cancelling of its own copy does not close the connection. */
const PATIENCE_MS = 2000;
const MAX_WATCHED = 2000;

interface Watched {
  id: number;
  response: WeakRef<Response>;
  contentType: string;
  reading: Promise<void> | null;
}

const NativeWeakRef = WeakRef;
const deref = method(WeakRef.prototype.deref);
const clone = method(Response.prototype.clone);
const bodyOf = getter(Response.prototype, "body");
export const headersOf = getter(Response.prototype, "headers");
const header = method(Headers.prototype.get);

const byResponse = new WeakMap<object, Watched>();
const byId = dictionary<Watched>();

export function watchResponse(id: number, response: Response, status: number): void {
  const headers = headersOf(response);
  const contentType = header(headers, "content-type") ?? "";
  const length = header(headers, "content-length");
  if (status === 0 || !isText(contentType)) {
    reportBody("responseBody", id, status === 0 ? missing("the response is opaque to the page") : BINARY);
    return;
  }
  const watched: Watched = { id, response: new NativeWeakRef(response), contentType, reading: null };
  weakSet(byResponse, response, watched);
  byId[id] = watched;
  delete byId[id - MAX_WATCHED];
  if (length === null ? status >= 400 : +length <= SHORT_BYTES) void readOnce(watched, PATIENCE_MS);
}

/** Reads along when the page asks for a whole body. */
export function watchReaders(): void {
  const readAlong = (original: () => unknown, self: unknown, args: unknown[]) => {
    const watched = weakGet(byResponse, self);
    if (watched) void readOnce(watched);
    return apply(original, self, args);
  };
  for (const name of ["text", "json", "arrayBuffer"]) intercept(Response.prototype, name, readAlong);
}

/** Resolves once the body of a call whose response has arrived in full is reported. */
export async function readFinished(id: number): Promise<void> {
  const watched = byId[id];
  if (watched) await readOnce(watched);
}

function readOnce(watched: Watched, patienceMs = 0): Promise<void> {
  watched.reading ??= read(watched, patienceMs);
  return watched.reading;
}

async function read({ id, response, contentType }: Watched, patienceMs: number): Promise<void> {
  const stream = attempt(() => bodyOf(clone(deref(response))));
  let body = stream === null ? { text: "", note: "" } : missing("the page took it as a stream or a blob, or let it go");
  if (stream) body = await streamBody(stream, contentType, patienceMs);
  reportBody("responseBody", id, body);
  delete byId[id];
}
