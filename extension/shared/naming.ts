// How well a name that a step gives fits the one that an element has.

/** Best first: the same, the same but for letter case, whole words of it, any part of it. */
const FITS = ["exact", "whole", "words", "letters"] as const;
const WORD_CHARACTER = "[\\p{L}\\p{N}]";

export type Fit = (typeof FITS)[number];

export function isBetter(a: Fit, b: Fit): boolean {
  return FITS.indexOf(a) < FITS.indexOf(b);
}

function plain(text: string): string {
  return text.replaceAll("\u200b", "").replace(/\s+/g, " ").trim().normalize();
}

/** Anything fits when no name is wanted. */
export function fitOf(name: string, wanted: string | undefined): Fit | undefined {
  if (wanted === undefined || plain(name) === plain(wanted)) return "exact";
  const [whole, part] = [plain(name).toLowerCase(), plain(wanted).toLowerCase()];
  if (whole === part) return "whole";
  if (!part || !whole.includes(part)) return undefined;
  const literal = part.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return new RegExp(`(?<!${WORD_CHARACTER})${literal}(?!${WORD_CHARACTER})`, "u").test(whole) ? "words" : "letters";
}
