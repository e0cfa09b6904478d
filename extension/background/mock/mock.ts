import type { MockRule } from "../../shared/wire.gen.ts";
import { type Alteration, inForce, type Kind, NETWORK, type PausedRequest, type Setup } from "../alter/alteration.ts";
import { end } from "../alter/index.ts";
import type { Tab } from "../core/tabs.ts";
import { type NoteAnswer, noteMocked } from "../network/mocked.ts";
import { patternOf } from "./pattern.ts";
import { preflightResponseTo, responseTo } from "./response.ts";

const SHOWN_MATCH = 200;

/** What the memory cache or a service worker answers never comes by the debugger. */
const SETUPS: Setup[] = [
  NETWORK,
  {
    set: ["Network.setCacheDisabled", { cacheDisabled: true }],
    undo: ["Network.setCacheDisabled", { cacheDisabled: false }],
  },
  {
    set: ["Network.setBypassServiceWorker", { bypass: true }],
    undo: ["Network.setBypassServiceWorker", { bypass: false }],
  },
  { set: ["Fetch.enable", { patterns: [{ urlPattern: "*" }] }], undo: ["Fetch.disable"] },
];

const mocking: Kind = {
  setups: () => SETUPS,
  intercept(tab, request) {
    const announced = request.method === "OPTIONS" && request.headers["access-control-request-method"];
    const mock = inForce(tab, Mock).findLast((each) => each.takes(announced || request.method, request.url));
    if (!mock || (announced && mock.delaysOnly)) return false;
    const note = mock.delaysOnly ? () => {} : noteMocked(tab, request, mock.since);
    if (announced) void fulfil(request, preflightResponseTo(request), note);
    else mock.take(request, note);
    return true;
  },
};

async function fulfil(request: PausedRequest, response: Parameters<NoteAnswer>[0], note: NoteAnswer): Promise<void> {
  note(response);
  if (await request.send("Fetch.fulfillRequest", response)) return;
  // The browser wants a phrase for a status that it does not know.
  await request.send("Fetch.fulfillRequest", { ...response, responsePhrase: "Unknown" });
}

export class Mock implements Alteration {
  readonly kind = mocking;
  readonly name: string;
  readonly text: string;
  readonly since = Date.now();
  readonly delaysOnly: boolean;
  hits = 0;
  private readonly matches: (url: string) => boolean;
  /** For each request that is being held back, the way to answer it now. */
  readonly held = new Set<() => void>();
  private answered = 0;

  constructor(
    private readonly tab: Tab,
    readonly id: number,
    readonly rule: MockRule & { match: string },
    readonly owner: string,
  ) {
    const { match, method, status, abort, delayMs, times } = rule;
    this.name = `mock ${id}`;
    this.matches = patternOf(match);
    this.delaysOnly = !status && !abort;
    const effects = [abort ? "abort" : status, delayMs && `delay ${delayMs} ms`, times && `${times}×`];
    const requests = [method, match.slice(0, SHOWN_MATCH).toWellFormed()];
    this.text = `${this.name}: ${requests.filter(Boolean).join(" ")} → ${effects.filter(Boolean).join(", ")}`;
  }

  takes(method: string, url: string): boolean {
    const { method: wanted, times = Number.POSITIVE_INFINITY } = this.rule;
    return this.hits < times && (!wanted || wanted === method.toUpperCase()) && this.matches(url);
  }

  take(request: PausedRequest, note: NoteAnswer): void {
    this.hits++;
    const answer = () => {
      clearTimeout(timer);
      this.held.delete(answer);
      void this.answer(request, note);
    };
    const timer = this.rule.delayMs ? setTimeout(answer, this.rule.delayMs) : undefined;
    if (timer === undefined) answer();
    else this.held.add(answer);
  }

  /** A request that was left waiting would go on to the server. */
  end(): void {
    for (const answer of this.held) answer();
  }

  private async answer(request: PausedRequest, note: NoteAnswer): Promise<void> {
    const { abort, times } = this.rule;
    if (this.delaysOnly) await request.send("Fetch.continueRequest");
    else if (abort) await request.send("Fetch.failRequest", { errorReason: "ConnectionFailed" });
    else await fulfil(request, responseTo(request, this.rule), note);
    if (++this.answered === times)
      await end(this.tab, [this], `it was used ${times === 1 ? "once" : `${times} times`}`);
  }
}
