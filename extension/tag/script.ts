// What the <script> element says, read while it is the current one.

const element = document.currentScript instanceof HTMLScriptElement ? document.currentScript : undefined;

export const script = {
  url: element?.src ?? "",
  key: element?.dataset.key ?? "",
  /** Whether the page's own code may have run first. */
  late:
    document.readyState !== "loading" ||
    [...document.scripts].some((other) => other !== element && /^$|script$/.test(other.type) && !other.defer),
};

const warn = console.warn.bind(console);
let lastComplaint = "";

/** Tells the user in the console, past the hook and without repeating itself. */
export function complain(text: string): void {
  if (text !== lastComplaint) warn(`Tabwire: ${text}`);
  lastComplaint = text;
}
