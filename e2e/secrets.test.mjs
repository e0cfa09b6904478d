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

test("the console's own ways to join a name and a value are masked", async () => {
  const tab = await world.open(`<script>
    const s = "${SECRET}";
    console.log("password is %s", s);
    console.log("Access token received:", s);
    console.log(["password", s], { cvv: 737 });
    console.error("Error refreshing token:", { reason: "expired" });
  </script>`);
  assert.deepEqual(await tab.texts(), [
    "password is ***",
    "Access token received: ***",
    "['password', '***'] {cvv: ***}",
    "Error refreshing token: {reason: 'expired'}",
  ]);
});

test("a snapshot has no value of a card's or a one-time code's field", async () => {
  const tab = await world.open(`<input aria-label=A autocomplete="billing cc-number" value=${SECRET}>
    <input aria-label=B autocomplete=cc-csc type=tel value=${SECRET}><input aria-label=C autocomplete=one-time-code value=${SECRET}>
    <input aria-label=D name="card[cvc]" value=${SECRET}><label>API key <input value=${SECRET}></label>
    <h2>Access token</h2><input readonly value=x${SECRET}>
    <input aria-label=Holder autocomplete=cc-name value=Ada><input aria-label=E name=shipping value=Fast>`);
  assertMasked(await tab.call("snapshot"), 'textbox \\"A\\" secret filled', 'API key\\" value=\\"***', "Ada", "Fast");
});

test("a one-time code in boxes is secret in each of them", async () => {
  const boxes = [..."482913"].map(
    (digit, i) => `<span><input maxlength=1 autocomplete=${i ? "off" : "one-time-code"} value=${digit}></span>`,
  );
  const tab = await world.open(`<div>${boxes.join("")}</div><input aria-label=Name value=Ada>
    <label>Security code (3 digits) <input value=738></label>`);
  const { elements } = await tab.call("snapshot");
  assert.deepEqual(
    elements.map(({ value }) => value),
    [...boxes.map(() => undefined), "Ada", "***"],
  );
});

test("a password is masked in a request, whatever it reads like, and the refusal's message is not", async () => {
  const answer = { password: ["is too short"], input: { password: "my weak password" } };
  world.site.file("/join", "application/json", JSON.stringify(answer), { status: 422 });
  const tab = await world.open("");
  await tab.eval(`await (await fetch("/join", { method: "POST", body: '${JSON.stringify(answer.input)}' })).text()`);
  const { requestBody, responseBody } = await until("the bodies have come", async () => {
    const [sent] = (await tab.call("network", { match: "/join" })).requests;
    const request = sent && (await tab.call("network", { id: sent.id })).request;
    return request?.responseBody && request;
  });
  assert.equal(requestBody, '{"password":"***"}');
  assert.equal(responseBody, '{"password":["is too short"],"input":{"password":"***"}}');
});

const field = `<input type=password aria-label=Kennung value=${SECRET}>`;
const flip = "this.previousSibling.type = 'text'";
const shadow = (mode, html) => `<div id=host></div><script>
  window.root = host.attachShadow({ mode: "${mode}" }); root.innerHTML = ${JSON.stringify(html)}</script>`;
const REVEALS = {
  "by its type": [`${field}<button onclick="${flip}">Show</button>`, "document.querySelector('button').click()"],
  "by losing its type": [field, "document.querySelector('input').removeAttribute('type')"],
  "as it loads": [`${field}<script>document.querySelector("input").type = "text"</script>`, ""],
  "in an open shadow root": [shadow("open", field), "root.firstChild.type = 'text'"],
  "in a closed shadow root": [shadow("closed", field), "root.firstChild.setAttribute('type', 'text')"],
  "in a shadow root that the HTML declares": [
    `<div id=host><template shadowrootmode=open>${field}<button onclick="${flip}">Show</button></template></div>`,
    "host.shadowRoot.querySelector('button').click()",
  ],
  "by a textarea in its place": [
    `${field}<button onclick="this.previousSibling.outerHTML = '<textarea aria-label=Kennung>${SECRET}</textarea>'">Show</button>`,
    "document.querySelector('button').click()",
  ],
  "by another element in its place": [
    `${field}<button onclick="this.previousSibling.outerHTML = '<input aria-label=Kennung value=${SECRET}>'">Show</button>`,
    "document.querySelector('button').click()",
  ],
};

