// Names the site that a task would start on, and offers to allow it.
import { messageOf } from "../../shared/failure.ts";
import { say } from "../../shared/i18n.ts";
import { element, showText } from "../dom.ts";
import { call, ownWindow } from "./background.ts";

const allow = element("#allow");

export async function refreshSite(): Promise<void> {
  const site = await call("site", await ownWindow()).catch(() => undefined);
  if (!site) return;
  const { origin, standing, paused } = site;
  showText(element("#origin"), origin);
  showText(
    element("#standing"),
    standing !== "allowed" ? say(`standing_${standing}`) : paused ? say("allowedButPaused") : "",
  );
  allow.hidden = standing !== "ask";
  allow.onclick = async () => {
    element("#input").focus();
    showText(element("#refusal"), await call("decide", { origin, allow: true }).then(() => "", messageOf));
  };
}

chrome.tabs.onActivated.addListener(refreshSite);
chrome.tabs.onUpdated.addListener((_id, { url, status }, { active }) => active && (url || status) && refreshSite());
