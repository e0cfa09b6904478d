/** Markup that `html` made. Any other value in a template is text. */
class Markup {
  constructor(readonly source: string) {}
}

export type { Markup };
export type Content = Markup | string | false | undefined | Content[];

export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(String.raw({ raw: parts }, ...values.map(render)));
}

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(render).join("");
  return (content || "").replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The commands that a page's links may run. */
export const PAGE_COMMANDS = [
  "tabwire.openSession",
  "tabwire.copyContext",
  "tabwire.bind",
  "tabwire.unbind",
  "tabwire.connect",
  "tabwire.verify",
] as const;

export function link(label: string, command: (typeof PAGE_COMMANDS)[number], ...args: object[]): Markup {
  // The editor decodes the query twice.
  const query = encodeURIComponent(JSON.stringify(args).replaceAll("%", "\\u0025"));
  return html`<a href="command:${command}?${query}">${label}</a>`;
}

const MAX_TEXT = 20_000;

export function cut(text: string): string {
  if (text.length <= MAX_TEXT) return text;
  const kept = text.slice(0, MAX_TEXT).replace(/[\ud800-\udbff]$/, "");
  return `${kept}\n… ${text.length - kept.length} more characters, which "nmhost journal show" prints`;
}

export const prose = (text: string | undefined) => text && html`<p class="text">${cut(text.trim())}</p>`;

export const code = (text: string | undefined) => text && html`<pre>${cut(text.trim())}</pre>`;

/** A list of labelled values, without the empty ones. */
export function fields(rows: [label: string, value: Content][]): Markup {
  return html`<dl>${rows.map(([label, value]) => value && html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`;
}
