import fs from "node:fs";
import { join } from "node:path";
import { Browser } from "../../e2e/harness/browser.mjs";

/** The title of the row that follows one of Tabwire's. */
export const FLOOR = "The same, with only empty `webRequest` listeners";
export const PERMISSION = "The same, with only the permission for them";

// The events that an allowed request sets off in background/network/listeners.ts, with listeners that only count.
const LISTENERS = `let events = 0;
  const filter = { urls: ["http://localhost/*", "http://127.0.0.1/*"] };
  const listen = (event, ...wanted) => event.addListener(() => void events++, filter, ...wanted);
  listen(chrome.webRequest.onBeforeRequest);
  listen(chrome.webRequest.onSendHeaders, ["requestHeaders", "extraHeaders"]);
  listen(chrome.webRequest.onHeadersReceived, ["responseHeaders", "extraHeaders"]);
  listen(chrome.webRequest.onCompleted);
  setInterval(() => chrome.runtime.getPlatformInfo(), 10_000); // Keeps it running.`;

/** Starts a browser that shows what listening to requests costs before anything is done with them. */
export async function startFloorBrowser(user, { listens = true } = {}) {
  const dir = fs.mkdtempSync(join(user.dir, "floor-"));
  const extension = join(dir, "extension");
  const manifest = {
    manifest_version: 3,
    name: "Floor",
    version: "1",
    background: { service_worker: "background.js" },
    permissions: ["webRequest"],
    host_permissions: ["<all_urls>"],
  };
  fs.mkdirSync(extension);
  fs.writeFileSync(join(extension, "manifest.json"), JSON.stringify(manifest));
  fs.writeFileSync(join(extension, "background.js"), listens ? LISTENERS : "");
  const browser = await Browser.launch({ profile: join(dir, "profile"), extension, env: user.env });
  user.atStop(() => browser.stop());
  return browser;
}
