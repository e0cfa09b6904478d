import { EventEmitter, once } from "node:events";
import WebSocket from "ws";

/** A WebDriver BiDi session. It emits the browser's events by their names. */
export class Bidi extends EventEmitter {
  #socket;
  #waiting = new Map();
  #lastId = 0;

  static async connect(url) {
    const bidi = new Bidi();
    bidi.#socket = new WebSocket(`${url}/session`, { maxPayload: 0 });
    bidi.#socket.on("message", (text) => bidi.#receive(JSON.parse(text)));
    await once(bidi.#socket, "open");
    bidi.#socket.on("error", () => {}); // It closes as well.
    bidi.#socket.on("close", () => {
      for (const id of bidi.#waiting.keys()) bidi.#receive({ id, error: "closed", message: "Firefox has exited" });
    });
    // Left to itself, a session dismisses every dialog.
    const unhandledPromptBehavior = { default: "ignore", beforeUnload: "ignore", file: "ignore" };
    await bidi.send("session.new", { capabilities: { alwaysMatch: { unhandledPromptBehavior } } });
    return bidi;
  }

  send(method, params = {}) {
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, { resolve, reject });
      this.#socket.send(JSON.stringify({ id, method, params }), (error) => error && reject(error));
    });
  }

  /** Gives the JSON value of an expression in a browsing context. */
  eval(context, expression) {
    return this.run("script.evaluate", context, { expression });
  }

  async run(method, context, params) {
    const options = { target: { context }, awaitPromise: true, userActivation: true };
    const { result, exceptionDetails } = await this.send(method, { ...params, ...options });
    if (exceptionDetails) throw new Error(exceptionDetails.text);
    return plain(result);
  }

  close() {
    this.#socket.terminate();
  }

  #receive({ id, method, params, result, error, message }) {
    const call = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (method) this.emit(method, params);
    else if (error) call?.reject(new Error(`${error}: ${message}`));
    else call?.resolve(result);
  }
}

function plain({ type, value, internalId }, seen = new Map()) {
  if (type === "null") return null;
  if (type === "number") return Number(value);
  if (type !== "array" && type !== "object") return value;
  if (value === undefined) return seen.get(internalId) ?? {};
  const copy =
    type === "array"
      ? value.map((item) => plain(item, seen))
      : Object.fromEntries(value.map(([key, item]) => [key, plain(item, seen)]));
  if (internalId) seen.set(internalId, copy);
  return copy;
}
