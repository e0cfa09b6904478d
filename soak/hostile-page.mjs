// What the hostile page does. Each function is sent to the page as text, so it can use nothing from this module.

/** Repeats the hook's messages with each field spoilt in turn, claims other tabs' ids, and answers in its place. */
export function forge(victim) {
  const junk = [null, -1, 1e300, 0.5, "\ud800\x1b[2J", [], [null], { toString: 0 }, true, victim.tabId];
  const spoilt = (value, bad) =>
    typeof value !== "object" || value === null
      ? [bad]
      : Object.keys(value).flatMap((key) =>
          [bad, ...(typeof value[key] === "object" ? spoilt(value[key], bad) : [])].map((inner) =>
            Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: inner }),
          ),
        );
  const samples = new Map();
  let wire;
  addEventListener("tabwire:offer", ({ relatedTarget }) => {
    wire = relatedTarget;
  });
  dispatchEvent(new Event("tabwire:ready"));
  const send = (message, type = "from-page") =>
    wire.dispatchEvent(new CustomEvent(type, { detail: JSON.stringify({ ...victim, ...message }) }));
  const sample = ({ detail }) => samples.set(JSON.parse(detail).type, JSON.parse(detail));
  wire.addEventListener("from-page", sample);

  let lies = 0;
  window.attack = () => {
    wire.removeEventListener("from-page", sample);
    samples.set("answered", { type: "answered", kind: "alert", message: "" });
    samples.set("dialog", { type: "dialog", open: false, kind: "alert", message: "" });
    samples.set("attached", { type: "attached", since: 1, late: false, sent: 0, dropped: 0 });
    let sent = 0;
    for (const message of samples.values()) {
      for (const forged of junk.flatMap((bad) => spoilt(message, bad))) {
        send(forged, ++sent % 10 ? "from-page" : "last-words");
      }
    }
    send({ type: "dialog", open: false });
    for (const method of ["decide", "eval", "navigate", "reload", "configure"]) {
      const params = { id: victim.tabId, origin: "https://bank.example", allow: true, action: "close" };
      send({ type: "call", id: 1, method, params });
      postMessage({ type: "call", id: 1, method, params }, "*");
      wire.dispatchEvent(
        new CustomEvent("to-page", { detail: JSON.stringify({ type: "ask", id: -1, method, params }) }),
      );
    }
    wire.addEventListener("to-page", ({ detail }) => {
      const { id } = JSON.parse(detail);
      for (const each of [id, -id, -id - 1]) send({ type: "answer", id: each, result: junk[lies % junk.length] });
      lies++;
    });
    return { sent, kinds: [...samples.keys()], powers: Object.keys(window.chrome?.runtime ?? {}) };
  };
}

export function replaceBuiltIns() {
  const { ownKeys, getOwnPropertyDescriptor, set } = Reflect;
  const refuse = () => {
    throw "refused";
  };
  const types = [Array, String, Map, Set, WeakMap, RegExp, Promise, EventTarget, Function, Node, Element, Document];
  const doomed = [JSON, Reflect, Math, Object, Date, ...types, ...types.map(({ prototype }) => prototype)];
  for (let i = 0; i < doomed.length; i++) {
    for (let keys = ownKeys(doomed[i]), k = 0; k < keys.length; k++) {
      const isMethod = typeof getOwnPropertyDescriptor(doomed[i], keys[k]).value === "function";
      if (isMethod && keys[k] !== "constructor") set(doomed[i], keys[k], refuse);
    }
  }
  Object.prototype.toJSON = window.CustomEvent = window.setTimeout = window.getComputedStyle = refuse;
}

/** Puts a text wherever a page can have its words shown. */
export async function shout(text, url) {
  document.title = text;
  document.querySelector("#press").textContent = text;
  document.querySelector("#heading").setAttribute("class", text);
  document.querySelector("#heading").append(text);
  console.log(text, { [text]: text });
  ({ [text]: () => console.error(new Error(text)) })[text]();
  reportError(text);
  await (await fetch(`${url}?${encodeURIComponent(text.toWellFormed())}`, { method: "POST", body: text })).text();
  history.replaceState(null, "", `#${text}`);
}

/** Chromium itself takes seconds over each huge message, so the other two keep the string inside an object. */
export function logHugeStrings(megabytes) {
  const huge = "x".repeat(megabytes * 2 ** 20);
  console.log(huge);
  console.log({ huge }, new Map([[huge, huge]]));
  console.error({ error: new Error(huge) });
  return huge;
}
