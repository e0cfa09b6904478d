// The panel in which a page's user starts, follows, answers and stops a task.
import { ask } from "../background/link.ts";
import { OVERLAY_TAG } from "../content/snapshot/tree.ts";
import { messageOf } from "../shared/failure.ts";
import { say } from "../shared/i18n.ts";
import type { TaskView } from "../shared/wire.gen.ts";
import { showText } from "../ui/dom.ts";
import { verdictOf } from "../ui/panel/verdict.ts";
import { PANEL_CSS } from "./panel-style.ts";

/** Typing in the panel must not set off the page's shortcuts, nor a click close its menus. */
const KEPT_EVENTS = ["keydown", "keyup", "keypress", "input", "click", "pointerdown", "mousedown"];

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
  private lookingPast = 0;

  get isOpen(): boolean {
    return this.view?.isOpen ?? false;
  }

  offer(offered: boolean): void {
    if (offered && document.documentElement instanceof HTMLHtmlElement) this.view ??= new View();
    else {
      this.view?.host.remove();
      this.view = undefined;
    }
  }

  show(task: TaskView): void {
    this.view?.show(task);
  }

  /** Lets an agent's hit tests find what lies under the panel. The overlay's Stop button stays within reach. */
  async seeThrough<T>(work: () => Promise<T>): Promise<T> {
    this.lookingPast++;
    this.view?.setSeeThrough(true);
    try {
      return await work();
    } finally {
      this.lookingPast--;
      this.view?.setSeeThrough(this.lookingPast > 0);
    }
  }
}

class View {
  readonly host = document.createElement(OVERLAY_TAG);
  private readonly toggle = make("button", { className: "toggle", ariaExpanded: "false" }, "Tabwire");
  private readonly title = make("h2", {});
  private readonly steps = make("ol", { ariaLabel: say("steps"), tabIndex: 0, hidden: true });
  private readonly verdict = make("strong", {});
  private readonly said = make("p", {});
  private readonly problem = make("p", { role: "alert", className: "problem" });
  private readonly field = make("input", { required: true, autocomplete: "off" });
  private readonly submit = make("button", { className: "primary" });
  private readonly stop = make("button", { type: "button" }, say("stop"));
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
  private readonly layer = make("div", { className: "layer", lang: say("language") }, this.card, this.toggle);
  private task: TaskView | undefined;

  constructor() {
    this.host.style.cssText = "all: initial !important; display: contents !important";
    const root = this.host.attachShadow({ mode: "closed" });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(PANEL_CSS);
    root.adoptedStyleSheets = [sheet];
    root.append(this.layer);
    for (const type of KEPT_EVENTS) this.layer.addEventListener(type, (event) => event.stopPropagation());
    this.layer.addEventListener("keydown", ({ key, isComposing }) => {
      if (key !== "Escape" || isComposing) return;
      this.setOpen(false);
      this.toggle.focus();
    });
    this.toggle.addEventListener("click", () => {
      this.setOpen(!this.isOpen);
      if (this.isOpen) this.field.focus();
    });
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      void this.attempt(() => this.send());
    });
    this.stop.addEventListener("click", () => this.attempt(() => ask("stopTask", { id: this.task?.id ?? "" })));
    this.render();
    document.documentElement.append(this.host);
  }

  get isOpen(): boolean {
    return !this.card.hidden;
  }

  setSeeThrough(on: boolean): void {
    this.layer.classList.toggle("see-through", on);
  }

  show(task: TaskView): void {
    // A task that went on to another document brings its panel along.
    if (!this.task || (task.state === "asking" && this.task.state !== "asking")) this.setOpen(true);
    this.task = task;
    this.render();
  }

  private setOpen(open: boolean): void {
    this.card.hidden = !open;
    this.toggle.ariaExpanded = String(open);
  }

  private async send(): Promise<void> {
    const { task } = this;
    const text = this.field.value;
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
    this.layer.classList.toggle("running", running);
  }
}
