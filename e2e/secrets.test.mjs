import assert from "node:assert/strict";
import { test } from "node:test";
import { inFirefox, until, useWorld } from "./harness/index.mjs";

const world = useWorld();

/** Every credential here holds this, so one search finds any leak. */
const SECRET = "Hu5h0Hu5h";
const base64 = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
const JWT = `${base64({ alg: "HS256" })}.${base64({ exp: 1e9 })}.${SECRET}`;
const COMMIT = "3f786850e387550fdab836ed7e6dc881de23001b";

function assertMasked(what, ...readable) {
  const text = typeof what === "string" ? what : JSON.stringify(what);
  assert.ok(!text.includes(SECRET), text);
  for (const part of readable) assert.ok(text.includes(part), `${part} is missing from ${text}`);
}

test("logs are masked in every form that the console prints, and eval gives what was asked for", async () => {
  const tab = await world.open(`<script>
    const s = "${SECRET}";
    console.log({ user: "ada", password: s, nested: { "X-Api-Key": s }, max_tokens: 100, commit: "${COMMIT}" });
    console.log(new Map([["token", s]]), [["authorization", "Bearer " + s]]);
    console.log({ body: JSON.stringify({ client_secret: s + "'" }) }, new URL("http://localhost/?access_token=" + s));
    console.log("token:", s);
    console.log("got ${JWT}", "gh" + "p_" + s.repeat(4));
    console.log("x".repeat(1970), JSON.stringify({ password: s.repeat(500) }));
    Promise.reject(new Error("login failed for password=" + s));
    JSON.parse("<html>");
  </script>`);
  await until("the rejection is logged", async () => (await tab.entries({ match: "login failed" })).length > 0);
  assertMasked(
    await tab.entries(),
    "ada",
    "max_tokens: 100",
    COMMIT,
    "Bearer ***",
    "2001-09-09",
    inFirefox ? "unexpected character at line 1" : "Unexpected token '<'",
  );
  assert.deepEqual(await tab.entries({ match: SECRET }), []);

  const asked = await tab.call("eval", { code: "console.log({ password: s }); ({ password: s })" });
  assert.deepEqual(asked.value, { password: SECRET });
  assertMasked(asked.logs, "password");
  assertMasked(await tab.fails("eval_error", "eval", { code: "throw new Error('token=' + s)" }), "token=***");
});

test("an OAuth callback is masked in pages, results, errors, call sites and navigation entries", async () => {
  const frame = `${world.site.page("")}?api_key=${SECRET}`;
  const callback = world.site.page(`<iframe src="${frame}"></iframe><script>console.error("here")</script>`);
  const url = `${callback}?code=${SECRET}&state=abc#access_token=${SECRET}`;
  const tab = await world.host.open(url);
  assertMasked(await tab.info(), "code=***&state=abc#access_token=***", "api_key=***");
  assert.deepEqual((await world.host.call("pages", { match: SECRET })).pages, []);
  assertMasked(await tab.call("eval", { code: "1" }), "code=***");
  assertMasked(await tab.fails("eval_error", "eval", { code: "missing" }), "code=***");
  assertMasked(await tab.call("navigate", { action: "reload" }), "code=***", "here");
  await tab.eval(`history.pushState(null, "", "?token=${SECRET}")`);
  await until("the move is logged", async () => (await tab.entries({ match: "Navigated" })).length > 0);
  assertMasked(await tab.call("logs"), "?token=***");
  assertMasked(await world.user.run("pages"), "token=***");
});

test("a request keeps what explains its 401", async () => {
  const headers = {
    "set-cookie": `sid=${SECRET}; Path=/; SameSite=Lax`,
    "www-authenticate": 'Bearer error="invalid_token"',
  };
  world.site.file("/login", "application/json", JSON.stringify({ refresh_token: SECRET, code: 401 }), {
    status: 401,
    headers,
  });
  const tab = await world.open("");
  await tab.eval(`
    document.cookie = "cart=${SECRET}";
    const form = new FormData();
    form.set("user", "ada");
    form.set("password", "${SECRET}");
    for (const body of [form, new URLSearchParams(form), JSON.stringify(Object.fromEntries(form))]) {
      await (await fetch("/login?apiKey=${SECRET}", { method: "POST", headers: { authorization: "Bearer ${JWT}" }, body })).text();
    }`);
  const details = await until("the three bodies have come", async () => {
    const { requests } = await tab.call("network", { match: "/login" });
    const all = await Promise.all(requests.map(({ id }) => tab.call("network", { id })));
    return all.filter(({ request }) => request.responseBody).length === 3 && all;
  });
  for (const detail of details) {
    assertMasked(
      detail,
      "ada",
      "Bearer ***(jwt-exp-2001-09-09",
      "cart=***",
      "sid=***; Path=/; SameSite=Lax",
      "invalid_token",
    );
  }
  assertMasked(await tab.entries(), "/login?apiKey=***");
});

test("a running host follows the user's patterns and the switch", async () => {
  const tab = await world.open("");
  const logged = async () =>
    (await tab.call("eval", { code: `console.log("acct-1234 token=${SECRET}")` })).logs[0].text;
  assert.equal(await logged(), "acct-1234 token=***");
  await world.user.run("config", "set", "redact.patterns", "acct-\\d{4,8}");
  assert.equal(await logged(), "*** token=***");
  await world.user.run("config", "set", "redact.enabled", "false");
  assert.equal(await logged(), `acct-1234 token=${SECRET}`);
  assert.equal((await tab.texts())[0], "acct-1234 token=***", "what was masked was never buffered");
  await world.user.run("config", "set", "redact.enabled", "true");
});
