// Opens, loads, shows and closes tabs. Only `activate` takes the user's focus.
import { Failure } from "../../shared/failure.ts";
import type { NavigateParams, NavigateResult } from "../../shared/wire.gen.ts";
import { forgetActiveTab } from "../browser/focus.ts";
import { browser } from "../browser/index.ts";
import { isOpen } from "../core/access.ts";
import type { Caller } from "../core/caller.ts";
import { noticeAddress, registerScripts } from "../core/registration.ts";
import { type Page, tabOf } from "../core/tabs.ts";
import { currentPage, findPage, goneFailure, isGone, refOf, stuckFailure } from "../core/target.ts";
import { profiled } from "../profile/index.ts";
import { awaitOverlay } from "../snapshot/devserver.ts";
import { disown } from "../trail/causes.ts";
import { awaitAppStart } from "../trial/start.ts";
import { NavigationEvents } from "./events.ts";
import { leaveDialogFailure } from "./failures.ts";
import { traverse } from "./history.ts";
import { requireMayAct, requireMayLoad } from "./permission.ts";
import { Hung, NavigationWait } from "./wait.ts";

export { followResponses as startNavigate } from "./events.ts";

/** The browser closes even a hung page sooner, so only a dialog holds a tab this long. */
const CLOSE_MS = 4000;

/** The tabs that calls are closing now, so that two calls cannot close the last two between them. */
const closing = new Set<number>();

type NavigateCall = NavigateParams & { caller: Caller };

export async function navigate(params: NavigateParams, caller: Caller): Promise<NavigateResult> {
  const result = await (params.profile ? performProfiled : perform)({ ...params, caller });
  if (params.action === "close" || result.loading) return result;
  const page = await findPage(result.pageId).catch(() => undefined);
  if (!page || !isOpen(page.site)) return result;
  if (await awaitAppStart(page.tab, params.deadline)) result.to = page.tab.sequence.last;
  const overlay = await awaitOverlay(page, params.deadline);
  // What brought the overlay up may have been logged after the load.
  return overlay ? { ...result, overlay, to: page.tab.sequence.last } : result;
}

async function perform(params: NavigateCall): Promise<NavigateResult> {
  if (params.action === "open") return open({ ...params, url: await destination(params.url) });
  const page = await findPage(params.id);
  if (isGone(page)) throw await goneFailure(page);
  requireMayAct(page, params.action);
  if (params.action === "close") return close(page, params);
  if (params.action === "activate") return activate(page, params);
  const url = params.action === "goto" ? await destination(params.url, page) : "";
  return leave(page, { ...params, url }).catch((thrown) => {
    if (thrown instanceof Hung) return revive(page, { ...params, url });
    throw thrown;
  });
}

/** A recording needs its tab first, so a new one starts blank. */
async function performProfiled(params: NavigateCall): Promise<NavigateResult> {
  if (params.action === "open") {
    const url = await destination(params.url);
    const { tabId } = await open({ ...params, url: "about:blank" });
    return performProfiled({ ...params, action: "goto", id: tabId, url });
  }
  const page = await findPage(params.id);
  if (isGone(page)) throw await goneFailure(page);
  requireMayAct(page, params.action);
  return profiled(page, { deadline: params.deadline, loads: true }, () => perform(params));
}

/** Spells an address as the browser will, checks it, and makes sure that the hook is there for its first script. */
async function destination(typed: string, from?: Page): Promise<string> {
  const base = from && isOpen(from.site) ? from.url : undefined;
  if (!URL.canParse(typed, base)) {
    throw new Failure("invalid_input", "the browser cannot read the url", "Write it like http://localhost:3000/.");
  }
  const url = new URL(typed, base).href;
  requireMayLoad(url);
  if (!browser.traits.loadsFiles && url.startsWith("file:")) {
    throw new Failure("unsupported", "Firefox lets no extension load a file", "Ask the user to open it, or serve it.");
  }
  if (noticeAddress(url)) await registerScripts();
  return url;
}

async function withEvents(use: (events: NavigationEvents) => Promise<NavigateResult>): Promise<NavigateResult> {
  const events = new NavigationEvents();
  return use(events).finally(() => events.stop());
}

