// The ways out of the journal: a file, or the clipboard.
import { fill, h } from "../dom.ts";
import { download } from "../download.ts";
import { Failure } from "../failure.ts";
import { ask, attempt, button, field, select, toast } from "../widgets.ts";
import { say } from "../words/index.ts";
import { journal, type Kind } from "./api.ts";

const FORMATS = ["weekly-report", "pr-description", "jsonl", "csv"] as const;

/** Saves the line that the session has in a JSON Lines export, which `nmhost journal import` reads. */
export async function exportSession(id: string): Promise<void> {
  const session = await journal.wholeSession(id);
  download(`${session.id}.jsonl`, JSON.stringify(session), "\n");
}

/** A local day as a date field spells it. */
function daysAgo(days: number): string {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() - days)).toISOString().slice(0, 10);
}

/** The folder of a pull request's repository, for which those of the latest sessions are offered. */
function workspaceInput(): [HTMLInputElement, HTMLElement] {
  const input = h("input", { type: "text", name: "workspace", spellcheck: false, autocomplete: "off" });
  const suggestions = h("datalist", { id: "known-workspaces" });
  input.setAttribute("list", suggestions.id);
  journal.sessions({ pageSize: 100 }).then(
    ({ data }) => {
      const paths = [...new Set(data.flatMap((session) => (session.repositoryPath ? [session.workspacePath] : [])))];
      fill(suggestions, ...paths.map((value) => h("option", { value })));
      input.value ||= paths[0] ?? "";
    },
    () => {}, // A folder can still be typed.
  );
  return [input, suggestions];
}

/** The form starts from the list's filters, and shows them, so that nothing is left out unseen. */
export function askToExport(filters: { keyword: string; tags: string }): void {
  const formats = FORMATS.map((each): [string, string] => [each, say(`format_${each}`)]);
  const format = select(say("format"), formats, FORMATS[0], suitFormat);
  const start = h("input", { type: "date", name: "start" });
  const end = h("input", { type: "date", name: "end" });
  const days = h("div", "row", field(say("from"), start), field(say("to"), end));
  const range = h("input", { type: "text", name: "range", value: "main..HEAD", spellcheck: false });
  const [workspace, suggestions] = workspaceInput();
  const commits = h("div", "row", field(say("commitRange"), range), field(say("workspace"), workspace), suggestions);
  const keyword = h("input", { type: "text", name: "keyword", value: filters.keyword });
  const tags = h("input", { type: "text", name: "tags", value: filters.tags });

  let daysChosen = false;
  days.oninput = () => {
    daysChosen = true;
  };
  function suitFormat(value: string): void {
    commits.hidden = value !== "pr-description";
    if (!daysChosen) [start.value, end.value] = value === "weekly-report" ? [daysAgo(6), daysAgo(0)] : ["", ""];
  }
  suitFormat(format.value);

  ask({
    title: say("exportTitle"),
    body: [
      field(say("format"), format),
      commits,
      days,
      h("div", "row", field(say("onlyWords"), keyword), field(say("onlyTag"), tags)),
    ],
    verb: say("download"),
    async confirm() {
      const filter = {
        startDate: start.value,
        endDate: end.value,
        keyword: keyword.value,
        tags: tags.value,
        ...(!commits.hidden && { range: range.value.trim(), workspacePath: workspace.value.trim() }),
      };
      const { total } = await journal.sessions({ ...filter, pageSize: 1 });
      if (total === 0) throw new Failure(say("nothingToExport"));
      const file = await journal.export({ format: format.value, ...filter });
      download(file.name, file);
    },
  });
}

export function copyContextButton(kind: Kind, id: string): HTMLElement {
  async function copy(): Promise<void> {
    const { content } = await journal.context(kind, id);
    try {
      await navigator.clipboard.writeText(content);
      toast(say("copied"));
    } catch {
      // There is no clipboard without a secure context, and a browser may refuse it.
      const text = h("textarea", { value: content, readOnly: true, rows: 12, ariaLabel: say("copyContext") });
      ask({
        title: say("copyContext"),
        body: [h("p", "muted", say("copyByHand")), text],
        verb: say("done"),
        confirm: async () => {},
      });
      text.select();
    }
  }
  return button(say("copyContext"), () => attempt(copy), "primary");
}
