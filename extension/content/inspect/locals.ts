// Takes what secret fields hold out of an error's locals, where a variable of any name may have it.

/** A shorter secret is part of too many other texts, so it is hidden only where it stands alone. */
const MIN_PART = 4;

/** `text` is a value as the hook wrote it. */
export function withoutSecrets(text: string, secrets: string[]): string {
  let rest = text;
  for (const secret of secrets.toSorted((a, b) => b.length - a.length)) {
    // State that lags behind the typing holds the start of a secret.
    rest = rest.replace(/'([^']*)'/g, (quoted, inner: string) =>
      inner === secret || (inner.length >= MIN_PART && secret.startsWith(inner)) ? "'***'" : quoted,
    );
    if (secret.length < MIN_PART) continue;
    for (const form of [JSON.stringify(secret).slice(1, -1), secret]) {
      const whole = rest;
      rest = whole.replaceAll(form, (_, at: number) => (isKey(whole, at, at + form.length) ? form : "***"));
    }
  }
  return rest;
}

/** Without its key, the host could not tell whether a value is a secret too. */
function isKey(text: string, start: number, end: number): boolean {
  return /(\{|, )\w*$/.test(text.slice(0, start)) && /^\w*: /.test(text.slice(end));
}
