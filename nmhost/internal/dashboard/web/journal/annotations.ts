// A session's tags and note.
import { h, refill } from "../dom.ts";
import { attempt, button } from "../widgets.ts";
import { say } from "../words/index.ts";
import { journal } from "./api.ts";
import { card, tagLink } from "./rows.ts";
import type { Session } from "./types.ts";

/** Notes that are not saved yet, by session. They outlast a change of view or language. */
const drafts = new Map<string, string>();

addEventListener("beforeunload", (event) => {
  if (drafts.size > 0) event.preventDefault();
});

export function tagsCard({ id, tags }: Session): HTMLElement {
  const list = h("ul", "chips");
  const input = h("input", { type: "text", name: "tag", ariaLabel: say("newTag"), placeholder: say("newTag") });
  let changes = Promise.resolve();

  /** The API replaces all tags at once, so changes go one at a time, each from the tags as they are stored. */
  function change(edit: (stored: string[]) => string[], done?: () => void): void {
    changes = changes.then(() =>
      attempt(async () => {
        const stored = await journal.session(id);
        draw((await journal.setTags(id, edit(stored.tags))).tags);
        done?.();
      }),
    );
  }

  function draw(current: string[]): void {
    const row = (tag: string) => {
      const remove = button(
        "×",
        () =>
          change(
            (stored) => stored.filter((each) => each !== tag),
            () => input.focus(),
          ),
        "quiet",
      );
      remove.ariaLabel = say("removeTag", tag);
      return h("li", "", tagLink(tag), remove);
    };
    refill(list, ...current.map(row));
    list.hidden = current.length === 0;
  }

  const form = h("form", "row", input, h("button", "", say("add")));
  form.onsubmit = (event) => {
    event.preventDefault();
    const typed = input.value;
    const added = typed.split(/[,，]/).flatMap((tag) => tag.trim() || []);
    const clear = () => {
      if (input.value === typed) input.value = "";
    };
    if (added.length > 0) change((stored) => [...new Set([...stored, ...added])], clear);
  };
  draw(tags);
  return card(say("tags"), list, form);
}

export function noteCard({ id, note = "" }: Session): HTMLElement {
  // A text area turns every line break into \n, and that is no edit.
  let stored = note.replace(/\r\n?/g, "\n");
  const value = drafts.get(id) ?? note;
  const input = h("textarea", {
    name: "note",
    rows: 3,
    value,
    ariaLabel: say("note"),
    placeholder: say("notePlaceholder"),
  });
  const state = h("span", "grow muted");
  function edited(): void {
    if (input.value === stored) drafts.delete(id);
    else drafts.set(id, input.value);
    state.textContent = drafts.has(id) ? say("unsaved") : "";
  }
  async function save(): Promise<void> {
    const sent = input.value;
    stored = (await journal.setNote(id, sent)).note ?? "";
    // The journal masks secrets, and the user should see what it kept.
    if (input.value === sent) input.value = stored;
    edited();
  }
  input.oninput = edited;
  edited();
  const saver = button(say("save"), () => attempt(save, say("saved")));
  return card(say("note"), input, h("div", "row", state, saver));
}

export function dropDraft(id: string): void {
  drafts.delete(id);
}
