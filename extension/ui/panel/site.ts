// Names the site that a task would start on, and offers to allow it.
import { messageOf } from "../../shared/failure.ts";
import { element, showText } from "../dom.ts";
import { describeStanding } from "../standing.ts";
import { call, ownWindow } from "./background.ts";
import { refuse, withdrawRefusal } from "./refusal.ts";

const allow = element("#allow");

export async function refreshSite(): Promise<void> {
  const site = await call("site", await ownWindow()).catch(() => undefined);
  if (!site) return;
  const { origin, standing, paused, connected } = site;
  const isOpen = connected && standing === "allowed" && !paused;
  showText(element("#origin"), origin);
  showText(element("#standing"), isOpen ? "" : describeStanding(standing, site));
  if (isOpen) withdrawRefusal("not_allowed");
  if (standing !== "unsupported") withdrawRefusal("unsupported");
  allow.hidden = !connected || standing !== "ask";
  allow.onclick = async () => {
    element("#input").focus();
    refuse(await call("decide", { origin, allow: true }).then(() => "", messageOf));
  };
}

chrome.tabs.onActivated.addListener(refreshSite);
chrome.tabs.onUpdated.addListener((_id, { url, status }, { active }) => active && (url || status) && refreshSite());
