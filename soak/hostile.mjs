// A page of our own that does its worst, while the agents work in another tab.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { commandOf } from "./agents.mjs";
import { forge, logHugeStrings, replaceBuiltIns, shout } from "./hostile-page.mjs";
import { OPERATIONS, PATIENT_MS } from "./referee.mjs";
import { size } from "./size.mjs";

/** Sets the clipboard and the title, clears the screen, overwrites the line, turns it around, and is no Unicode. */
const NASTY = "<\x1b]52;c;eA==\x07\x1b]0;x\x07\x1b[2J\x9b2J\r\b\x7f\u202e\ud800 \udfff>";
const CONTROL = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/u;

const CALLS = [
  ["logs", { limit: 20 }],
  ["network", { limit: 20 }],
  ["snapshot", {}],
  ["inspect", { selector: "#heading" }],
  ["inspect", {}],
  ["act", { steps: [{ action: "click", selector: "#press" }] }],
  ["eval", { code: "document.title" }],
  ["eval", { code: "throw document.title" }],
];

const inPage = (action, ...args) => `(${action})(...${JSON.stringify(args)})`;

/** Checks that nothing outside the hostile tab has changed after `abuse`. */
const contained = (abuse) => async (world, t) => {
  const { user, host, bystander } = world;
  const tab = await world.open();
  const settings = join(user.home, "config.toml");
  const outside = async () => ({
    pid: (await host.call("status")).pid,
    pages: (await host.pages()).map(({ pageId }) => pageId),
    settings: fs.existsSync(settings) && fs.readFileSync(settings, "utf8"),
  });
  const before = await outside();
  const { next: since } = await bystander.call("logs", { limit: 1 });
  const crowd = await world.crowd([bystander], { paceMs: 100 });
  await abuse(world, tab, t);
  await crowd.stop();
  const { entries } = await bystander.call("logs", { since, limit: 300 });
  for (const { text } of entries) assert.ok(text.includes(bystander.name), `${text} is not the bystander's`);
  for (const { url } of (await bystander.call("network")).requests) {
    assert.ok(url === bystander.url || url.includes(bystander.name), `${url} is not the bystander's`);
  }
  assert.deepEqual(await outside(), before);
};

export const hostileScenarios = {
  "a page forges our messages": contained(async (world, tab, t) => {
    const { tabId, pageId } = world.bystander;
    await tab.outside(inPage(forge, { tabId, pageId }));
    await tab.eval(`say("sample", "error"); await (await fetch("/${tab.name}/data")).text()`);
    await tab.call("network");
    const { sent, kinds, powers } = await tab.outside("attack()");
    t.diagnostic(`${sent} forged messages`);
    assert.deepEqual([kinds.includes("entries"), kinds.includes("requests"), powers], [true, true, []]);
    const [agent] = await world.agents();
    // It may lie about itself, so any answer will do, as long as it is about this tab.
    for (const [operation, input] of [...CALLS, ...CALLS]) {
      await world.referee.judge(agent, tab, { operation, input, check: () => [] }, { excuses: ["eval_error"] });
    }
    await world.referee.probe(agent, tab, "snapshot");
  }),

  "a page replaces the built-ins": contained(async (world, tab) => {
    await tab.outside(inPage(replaceBuiltIns));
    const [agent] = await world.agents();
    for (const operation of OPERATIONS) await world.referee.probe(agent, tab, operation);
  }),

  [`a page logs and returns strings of ${size.stringMegabytes} MB`]: contained(async (_, tab) => {
    const code = inPage(logHugeStrings, size.stringMegabytes);
    const { value, truncated, logs } = await tab.call("eval", { code, timeoutMs: PATIENT_MS });
    assert.deepEqual([truncated, value.length <= 2 ** 20, logs.length], [true, true, 3]);
    for (const { text } of logs) assert.ok(text.includes("xxx") && text.length <= 2000);
  }),

  "escape codes and lone surrogates stay text": contained(async ({ user, site }, tab) => {
    site.file("/echo", "text/plain", NASTY, { headers: { "x-nasty": "\x9b2J" } });
    await tab.outside(inPage(shout, NASTY, "/echo"));
    const { id } = (await tab.call("network", { match: "/echo" })).requests[0];
    const calls = [...CALLS, ["network", { id }]].map(([name, input]) => [name, { pageId: tab.tabId, ...input }]);
    const shown = [];
    for (const call of [...calls, ["pages", {}]]) {
      const { stdout, stderr } = await user.cli(commandOf(...call));
      assert.doesNotMatch(stdout + stderr, CONTROL, `${call[0]} prints ${JSON.stringify(stdout + stderr)}`);
      if (/52;c;eA==/.test(stdout + stderr)) shown.push(call[0]);
    }
    const quoting = ["logs", "snapshot", "inspect", "eval", "network", "pages"];
    assert.deepEqual(
      quoting.filter((operation) => !shown.includes(operation)),
      [],
    );
  }),
};