for (const [how, [html, reveal]] of Object.entries(REVEALS)) {
  test(`a password that is revealed ${how}, before Tabwire looks, is still a password`, async () => {
    const tab = await world.open(`${html}<input aria-label=Name value=Ada>`);
    await tab.outside(`${reveal}; 0`);
    assertMasked(await tab.call("snapshot"), 'Kennung\\" password filled', "Ada");
  });
}

test("a secret is told by the lines above it in any part of a snapshot, and paging loses no line", async () => {
  const rows = Array.from({ length: 2000 }, (_, i) => `<tr><td>Row ${i}<td>${SECRET}${i}<td><button>Edit</button>`);
  const pem = `-----BEGIN ${"PRIVATE"} KEY-----\n${`${SECRET.repeat(7)}\n`.repeat(3)}-----END ${"PRIVATE"} KEY-----`;
  const tab = await world.open(`<pre>${pem}</pre><dl><dt>API key<dd id=key>hidden</dl>
    <button id=show onclick="key.textContent = 'k${SECRET}'">Show</button>
    <table><tr><th>Name<th>Token<th>Actions${rows.join("")}</table>`);
  await tab.call("snapshot");
  assertMasked(await tab.call("act", { steps: [{ action: "click", selector: "#show" }] }), "+ ***");
  assertMasked(await tab.call("snapshot", { diff: true }), "+ ***");
  assertMasked((await tab.call("snapshot", { match: "hu5h" })).text, "Row 1999 | ***");

  const whole = await tab.call("snapshot");
  assertMasked(whole, "-----END");
  assert.equal(whole.elements.length, 2001);
  const client = await world.user.mcp("--structured");
  const parts = [];
  for (let cursor; parts.length === 0 || cursor; ) {
    const { structuredContent } = await client.callTool({ name: "snapshot", arguments: { pageId: tab.tabId, cursor } });
    parts.push(structuredContent.text);
    cursor = structuredContent.cursor;
  }
  assert.ok(parts.length > 2);
  assert.equal(parts.join("\n"), whole.text);
});

test("a coupon's code can be loaded again, and a mask is neither loaded nor typed", async () => {
  const page = world.site.page("<input>");
  const tab = await world.host.open(`${page}?code=SAVE10`);
  assert.equal(
    (await tab.call("navigate", { action: "goto", url: (await tab.info()).url })).url,
    `${page}?code=SAVE10`,
  );

  const { url } = await tab.call("navigate", { action: "goto", url: `${page}?token=${SECRET}` });
  for (const action of ["goto", "open"]) {
    const { message, hint } = await tab.fails("invalid_input", "navigate", { action, url });
    assert.match(`${message} ${hint}`, /masked secret.*Reload/);
  }
  const fill = (text) => ({ action: "fill", selector: "input", text });
  for (const step of [fill("***"), { action: "type", text: "Bearer ***" }, { action: "wait", url, gone: true }]) {
    const { message } = await tab.fails("invalid_input", "act", { steps: [fill("first"), step] });
    assert.match(message, /step 2 .*masked secret/);
  }
  const state = "[location.search, document.querySelector('input').value]";
  assert.deepEqual(await tab.outside(state), [`?token=${SECRET}`, ""]);

  await tab.call("navigate", { action: "goto", url: "?q=%2A%2A%2A" });
  await tab.call("act", { steps: [fill("a ***bold*** word")] });
  assert.deepEqual(await tab.outside(state), ["?q=%2A%2A%2A", "a ***bold*** word"]);
});
