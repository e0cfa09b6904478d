// Firefox draws any part of any tab on request, so it needs neither the window nor a debugger.
import type { Stage } from "../../shared/screenshot.ts";
import { firefox } from "../firefox/api.ts";
import type { Page } from "../tabs.ts";
import type { Plan } from "./plan.ts";

/** Gives a PNG in base64: of the plan's area if that lies beyond the viewport, else of the viewport. */
export async function captureInFirefox({ tab }: Page, stage: Stage, plan: Plan): Promise<string> {
  const [rect, scale] = plan.beyondViewport ? [plan.area, plan.scale] : [stage.viewport, stage.pixelRatio];
  // Firefox multiplies the scale by the tab's zoom, which the page's pixel ratio holds already.
  const zoom = await chrome.tabs.getZoom(tab.number);
  const url = await firefox.tabs.captureTab(tab.number, { format: "png", rect, scale: scale / zoom });
  return url.slice(url.indexOf(",") + 1);
}
