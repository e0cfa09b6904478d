// Makes calls and judges how they end.
import assert from "node:assert/strict";
import { decodePng } from "../e2e/harness/png.mjs";

/** Long enough that a slow machine is not taken for a stuck page. */
export const PATIENT_MS = 40_000;
/** How long after its time limit a call may end. */
const GRACE_MS = 5000;

let lastNonce = 0;

const isProbe = ({ kind }) => kind === "probe";

/** For each operation: an input, and a check of its result that gives the marks seen, as `[pageId, text]`. */
const PROBES = {
  eval() {
    const nonce = `call ${++lastNonce}`;
    return {
      input: { code: `say("${nonce}"); [mark, "${nonce}"]` },
      check({ pageId, value, logs, moreLogs }) {
        assert.equal(value[1], nonce);
        const own = logs.filter(({ text }) => text.endsWith(nonce));
        assert.ok(own.length === 1 || moreLogs > 0, "the reply has what the code logged, once");
        return [[pageId, value[0]], ...marksIn(logs)];
      },
    };
  },
  logs: () => ({
    input: { limit: 20 },
    check({ entries, dropped, capture }) {
      assert.ok(entries.length > 0 || dropped > 0 || capture.gaps.length > 0, "an empty log says why");
      assert.ok(entries.every(({ seq }, i) => i === 0 || seq > entries[i - 1].seq));
      return marksIn(entries);
    },
  }),
  snapshot: () => ({ input: {}, check: ({ pageId, text }) => [[pageId, text]] }),
  inspect: () => ({
    input: { selector: "#heading" },
    check: ({ pageId, element }) => [[pageId, JSON.stringify(element)]],
  }),
  network: () => ({
    input: { type: "fetch", limit: 5 },
    check({ requests, dropped, capture }, tab) {
      assert.ok(requests.length > 0 || dropped > 0 || capture.gaps.length > 0, "an empty list says why");
      for (const { url } of requests) assert.ok(url.includes(tab.name), url);
      return [];
    },
  }),
  act: () => ({
    input: { steps: [{ action: "click", selector: "#press" }] },
    check({ done, logs, moreLogs }, tab) {
      assert.equal(done, 1);
      if (!moreLogs) assert.equal(logs.some(isProbe), tab.altered, "a probe logs in its own tab, and in no other");
      assert.ok(logs.some(({ text }) => text.endsWith("pressed")) || moreLogs > 0, "the click arrived");
      return marksIn(logs);
    },
  }),
  mocked: () => ({
    operation: "eval",
    input: { code: "await (await fetch('/' + document.title + '/price')).text()" },
    check: ({ value }, tab) => assert.equal(value, tab.altered ? `mocked for ${tab.name}` : "real") ?? [],
  }),
  trail: () => ({
    input: {},
    check(reply, tab) {
      const { url, steps, symptoms } = reply.trail ?? reply;
      assert.equal(url, tab.url);
      for (const { name } of steps) assert.match(name, /^(Press|Enter)$/);
      for (const { kind, text } of symptoms) assert.ok(kind !== "console" || text.startsWith(tab.name), text);
      return [];
    },
  }),
  screenshot: () => ({
    input: { selector: "#heading" },
    check({ data }, tab) {
      const picture = decodePng(data);
      assert.equal(picture.at(picture.width - 5, picture.height / 2), tab.colour);
      return [];
    },
  }),
};

export const OPERATIONS = Object.keys(PROBES);

export function marksIn(entries) {
  const signed = entries.filter((entry) => entry.kind === "console" || isProbe(entry));
  return signed.map(({ pageId, text }) => [pageId, text]);
}

export class Referee {
  #marks = new Map();
  #endings = new Map();
  #slowestMs = new Map();
  #faults = 0;

  /** Calls one of OPERATIONS. See `judge`. */
  probe(agent, tab, operation, options) {
    return this.judge(agent, tab, { operation, ...PROBES[operation]() }, options);
  }

  async tryEverything(agent, tab) {
    for (const operation of OPERATIONS) await this.probe(agent, tab, operation);
  }

  /** Gives "ok" for a right answer, or the code of an error that `excuses` lists. Anything else throws. */
  async judge(agent, tab, { operation, input, check }, { excuses = [], timeoutMs = PATIENT_MS } = {}) {
    const startedAt = Date.now();
    let reply;
    try {
      reply = await agent.call(operation, { pageId: tab.tabId, timeoutMs, ...input });
      assert.ok(Date.now() - startedAt < timeoutMs + (input.waitMs ?? 0) + GRACE_MS, "the call ends in time");
      if (reply.error) checkError(reply.error, tab, excuses);
      else {
        assert.equal(reply.tabId, tab.tabId);
        this.checkMarks(tab, check(reply, tab));
      }
    } catch (thrown) {
      this.#faults++;
      const shown = JSON.stringify({ ...reply, data: undefined }).slice(0, 900);
      const call = `${agent.name}, ${operation} on ${tab.name} after ${Date.now() - startedAt} ms`;
      throw new Error(`${call}: ${thrown.message}\n${shown}`);
    }
    const ending = reply.error?.code ?? "ok";
    this.#slowestMs.set(operation, Math.max(this.#slowestMs.get(operation) ?? 0, Date.now() - startedAt));
    this.#endings.set(ending, (this.#endings.get(ending) ?? 0) + 1);
    return ending;
  }

  /** Each text must bear the tab's name, and a pageId must always go with the same document. */
  checkMarks(tab, seen) {
    for (const [pageId, text] of seen) {
      const [mark] = text.match(/tab\d+\.\w+\./) ?? [""];
      assert.ok(mark.startsWith(tab.name), `${text.slice(0, 200)} is not from ${tab.name}`);
      if (!this.#marks.has(pageId)) this.#marks.set(pageId, mark);
      assert.equal(mark, this.#marks.get(pageId), `${pageId} names two documents`);
    }
  }

  report(t) {
    const endings = [...this.#endings].sort(([, a], [, b]) => b - a);
    t.diagnostic(`${endings.map(([ending, count]) => `${count} ${ending}`).join(", ")}; ${this.#faults} wrong`);
    t.diagnostic(`slowest: ${[...this.#slowestMs].map(([operation, ms]) => `${operation} ${ms} ms`).join(", ")}`);
    assert.equal(this.#faults, 0);
  }
}

function checkError({ code, message, hint, details }, tab, excuses) {
  assert.ok(excuses.includes(code), `nothing here explains ${code}`);
  assert.ok(message && hint, "an error has a cause and a next step");
  assert.doesNotMatch(message, /the browser refused|unreadable/, "an error names its cause");
  assert.equal(details.tabId ?? tab.tabId, tab.tabId);
}
