// Reads key names, and gives characters the keys that type them on a US keyboard.
import type { Key, Modifiers } from "../../shared/act.ts";
import { Failure } from "../../shared/failure.ts";

export const ON_MAC = navigator.userAgent.includes("Macintosh");

const NONE: Modifiers = { altKey: false, ctrlKey: false, metaKey: false, shiftKey: false };
const FLAGS: Record<string, keyof Modifiers> = {
  Alt: "altKey",
  Control: "ctrlKey",
  Meta: "metaKey",
  Shift: "shiftKey",
};
// biome-ignore format: a table
const NAMED: Record<string, number> = {
  Backspace: 8, Tab: 9, Enter: 13, Shift: 16, Control: 17, Alt: 18, Pause: 19, CapsLock: 20, Escape: 27, PageUp: 33,
  PageDown: 34, End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Insert: 45, Delete: 46,
  Meta: 91, ContextMenu: 93, F1: 112, F2: 113, F3: 114, F4: 115, F5: 116, F6: 117, F7: 118, F8: 119, F9: 120,
  F10: 121, F11: 122, F12: 123,
};
// biome-ignore format: a table
const ALIASES = new Map(Object.entries({
  ctrl: "Control", cmd: "Meta", command: "Meta", option: "Alt", controlormeta: ON_MAC ? "Meta" : "Control",
  esc: "Escape", return: "Enter", del: "Delete", space: " ", plus: "+",
  up: "ArrowUp", down: "ArrowDown", left: "ArrowLeft", right: "ArrowRight",
}));

/** What a key types without and with Shift, its code and its keyCode. */
type Cap = [characters: string, code: string, keyCode: number];

// biome-ignore format: a table
const CAPS: Cap[] = [
  ...[..."abcdefghijklmnopqrstuvwxyz"].map((c, i): Cap => [c + c.toUpperCase(), `Key${c.toUpperCase()}`, 65 + i]),
  ...[...")!@#$%^&*("].map((shifted, digit): Cap => [`${digit}${shifted}`, `Digit${digit}`, 48 + digit]),
  ["  ", "Space", 32], [";:", "Semicolon", 186], ["=+", "Equal", 187], [",<", "Comma", 188], ["-_", "Minus", 189],
  [".>", "Period", 190], ["/?", "Slash", 191], ["`~", "Backquote", 192], ["[{", "BracketLeft", 219],
  ["\\|", "Backslash", 220], ["]}", "BracketRight", 221], ["'\"", "Quote", 222],
];

/** Any letter case and the usual abbreviations are taken. */
function properName(name: string): string {
  if ([...name].length === 1) return name;
  const lower = name.trim().toLowerCase();
  const known =
    ALIASES.get(lower) ??
    Object.keys(NAMED).find((each) => each.toLowerCase() === lower) ??
    CAPS.find(([, code]) => code.toLowerCase() === lower)?.[0][0];
  if (known) return known;
  const hint = "Use one character or a name such as Enter, Tab, Escape or ArrowDown. For text, use type.";
  throw new Failure("invalid_input", `there is no key ${JSON.stringify(name.slice(0, 40).toWellFormed())}`, hint);
}

export function modifiersOf(names: string[] = []): Modifiers {
  const modifiers = { ...NONE };
  for (const name of names.map(properName)) {
    const flag = FLAGS[name];
    if (!flag) throw new Failure("invalid_input", `${name} is no modifier`, "Use Alt, Control, Meta or Shift.");
    modifiers[flag] = true;
  }
  return modifiers;
}

function keyNamed(name: string, modifiers: Modifiers): Key {
  const types = !modifiers.ctrlKey && !modifiers.metaKey && !modifiers.altKey;
  const keyCode = NAMED[name];
  if (keyCode) {
    const text = name === "Enter" && types ? "\r" : "";
    return { key: name, code: name in FLAGS ? `${name}Left` : name, keyCode, text, modifiers };
  }
  const cap = CAPS.find(([characters]) => characters.includes(name));
  // Control+A is how people write Control+a.
  const plain = !types && /^[A-Z]$/.test(name) ? name.toLowerCase() : name;
  const key = (modifiers.shiftKey && cap?.[0][1]) || plain;
  return { key, code: cap?.[1] ?? "", keyCode: cap?.[2] ?? 0, text: types ? key : "", modifiers };
}

/** The keys of a chord such as Control+Shift+z, in the order that they go down. */
export function chordOf(chord: string): Key[] {
  const names = chord.split(/(?<=.)\+(?=.)(?<!\+\+)/su).map(properName);
  modifiersOf(names.slice(0, -1));
  const heldAt = (index: number) => modifiersOf(names.slice(0, index + 1).filter((name) => name in FLAGS));
  return names.map((name, index) => keyNamed(name, heldAt(index)));
}

/** The key as its release reports it: a modifier is no longer held then. */
export function released(key: Key): Key {
  const flag = FLAGS[key.key];
  return flag ? { ...key, modifiers: { ...key.modifiers, [flag]: false } } : key;
}

export function keysTyping(text: string): Key[] {
  return [...text.replace(/\r\n?/g, "\n")].map((character) => {
    const shiftKey = character !== " " && CAPS.some(([characters]) => characters[1] === character);
    return keyNamed({ "\n": "Enter", "\t": "Tab" }[character] ?? character, { ...NONE, shiftKey });
  });
}
