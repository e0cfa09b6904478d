// The settings in force. They are stored, so that they hold from the browser's start, before a host answers.
import type { Settings } from "../../shared/wire.gen.ts";
import { browser, hasDebugger } from "../browser/index.ts";
import { release } from "./identity.ts";

export const settings: Settings & { paused: boolean } = {
  // Until a host has said which sites are denied, all are.
  policy: { all: false, allow: [], deny: [{}] },
  debugger: false,
  trail: false,
  host: { version: "", build: "" },
  paused: false,
};

export async function loadSettings(): Promise<void> {
  Object.assign(settings, { host: release() }, (await browser.storage.get("settings")).settings);
}

export async function storeSettings(change: Partial<typeof settings>): Promise<void> {
  Object.assign(settings, change);
  settings.debugger &&= hasDebugger();
  await browser.storage.set({ settings });
}
