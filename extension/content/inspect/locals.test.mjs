import assert from "node:assert/strict";
import { test } from "node:test";
import { withoutSecrets } from "./locals.ts";

test("a secret field's value is hidden whole, in part and escaped, but a key that is spelt like it stays", () => {
  for (const [secret, text, hidden] of [
    ["tr0ub4dor", "['bob:tr0ub4dor', 'tr0ub', 'tea']", "['bob:***', '***', 'tea']"],
    ["it's\\mine", `{a: "it's\\\\mine"}`, `{a: "***"}`],
    ["4711", "[4711, Error: bad pin 4711]", "[***, Error: bad pin ***]"],
    ["123", "{cvc: '123', price: 1234}", "{cvc: '***', price: 1234}"],
    ["password", "{password2: 'older', v: 'password'}", "{password2: 'older', v: '***'}"],
  ]) {
    assert.equal(withoutSecrets(text, [secret]), hidden);
  }
});
