import assert from "node:assert/strict";
import { test } from "node:test";
import Ajv from "ajv";
import { inFirefox, useWorld } from "./harness/index.mjs";
import { startServe } from "./harness/serve.mjs";

const world = useWorld();

test("a real browser's answers under /v1 are as the OpenAPI document says", async (t) => {
  const serve = await startServe(world.user);
  t.after(() => serve.stop());
  const headers = { authorization: `Bearer ${serve.token}` };
  const document = await (await fetch(`${serve.url}/api/openapi.json`, { headers })).json();
  // An answer may have no field that the document leaves out. Ajv takes `nullable` only beside a type.
  const strict = (_, schema) =>
    schema?.nullable && !schema.type
      ? {}
      : schema?.type === "object" && schema.properties
        ? { ...schema, additionalProperties: false }
        : schema;
  const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema(
    JSON.parse(JSON.stringify(document), strict),
    "api",
  );
  const holds = ({ content }, value, what) =>
    assert.ok(
      ajv.validate({ $ref: `api${content["application/json"].schema.$ref}` }, value),
      `${what}: ${ajv.errorsText()}`,
    );

  const called = new Set();
  const call = async (name, input, status = 200) => {
    const { requestBody, responses } = document.paths[`/v1/${name}`].post;
    holds(requestBody, input, `the input of ${name}`);
    const response = await fetch(`${serve.url}/v1/${name}`, { method: "POST", headers, body: JSON.stringify(input) });
    const answer = await response.json();
    assert.equal(response.status, status, JSON.stringify(answer));
    holds(responses[status] ?? responses.default, answer, name);
    called.add(`/v1/${name}`);
    return answer;
  };

  const url = world.site.page("<button onclick='console.error(new Error(1))'>Pay</button>");
  const { pageId } = await call("navigate", { action: "open", url });
  await call("pages", {});
  await call("eval", { pageId, code: "await fetch('/missing'); null" });
  await call("eval", { pageId, code: "throw 1" }, 422);
  await call("snapshot", { pageId });
  await call("act", { pageId, steps: [{ action: "click", selector: "button" }] });
  await call("inspect", { pageId, selector: "button" });
  await call("screenshot", { pageId });
  await call("logs", { pageId });
  const { requests } = await call("network", { pageId });
  await call("network", { pageId, id: requests.at(-1).id });
  await call("storage", { pageId, action: "set", kind: "cookie", name: "theme", value: "dark" });
  await call("storage", { pageId, action: "list" });
  await call("emulate", { pageId, device: "iPhone 16" }, inFirefox ? 501 : 200);
  await call("mock", { pageId, match: "/missing", status: 500 }, inFirefox ? 501 : 200);
  await call("probe", { pageId, at: "src/cart.ts:42", log: "sum", errors: true }, inFirefox ? 501 : 200);
  await call("clear", { pageId });
  await call("run_task", { pageId: "page-none-1-1", task: "Pay" }, 404);
  assert.deepEqual(
    [...called].sort(),
    Object.keys(document.paths)
      .filter((path) => path.startsWith("/v1/"))
      .sort(),
  );

  const refused = await fetch(`${serve.url}/api/sessions`);
  assert.equal(refused.status, 401);
  holds(document.paths["/api/sessions"].get.responses.default, await refused.json(), "a refusal");
});
