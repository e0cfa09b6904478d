// Registers the hook and the content script for the allowed sites, and for no others.
import { Queues } from "../../shared/queues.ts";
import type { Rule } from "../../shared/wire.gen.ts";
import { browser, type ScriptScope } from "../browser/index.ts";
import { OWN_PATH } from "./access.ts";
import { isLocal, webUrl } from "./policy.ts";
import { settings } from "./settings.ts";

export const LOCAL_RULES: Rule[] = [
  { host: "localhost", subdomains: true },
  { host: "test", subdomains: true },
  { host: "127.0.0.1" },
  { host: "[::1]" },
];
/** No pattern covers 127.0.0.0/8, so its other addresses are added as they are visited. */
const otherLoopbacks = new Set<string>();
const queues = new Queues<"scripts">();

export function registerScripts(): Promise<void> {
  return queues.run("scripts", () => browser.registerScripts(wantedScopes()));
}

/** Reports whether the address is an allowed one that no pattern covered until now. */
export function noticeAddress(address: string): boolean {
  const host = otherLoopbackOf(address);
  if (!host || otherLoopbacks.has(host)) return false;
  otherLoopbacks.add(host);
  void registerScripts();
  return true;
}

export function otherLoopbackOf(address: string): string | undefined {
  const url = webUrl(address);
  return url && isLocal(url) && /^127\.(?!0\.0\.1$)[\d.]+$/.test(url.hostname) ? url.hostname : undefined;
}

function wantedScopes(): ScriptScope[] {
  const { all, allow, deny } = settings.policy;
  const loopbacks = [...otherLoopbacks].map((host) => ({ host }));
  const open: Rule[] = all ? [{}, { scheme: "file", dir: "/" }] : [...LOCAL_RULES, ...loopbacks, ...allow];
  if (settings.paused) return [];
  // Without ports the patterns match too much, and a frame that is not allowed is dismissed when it connects.
  const excluded = deny.filter(({ port }) => browser.traits.patternsTakePorts || !port);
  // Reaching about:blank and blob: frames works only with patterns that have no path, so files go apart.
  return [false, true].flatMap((files) => {
    const patternsOf = (rules: Rule[]) => rules.filter((rule) => (rule.scheme === "file") === files).flatMap(patterns);
    const matches = patternsOf(open);
    if (matches.length === 0) return [];
    const excludeMatches = [...patternsOf(excluded), ...(files ? [] : [`*://*${OWN_PATH}*`])];
    return { id: files ? "file" : "web", matches, excludeMatches, matchOriginAsFallback: !files };
  });
}

export function patterns(rule: Rule): string[] {
  if (rule.scheme === "file") return [`file://${rule.dir}*`];
  const host = rule.host ? `${rule.subdomains ? "*." : ""}${rule.host}` : "*";
  // A pattern takes a port only after a definite scheme.
  const schemes = rule.scheme ? [rule.scheme] : ["http", "https"];
  const port = rule.port && browser.traits.patternsTakePorts ? `:${rule.port}` : "";
  return schemes.map((scheme) => `${scheme}://${host}${port}/*`);
}
