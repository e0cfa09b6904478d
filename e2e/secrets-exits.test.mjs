// One rule serves every way out: both tables go through each.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { examples } from "./fixtures/secrets.mjs";
import { until, useWorld } from "./harness/index.mjs";
import { done, Model } from "./harness/model.mjs";

const world = useWorld();

/** A page shows one line for each, and squeezes its spaces. */
const lines = examples.filter(({ text }) => !/\n| {2}| $/.test(text));
const texts = (list) => JSON.stringify(list.map(({ text }) => text));
const assertShown = (got, list) =>
  assert.deepEqual(
    got,
    list.map(({ shown }) => shown),
  );

test("logs", async () => {
  // One call gives at most 300 entries.
  for (let first = 0; first < examples.length; first += 250) {
    const some = examples.slice(first, first + 250);
    const tab = await world.open("");
    await tab.eval(`for (const text of ${texts(some)}) console.log(text)`);
    assertShown(await tab.texts({ match: "" }), some);
  }
});

test("network and HAR", async () => {
  const answers = examples.map(({ text }) => text);
  world.site.route("/echo", (request, response) =>
    request.resume().on("end", () => response.writeHead(200, { "content-type": "text/plain" }).end(answers.shift())),
  );
  // A request holds neither messages nor code, so only the first table is about it.
  const bodies = examples.map((example) => (example.text === example.shown ? { text: "-", shown: "-" } : example));
  const tab = await world.open("");
  await tab.eval(`for (const body of ${texts(bodies)}) await (await fetch("/echo", { method: "POST", body })).text()`);
  const sent = await until("every body has come", async () => {
    fs.rmSync(join(world.user.project, "all.har"), { force: true });
    await world.user.run("network", "--page", tab.tabId, "--match", "/echo", "--save-to", "all.har");
    const { entries } = JSON.parse(fs.readFileSync(join(world.user.project, "all.har"), "utf8")).log;
    return entries.filter(({ response }) => response.content.text).length === examples.length && entries;
  });
  assertShown(
    sent.map(({ request }) => request.postData.text),
    bodies,
  );
  assertShown(
    sent.map(({ response }) => response.content.text),
    examples,
  );
  const { requests } = await tab.call("network", { match: "/echo", limit: 300 });
  assert.equal(
    (await tab.call("network", { id: requests[0].id })).request.requestBody,
    bodies.at(-requests.length).shown,
  );
});

test("snapshot, as text and as the names and values of controls", async () => {
  const tab = await world.open("");
  const show = (tag, property) =>
    tab.eval(`document.body.replaceChildren(...${texts(lines)}.map((text) =>
      Object.assign(document.createElement("${tag}"), { ${property}: text })))`);
  await show("p", "textContent");
  assertShown((await tab.call("snapshot")).text.split("\n").slice(2), lines);

  await show("input", "value");
  const { text, elements } = await tab.call("snapshot");
  assertShown(
    elements.map(({ value }) => value),
    lines,
  );
  assertShown(
    [...text.matchAll(/^\[\d+\] textbox hint="input" value=(".*")$/gm)].map(([, quoted]) => JSON.parse(quoted)),
    lines,
  );
});

test("act", async () => {
  const tab = await world.open(`<button onclick="out.append(...next.map(paragraph))">Show</button><div id=out></div>
    <script>const paragraph = (textContent) => Object.assign(document.createElement("p"), { textContent })</script>`);
  // A reply holds only so many changes, and cuts a long line.
  const short = lines.filter(({ text }) => text.length < 190);
  for (let first = 0; first < short.length; first += 10) {
    const some = short.slice(first, first + 10);
    await tab.eval(`window.next = ${texts(some)}`);
    const { changes } = await tab.call("act", { steps: [{ action: "click", selector: "button" }] });
    assertShown(
      changes.split("\n").map((line) => line.slice("+ ".length)),
      some,
    );
  }
});

test("inspect", async () => {
  // A label is short, and its quotes are escaped.
  const short = lines.filter(({ text }) => text.length < 60 && text.includes('"'));
  const tab = await world.open("<button></button>");
  const labels = [];
  for (const { text } of short) {
    await tab.eval(`document.querySelector("button").textContent = ${JSON.stringify(text)}`);
    labels.push((await tab.call("inspect", { selector: "button" })).element.label);
  }
  assert.deepEqual(
    labels,
    short.map(({ shown }) => `button ${JSON.stringify(shown)}`),
  );
});

test("a task's steps, which the panel shows and stores", async (t) => {
  const model = await Model.startFor(world.user);
  t.after(() => model.stop());
  const tab = await world.open("");
  // A step that repeats itself would end the task.
  model.play(({ step }) =>
    step > examples.length ? done() : { memory: examples[step - 1].text, close_tab: { tab_id: `tab-${step}` } },
  );
  const { steps } = await tab.call("run_task", { task: "Remember", maxSteps: 500 });
  assertShown(
    steps.slice(0, -1).map(({ memory }) => memory),
    examples,
  );
});

test("the journal, which follows the user's patterns while it runs", async () => {
  const client = await world.user.mcp();
  const transcript = examples.map(({ text }) => ({ role: "tool", content: text, tool_input: text }));
  const { session_id } = JSON.parse(await client.text("log_intent", { task: "Before acct-1234", transcript }));
  await world.user.run("config", "set", "redact.patterns", "acct-\\d+");
  await client.text("log_turn", { session_id, role: "user", content: "After acct-5678" });

  const { transcript: turns, task } = await world.user.json("journal", "show", session_id);
  assert.deepEqual([task, turns.pop().content], ["Before acct-1234", "After ***"]);
  for (const field of ["content", "toolInput"]) {
    assertShown(
      turns.map((turn) => turn[field]),
      examples,
    );
  }
});
