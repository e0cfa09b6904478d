// A script that the debugger has reported, with its text and its map. A page that is held answers nothing, so the
// background fetches the map itself.
import type { Protocol } from "devtools-protocol";
import { keptSections } from "../../shared/sections.ts";
import type { LoadedScript } from "../../shared/wire.gen.ts";
import { isOpen } from "../core/access.ts";
import type { Session } from "../core/debugger.ts";
import type { Tab } from "../core/tabs.ts";
import { downloadFor } from "../sources/download.ts";

const DOWNLOAD_MS = 5000;

/** Extensions, `eval`, and React's stand-ins for code that ran on the server. */
export const NOT_THE_PAGES = /^(chrome-extension:|about:|tabwire-eval)/;
/** What a URL alone shows to be a library. The host's IsLibrary has the last word. */
export const LIBRARY =
  /\/node_modules\/|\/@vite\/|\/@react-refresh|\/chunks\/(turbopack-|node_modules_)|\/_next\/static\/chunks\/(main-app|webpack)\.js/;

/** Vite serves the style of a Vue or Svelte component as a script with the component's name. */
const COMPONENT_STYLE = /[?&]type=style\b/;

let lastOrder = 0;

export function keyOf({ lineNumber, columnNumber = 0 }: Omit<Protocol.Debugger.Location, "scriptId">): string {
  return `${lineNumber}:${columnNumber}`;
}

export class Script {
  readonly id: string;
  readonly url: string;
  readonly frameId: string;
  /** The same for the same code after a reload. */
  readonly key: string;
  /** Higher for one that was loaded later. */
  readonly order = ++lastOrder;
  /** Its map could not be had, or is of another build. */
  lacksMap = false;
  /** It was let go before the probes were bound to it. */
  ranUnbound = false;
  /** Why the browser has refused a breakpoint, by `keyOf` its location. */
  readonly refusals = new Map<string, string>();

  constructor(
    private readonly tab: Tab,
    readonly session: Session,
    private readonly parsed: Protocol.Debugger.ScriptParsedEvent,
  ) {
    this.id = parsed.scriptId;
    this.url = parsed.url;
    this.frameId = parsed.executionContextAuxData?.frameId ?? "";
    this.key = `${parsed.hash} ${parsed.startLine} ${parsed.url}`;
  }

  get isOfPage(): boolean {
    return this.parsed.executionContextAuxData?.isDefault !== false && !NOT_THE_PAGES.test(this.url);
  }

  get hasMap(): boolean {
    return Boolean(this.parsed.sourceMapURL);
  }

  /** Gives null if it cannot hold a file whose name has this ending, or if its map is of another build. */
  async read(ending = ""): Promise<LoadedScript | null> {
    const { url } = this;
    if (COMPONENT_STYLE.test(url)) return null;
    const { sourceMapURL = "", startLine, startColumn, hasSourceURL } = this.parsed;
    const served = this.hasMap ? await this.download(sourceMapURL) : null;
    // A dev server answers with its page for a map that it does not have.
    const found = served && /^\s*[{)]/.test(served.text) ? served : null;
    this.lacksMap = this.hasMap && !found;
    if (!(found?.text ?? `${url} index.html`).toLowerCase().includes(ending.toLowerCase())) return null;
    const { scriptSource: code } = await this.session.send("Debugger.getScriptSource", { scriptId: this.id });
    // The lines of a script inside a document are the document's.
    const padding = hasSourceURL ? "" : "\n".repeat(startLine) + " ".repeat(startColumn);
    if (!found || padding) return { url, code: padding + code, map: "", mapUrl: "" };
    if (sourceMapURL.startsWith("data:")) return { url, code, map: found.text, mapUrl: /^http/.test(url) ? url : "" };

    // The map is the server's latest, so the script has to be as well.
    const latest = (await this.download(url))?.text ?? code;
    const map = ascii(latest) === ascii(code) ? found.text : keptSections(code, latest, found.text);
    this.lacksMap = !map;
    return map ? { url, code, map, mapUrl: found.url } : null;
  }

  private async download(address: string): Promise<{ url: string; text: string } | null> {
    try {
      const site = /^http/.test(this.url) && isOpen(this.url) ? this.url : (this.tab.current?.site ?? "");
      const download = address.startsWith("data:") ? address : new URL(address, this.url).href;
      const hasCookies = !address.startsWith("data:") && !(await chrome.tabs.get(this.tab.number)).incognito;
      const request = { download, cache: "no-store" as const, deadline: Date.now() + DOWNLOAD_MS };
      const reply = await downloadFor(site.startsWith("file:") ? site : new URL(site).origin, request, hasCookies);
      return reply && { url: reply.url, text: new TextDecoder().decode(reply.bytes) };
    } catch {
      return null;
    }
  }
}

/** The page may have decoded its script otherwise. */
function ascii(text: string): string {
  return text.replace(/[^ -~]+/g, "");
}
