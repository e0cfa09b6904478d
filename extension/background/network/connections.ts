// Gives the messages of a WebSocket or an EventSource to the request that opened it, and passes them to the host.
// They are the page's word, so each field is rebuilt with its type and size.
import { type ConnectionReport, MAX_MESSAGE, MAX_MESSAGES, MAX_URL } from "../../shared/network.ts";
import { trim } from "../../shared/trim.ts";
import type { RawMessage } from "../../shared/wire.gen.ts";
import { isOpen } from "../core/access.ts";
import { countOf, textOf, timeOf } from "../core/capture.ts";
import type { Frame } from "../core/frame.ts";
import { tell } from "../core/link.ts";
import { Exchange, plainUrl, type Requester } from "./exchange.ts";
import { ledgerOf } from "./ledger.ts";
import { drain, list, publish } from "./outbox.ts";

const MAX_CONNECTIONS = 500;
/** The hook notes a connection once it is made, which on a busy machine is well after its request began. */
const SLACK_MS = 2000;

/** The frames with connections other than a dev server's. */
export const conversing = new WeakSet<Frame>();

/** For a request that may turn out to open a connection. */
export function noteHandshake(requester: Requester, exchange: Exchange): void {
  trim(ledgerOf(requester).handshakes.add(exchange), MAX_CONNECTIONS);
}

/** The browser may tell of a request only after the page has seen its connection open. */
export function takeOpened(requester: Requester, url: string, time: number): Exchange | undefined {
  const { unannounced } = ledgerOf(requester);
  for (const each of unannounced) {
    if (each.url !== url || time < each.startedAt - SLACK_MS || time > each.answeredAt + SLACK_MS) continue;
    unannounced.delete(each);
    each.endedAt = 0;
    return each;
  }
  return undefined;
}

export function takeMessages(frame: Frame, report: ConnectionReport): void {
  if (!isOpen(frame.site, frame.ancestors) || !Array.isArray(report.messages)) return;
  const { connections } = ledgerOf(frame);
  const id = countOf(report.id);
  const exchange = connections.get(id) ?? openerOf(frame, report);
  // The one that has been silent longest is forgotten first.
  connections.delete(id);
  trim(connections.set(id, exchange), MAX_CONNECTIONS);
  if (exchange.seq === 0) drain(exchange.tab);
  tell("messages", {
    request: exchange.toWire(frame, false),
    messages: report.messages.slice(-MAX_MESSAGES).map(messageOf),
    total: countOf(report.total),
    hotReload: report.hotReload === true,
    late: report.late === true,
  });
}

/** Connections to one address open in the order of their requests. Without webRequest, the hook's word makes one. */
function openerOf(frame: Frame, report: ConnectionReport): Exchange {
  const type = report.type === "eventsource" ? "eventsource" : "websocket";
  const url = plainUrl(textOf(report.url, MAX_URL));
  const startedAt = timeOf(report.startedAt);
  const { handshakes, unmatched, unannounced } = ledgerOf(frame);
  const earliest = report.late === true ? 0 : startedAt - SLACK_MS;
  // An EventSource passes for a fetch until its headers are known.
  const unknown = [...unmatched].filter((each) => !each.call && each.requestHeaders.length === 0);
  const fitting = [...[...handshakes].filter((each) => each.type === type), ...unknown].filter(
    (each) => each.firstUrl === url && each.seenAt >= earliest && !each.failed,
  );
  // A stream that the page closed at its first event has been aborted by now, but did get its answer.
  const seen =
    fitting.find(({ status, error }) => status > 0 && !error) ??
    fitting.find(({ status, error }) => status > 0 || !error);
  if (seen) {
    handshakes.delete(seen);
    unmatched.delete(seen);
    seen.type = type;
    return seen;
  }
  const exchange = new Exchange(frame.page.tab, type, "GET", url, startedAt);
  const status = type === "websocket" ? 101 : 200;
  Object.assign(exchange, { requester: frame, status, answeredAt: Date.now(), endedAt: Date.now() });
  if (report.late !== true) trim(unannounced.add(exchange), MAX_CONNECTIONS);
  list(exchange);
  publish(exchange);
  return exchange;
}

function messageOf(claim: RawMessage | undefined): RawMessage {
  const { direction, time, text, event, bytes, cut } = claim ?? {};
  return {
    direction: direction === "sent" ? "sent" : "received",
    time: timeOf(time),
    text: textOf(text, MAX_MESSAGE),
    event: textOf(event, 200) || undefined,
    bytes: typeof bytes === "number" ? countOf(bytes) : undefined,
    cut: cut === true || undefined,
  };
}
