import type { Check } from "../results.ts";
import { dotted, localTime } from "../text.ts";
import { html, link, prose } from "./html.ts";
import type { Page } from "./panel.ts";

export function checksPage(checks: Check[]): Page {
  const broken = checks.find(({ status }) => status === "broken");
  const open = [...new Set(checks.filter(({ status }) => status !== "ok").map(({ hop }) => hop))];
  const row = ({ hop, status, detail, fix }: Check) =>
    html`<li class="${status}"><b>${hop}</b> <span class="dim">${status}</span>${prose(detail)}${prose(fix)}</li>`;
  return {
    title: "Tabwire connection",
    body: html`
      <h1>${broken ? `The first broken hop is: ${broken.hop}` : "Nothing is broken"}</h1>
      ${prose(broken?.fix)}
      <p class="dim">${dotted(localTime(new Date().toISOString()), !broken && open.length > 0 && `Not confirmed: ${open.join(", ")}`)}</p>
      <nav>${link("Verify Again", "tabwire.verify")}${link("Connect an Agent", "tabwire.connect")}</nav>
      <ol>${checks.map(row)}</ol>`,
  };
}
