// Live: the browser's tabs, and the console, network and trail of the chosen one.

import type { Page } from "../../../results.gen.ts";
import { fill, h, refill, showText } from "../dom.ts";
import { describe, Failure } from "../failure.ts";
import { withoutScheme } from "../format.ts";
import { href, type Route, redirect, type View } from "../route.ts";
import { OFFLINE, type Socket } from "../socket.ts";
import { latestOnly, pause } from "../time.ts";
import { emptyState, navLink } from "../widgets.ts";
import { say } from "../words/index.ts";
import { alteredNotice } from "./altered.ts";
import { type TabPanel, tabPanel } from "./tab.ts";

const POLL_MS = 1000;

export function liveView(socket: Socket, signal: AbortSignal): View {
  const list = h("ul");
  const warning = h("p", { className: "notice", hidden: true });
  const altered = alteredNotice(socket, refresh);
  const sidebar = h(
    "nav",
    { className: "tabs", ariaLabel: say("tabs"), hidden: true },
    h("h2", "label", say("tabs")),
    list,
  );
  const stage = h("div", "stage");
  const nextPanel = latestOnly(signal);
  /** Undefined until the first answer. */
  let pages: Page[] | undefined;
  let noBrowser = false;
  let tabId = "";
  let pane = "";
  let listed = "";
  let staged: { key: string; panel?: TabPanel } | undefined;

  function drawList(all: Page[]): void {
    const state = JSON.stringify([tabId, pane, all.map((page) => [page.tabId, page.title, page.url, page.access])]);
    if (state === listed) return;
    listed = state;
    sidebar.hidden = all.length === 0;
    const row = ({ tabId: id, title, url, access }: Page) =>
      navLink(
        href(["live", id, pane]),
        id === tabId,
        h("strong", access === "allowed" ? "" : "muted", title || withoutScheme(url)),
        h("span", "muted", access === "allowed" ? withoutScheme(url) : say("notOpen")),
      );
    refill(list, ...all.map((page) => h("li", "", row(page))));
  }

  /** What stands in place of a tab that cannot be shown. */
  function standIn(all: Page[], page: Page | undefined): [title: string, hint: string] {
    if (noBrowser) return [say("noBrowser"), say("noBrowserHint")];
    if (all.length === 0) return [say("noTabs"), say("noTabsHint")];
    if (!page) return [say("tabGone"), say("tabGoneHint")];
    // The hint is a command to paste, and a host name may hold what a shell would run.
    const origin = /^https?:\/\/[\w.:-]+$/.test(page.url) ? page.url : "ORIGIN";
    return [say("siteClosed"), say("siteClosedHint", origin)];
  }

  function draw(): void {
    if (!pages) return;
    const open = pages.filter(({ access }) => access === "allowed");
    const first = open.find(({ active }) => active) ?? open[0] ?? pages[0];
    if (!tabId && first) {
      redirect(href(["live", first.tabId, pane]));
      return;
    }
    drawList(pages);
    altered.show(pages);
    const page = pages.find((each) => each.tabId === tabId);
    const words = page?.access === "allowed" ? undefined : standIn(pages, page);
    const key = words?.join() ?? tabId;
    if (key !== staged?.key) {
      const ends = nextPanel();
      staged = { key, panel: words ? undefined : tabPanel(socket, tabId, ends) };
      fill(stage, warning, altered.node, words ? h("div", "centred", emptyState(...words)) : staged.panel?.node);
    }
    if (page) staged.panel?.show(page, pane);
  }

  async function refresh(): Promise<void> {
    try {
      const answer = await socket.call("pages", {});
      // The dashboard's own tab is among the unsupported, so it never watches itself.
      pages = answer.pages.filter(({ access }) => access !== "unsupported");
      noBrowser = false;
      showText(warning, answer.warnings?.join("\n") ?? "");
    } catch (thrown) {
      const code = thrown instanceof Failure ? thrown.code : "";
      if (code === OFFLINE) return;
      noBrowser = code === "no_browser";
      pages = noBrowser ? [] : (pages ?? []);
      showText(warning, noBrowser ? "" : describe(thrown));
    }
    if (!signal.aborted) draw();
  }

  async function poll(): Promise<void> {
    while (!signal.aborted) {
      if (!document.hidden || !pages) await refresh();
      await pause(POLL_MS, signal);
    }
  }

  socket.addEventListener("change", refresh, { signal });
  document.addEventListener("visibilitychange", refresh, { signal });
  void poll();
  return {
    node: h("div", "live", h("h1", "unseen", say("live")), sidebar, stage),
    show({ parts }: Route) {
      tabId = parts[1] ?? "";
      pane = ["network", "trail"].find((name) => name === parts[2]) ?? "console";
      draw();
    },
  };
}
