import type { Page } from "../../../results.gen.ts";
import { h, showText } from "../dom.ts";
import { readable } from "../format.ts";
import { href } from "../route.ts";
import type { Socket } from "../socket.ts";
import { say } from "../words/index.ts";
import { consolePane } from "./console.ts";
import { networkPane } from "./network.ts";
import { trailPane } from "./trail.ts";

export interface TabPanel {
  node: HTMLElement;
  show(page: Page, pane: string): void;
}

/** The console and the network follow the tab all the time, so that each can count its failures for the other's viewer. */
export function tabPanel(socket: Socket, tabId: string, signal: AbortSignal): TabPanel {
  const title = h("h2");
  const address = h("p", "muted");
  const panes = (["console", "network"] as const).map((name) => {
    const pane = (name === "console" ? consolePane : networkPane)(socket, tabId, signal);
    return { name, pane, link: h("a", { href: href(["live", tabId, name]) }, say(name), pane.feed.failures) };
  });
  const trail = trailPane(tabId, signal);
  const trailLink = h("a", { href: href(["live", tabId, "trail"]) }, say("trail"));
  const links = [...panes.map(({ link }) => link), trailLink];
  const switcher = h("nav", { className: "underlined", ariaLabel: say("panes") }, ...links);
  const heading = h("div", "tab-heading", h("div", "grow", title, address), h("code", "muted", tabId));
  return {
    node: h("div", "stage", heading, switcher, ...panes.map(({ pane }) => pane.node), trail.node),
    show(page, chosen) {
      showText(title, page.title || say("untitled"));
      showText(address, readable(page.url));
      if (chosen === "trail" && trail.node.hidden) void trail.refresh();
      trail.node.hidden = chosen !== "trail";
      trailLink.ariaCurrent = trail.node.hidden ? null : "page";
      for (const { name, pane, link } of panes) {
        const appears = name === chosen && pane.node.hidden;
        link.ariaCurrent = name === chosen ? "page" : null;
        pane.node.hidden = name !== chosen;
        pane.feed.setDocument(page.pageId);
        if (appears) pane.feed.keepUp();
      }
    },
  };
}