function open(params: NavigateCall): Promise<NavigateResult> {
  const { url } = params;
  return withEvents(async (events) => {
    const hasWindow = (await chrome.windows.getAll({ windowTypes: ["normal"] })).length > 0;
    await params.caller.confirm();
    const created = hasWindow
      ? await chrome.tabs.create({ url, active: false })
      : (await chrome.windows.create({ url, focused: false }))?.tabs?.[0];
    if (created?.id === undefined) throw new Failure("no_page", "the browser made no tab");
    return new NavigationWait(events, tabOf(created.id), params).outcome();
  });
}

async function leave(page: Page, params: NavigateCall): Promise<NavigateResult> {
  const { action, url, deadline, caller } = params;
  const { number } = page.tab;
  await caller.confirm();
  if (action !== "activate") disown(page.tab);
  return withEvents(async (events) => {
    const wait = new NavigationWait(events, page.tab, params, page);
    if (action === "back" || action === "forward") await traverse(page, action, deadline, caller);
    else if (action === "goto") await chrome.tabs.update(number, { url });
    else if (action === "activate") await show(page);
    else await chrome.tabs.reload(number);
    return wait.outcome();
  });
}

/** Discarding is the only way to end a page's endless loop. */
async function revive(page: Page, params: NavigateCall): Promise<NavigateResult> {
  await params.caller.confirm();
  requireMayAct(page, params.action);
  const repeatable = browser.traits.discardEndsHang && (params.action === "reload" || params.action === "goto");
  const fresh = repeatable ? await chrome.tabs.discard(page.tab.number).catch(() => undefined) : undefined;
  if (fresh?.id === undefined) {
    const { code, message, details } = await stuckFailure(page, ", and holds up the navigation");
    const hint = "Close the tab and open the address again.";
    if (browser.traits.leavePromptBlocks) throw new Failure(code, message, hint, details);
    const doubt = `${message}: it hangs, or asks whether to leave it (beforeunload)`;
    const advice = "Ask the user to answer that dialog. If there is none, close the tab and open the address again.";
    throw new Failure(code, doubt, advice, details);
  }
  const result = await leave(await currentPage(tabOf(fresh.id)), params);
  return { ...result, note: "The page before it hung, and was ended." };
}

async function show({ tab }: Page): Promise<void> {
  const shown = await chrome.tabs.update(tab.number, { active: true });
  if (shown) await chrome.windows.update(shown.windowId, { focused: true });
  forgetActiveTab();
}

async function activate(page: Page, params: NavigateCall): Promise<NavigateResult> {
  const { discarded, title } = await chrome.tabs.get(page.tab.number);
  if (discarded) return leave(page, params); // Showing it loads it again.
  await params.caller.confirm();
  await show(page);
  return unloaded(page, title);
}

async function close(page: Page, { deadline, caller }: NavigateCall): Promise<NavigateResult> {
  await caller.confirm();
  const all = await chrome.tabs.query({});
  if (all.every(({ id = 0 }) => id === page.tab.number || closing.has(id))) {
    const hint = "Use goto with about:blank to leave the page.";
    throw page.failure("unsupported", "closing the last tab would quit the browser", hint);
  }
  const { number } = page.tab;
  closing.add(number);
  return remove(page, all.find(({ id }) => id === number)?.title, deadline).finally(() => closing.delete(number));
}

async function remove(page: Page, title: string | undefined, deadline: number): Promise<NavigateResult> {
  const result = await unloaded(page, title);
  const giveUpAt = Date.now() + CLOSE_MS;
  return withEvents(async (events) => {
    // Only the event says that the tab has gone: the promise can settle while a dialog holds it.
    chrome.tabs.remove(page.tab.number).catch(() => {});
    const next = () => events.next(page.tab.number, Math.min(deadline, giveUpAt));
    for (let event = await next(); event; event = await next()) if (event.type === "removed") return result;
    const details = { ...page.details, url: result.url };
    if (deadline >= giveUpAt) throw leaveDialogFailure(details);
    throw new Failure("timeout", "the tab was still open when the time was up", "", details);
  });
}

/** The result of an action that loads nothing. */
async function unloaded(page: Page, title = ""): Promise<NavigateResult> {
  const { last } = page.tab.sequence;
  const shown = isOpen(page.site) ? title.toWellFormed() : "";
  return { ...(await refOf(page)), title: shown, status: 0, note: "", loading: false, from: last, to: last };
}
