// Tells which texts must stay in the page. The host masks what it knows by shape and by the user's patterns.

import type { FromPage } from "../../shared/messages.ts";
import { trim } from "../../shared/trim.ts";
import { dom, matches, textContentOf } from "../snapshot/members.ts";
import { isSecret } from "../snapshot/secrecy.ts";

export const CARD_FIELD = "[autocomplete*=cc- i]";
const NAMES_SECRET =
  /pass(word|code|phrase)|\b(pin|otp|cv[vc]|2fa|key)\b|secret|token|api.?key|card number|(one.time|security|verification|recovery) code|密码|密钥|验证码/i;
const MAX_CAPTION = 40;
const MAX_SECRETS = 50;
/** A shorter secret, such as a digit of a code, is in too many other texts. */
const MIN_SECRET = 4;

const fields = new WeakSet<Element>();
/** The last of each visit to a secret field, so that one is known again where it is typed or shown in the open. */
const typed = new Map<string, string>();

/** Once secret, a field stays so. */
export function isSecretField(field: Element): boolean {
  if (isSecret(field) || matches(field, CARD_FIELD)) fields.add(field);
  return fields.has(field);
}

export function noteSecret(run: string, text: string): void {
  if (text.length >= MIN_SECRET) trim(typed.set(run, text), MAX_SECRETS);
}

export function repeatsSecret(text: string): boolean {
  return [...typed.values()].some((secret) => text.includes(secret));
}

/** Masks the secrets that were typed where the hook's entries quote them. No other part of Tabwire knows them. */
export function withoutSecrets(message: string): string {
  if (!message.startsWith('{"type":"entries"')) return message;
  const quoted = [...typed.values()].filter((secret) => message.includes(JSON.stringify(secret).slice(1, -1)));
  if (quoted.length === 0) return message;
  const escaped = quoted.sort((a, b) => b.length - a.length).map((each) => each.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  // A weak password is also a part of other words.
  const whole = new RegExp(`(?<![a-zA-Z\\d])(${escaped.join("|")})(?![a-zA-Z\\d])`, "g");
  const batch: FromPage & { type: "entries" } = JSON.parse(message);
  for (const entry of batch.entries) {
    entry.text = entry.text.replace(whole, "***");
    const { locals = {} } = entry;
    for (const [name, value] of Object.entries(locals)) locals[name] = value.replace(whole, "***");
  }
  return JSON.stringify(batch);
}

export function namesSecret(caption: string): boolean {
  return NAMES_SECRET.test(caption);
}

/** Whether an element's text may be a secret by its place: after such a caption, or in such a column. */
export function isCaptionedSecret(holder: Element): boolean {
  const cell = dom(holder).closest("td");
  const heading = cell?.closest("table")?.rows[0]?.cells[cell.cellIndex];
  const before = [holder, cell ?? dom(holder).parentElement].flatMap((each) => [
    dom(each)?.previousSibling,
    dom(each)?.previousElementSibling,
  ]);
  const captions = [heading, ...before].map((each) =>
    each && each !== cell ? (textContentOf(each) ?? "").trim() : "",
  );
  return captions.some((caption) => caption.length <= MAX_CAPTION && namesSecret(caption));
}
