// The token lives in sessionStorage: it survives a reload, ends with the tab, and unlike a cookie it never
// reaches another server on this host.
const KEY = "token";

export function token(): string {
  return sessionStorage.getItem(KEY) ?? "";
}

export function forgetToken(): void {
  sessionStorage.removeItem(KEY);
}

/** Trades the one-time code of a link for the token. Reports whether a code was there and was refused. */
export async function redeemLink(): Promise<{ refused: boolean }> {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (code === null) return { refused: false };
  history.replaceState(null, "", location.pathname);
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify({ code }) };
  const response = await fetch("/v1/signin", request).catch(() => undefined);
  if (!response?.ok) return { refused: true };
  const answer: { token: string } = await response.json();
  sessionStorage.setItem(KEY, answer.token);
  return { refused: false };
}
