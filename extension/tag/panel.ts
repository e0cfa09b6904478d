// The panel in which a page's user starts, follows, answers and stops a task.
import { ask } from "../background/link.ts";
import { Layer } from "../content/layer/layer.ts";
import { dom } from "../content/snapshot/members.ts";
import { messageOf } from "../shared/failure.ts";
import { say } from "../shared/i18n.ts";
import type { TaskView } from "../shared/wire.gen.ts";
import { showText } from "../ui/dom.ts";
import { verdictOf } from "../ui/panel/verdict.ts";
import { guardTyping, PanelFocus } from "./panel-focus.ts";
import { PANEL_CSS } from "./panel-style.ts";

function make<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  properties: Partial<HTMLElementTagNameMap[Name]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Name] {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

/** Has no element in the page until the server offers tasks to it. */
export class Panel {
  private view: View | undefined;

  constructor() {
    guardTyping();
  }

  get isOpen(): boolean {
    return this.view?.isOpen ?? false;
  }

  offer(offered: boolean): void {
    if (offered && document.documentElement instanceof HTMLHtmlElement) this.view ??= new View();
    else {
      this.view?.remove();
      this.view = undefined;
    }
  }

  show(task: TaskView): void {
    this.view?.show(task);
  }
}

class View {
  private readonly toggle = make("button", { className: "toggle", ariaExpanded: "false" }, "Tabwire");
  private readonly title = make("h2", {});
  private readonly steps = make("ol", { ariaLabel: say("steps"), tabIndex: 0, hidden: true });
  private readonly verdict = make("strong", {});
  private readonly said = make("p", {});
  private readonly problem = make("p", { role: "alert", className: "problem" });
  private readonly field = make("input", { required: true, autocomplete: "off" });
  private readonly submit = make("button", { className: "primary" });
  private readonly stop = make("button", { formNoValidate: true }, say("stop"));
  private readonly form = make("form", {}, this.field, this.submit, this.stop);
  private readonly card = make(
    "section",
    { ariaLabel: `Tabwire: ${say("task")}`, hidden: true },
    this.title,
    this.steps,
    make("div", { role: "status" }, this.verdict, this.said),
    this.problem,
    this.form,
  );
  private readonly corner = make(
    "div",
    { className: "corner", lang: say("language") },
    this.card,
    make("form", {}, this.toggle),
  );
  private readonly layer = new Layer({
    css: PANEL_CSS,
    content: [this.corner],
    controls: [this.card, this.toggle],
    // By the second half of a double click on Run, Stop is in its place.
    onPress: (event) => event.type === "click" && (event as MouseEvent).detail > 1 && event.preventDefault(),
  });
  private readonly focus = new PanelFocus(this.layer, this.field, () => {
    this.setOpen(false);
    this.toggle.focus();
  });
  private task: TaskView | undefined;

  constructor() {
    // Clicks and keys end at the window, before the page's listeners. The submission that they cause stays in the root.
    this.corner.addEventListener("submit", (event) => {
      event.preventDefault();
      if (event.submitter === this.toggle) {
        this.setOpen(!this.isOpen);
        if (this.isOpen) this.focus.enterField();
      } else if (event.submitter === this.stop) void this.attempt(() => ask("stopTask", { id: this.task?.id ?? "" }));
      else void this.attempt(() => this.send());
    });
    this.render();
  }

  get isOpen(): boolean {
    return !this.card.hidden;
  }

  remove(): void {
    this.focus.end();
    this.layer.remove();
  }

  show(task: TaskView): void {
    const asks = task.state === "asking" && this.task?.state !== "asking";
    // A task that went on to another document brings its panel along.
    if (!this.task || asks) this.setOpen(true);
    this.task = task;
    this.render();
    if (asks) void this.takeFocus();
  }

  /** The task has left the focus in the page, where the answer must not go. */
  private async takeFocus(): Promise<void> {
    this.layer.raise();
    if (this.layer.isInert)
      await dom(document)
        .exitFullscreen()
        .catch(() => {});
    this.focus.enterField();
  }

  private setOpen(open: boolean): void {
    this.card.hidden = !open;
    this.toggle.ariaExpanded = String(open);
  }

  private async send(): Promise<void> {
    const { task } = this;
    const text = this.field.value;
    this.focus.enterField(); // The button is about to be disabled, which would leave the focus to the page.
    if (task?.state === "asking") await ask("answerTask", { id: task.id, text });
    else await ask("startTask", { tabId: "", task: text });
    this.field.value = "";
  }

  private async attempt(work: () => Promise<unknown>): Promise<void> {
    showText(this.problem, "");
    await work().catch((thrown) => showText(this.problem, messageOf(thrown)));
  }

  private render(): void {
    const { task } = this;
    const running = task !== undefined && task.state !== "ended";
    const asking = task?.state === "asking";
    const verdict = task && verdictOf(task);
    showText(this.title, task?.task ?? say("welcome"));
    this.steps.replaceChildren(...(task?.steps ?? []).map(({ goal, action }) => make("li", {}, goal || action)));
    this.steps.hidden = this.steps.childElementCount === 0;
    this.steps.scrollTop = this.steps.scrollHeight;
    showText(this.verdict, verdict?.text ?? "");
    this.verdict.className = verdict?.tone ?? "";
    showText(this.said, task?.question || task?.error?.message || task?.text || "");
    this.field.ariaLabel = say(asking ? "yourAnswer" : "task");
    this.field.placeholder = say(asking ? "yourAnswer" : "taskPlaceholder");
    // Unlike a disabled field, this one keeps the focus.
    this.field.readOnly = this.submit.disabled = running && !asking;
    showText(this.submit, say(asking ? "answer" : "run"));
    this.stop.hidden = !running;
    this.corner.classList.toggle("running", running);
  }
}
