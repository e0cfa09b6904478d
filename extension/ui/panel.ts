// The side panel: which view and which task it shows.
import { say } from "../shared/i18n.ts";
import type { TaskView } from "../shared/wire.gen.ts";
import { element, ignoreRepeatedClicks, showText, translatePage } from "./dom.ts";
import { call, connect, type News } from "./panel/background.ts";
import { propose, runAgain, showComposer } from "./panel/composer.ts";
import { showHistory, type TaskActions } from "./panel/history.ts";
import { ModelForm } from "./panel/model.ts";
import { withdrawRefusal } from "./panel/refusal.ts";
import { refreshSite } from "./panel/site.ts";
import { exportTask, following, showTask } from "./panel/task.ts";

const running = new Map<string, TaskView>();
const model: ModelForm = new ModelForm(() => {
  if (!model.isMissing) withdrawRefusal("model_error");
  render();
});
const viewButtons = document.querySelectorAll<HTMLButtonElement>("nav button");
let earlier: TaskView[] = [];
let shown: TaskView | undefined;

const actions: TaskActions = {
  open(task) {
    select(task);
    element("#task").focus({ preventScroll: true });
  },
  again(task) {
    select(undefined);
    runAgain(task);
  },
  export: exportTask,
  delete({ id }) {
    if (shown?.id === id) shown = undefined;
    return call("deleteTask", { id });
  },
};

function hear(news: News): void {
  if (news.type === "history") earlier = news.tasks;
  else if (news.type === "task") follow(news.task);
  else showLink(news.up, news.advice);
  render();
}

function follow(task: TaskView): void {
  const isNew = !running.has(task.id);
  if (task.state === "ended") running.delete(task.id);
  else running.set(task.id, task);
  if (task.state === "ended") withdrawRefusal("page_busy");
  // A task from elsewhere takes the place of neither a running one nor one that is being written.
  const idle = !running.has(shown?.id ?? "") && element<HTMLTextAreaElement>("#input").value === "";
  if (task.id === shown?.id || (isNew && (task.fromPanel || idle))) shown = task;
}

function showLink(up: boolean, advice: string): void {
  showText(element("#offline"), up ? "" : `${say("notConnected")}\n${advice}`.trim());
  void refreshSite();
  if (up) {
    withdrawRefusal("no_browser");
    return void model.refresh();
  }
  // A background that was stopped could not say that its tasks had ended.
  if (running.has(shown?.id ?? "")) shown = undefined;
  running.clear();
}

function render(): void {
  element("#welcome").hidden = shown !== undefined || model.isMissing;
  element("#no-model").hidden = shown !== undefined || !model.isMissing;
  following(() => {
    showTask(shown);
    showComposer(shown);
  });
  showHistory([...running.values(), ...earlier], actions);
}

function select(task: TaskView | undefined): void {
  shown = task;
  openView("task");
  render();
}

/** A task that is still running stays within reach in the history. */
function beginAnother(): void {
  select(undefined);
  element("#input").focus();
}

function openView(name: string): void {
  for (const button of viewButtons) {
    button.ariaCurrent = String(button.value === name);
    element(`#${button.value}-view`).hidden = button.value !== name;
  }
}

translatePage();
ignoreRepeatedClicks();
for (const button of viewButtons) button.onclick = () => openView(button.value);
for (const example of element("#examples").querySelectorAll("button"))
  example.onclick = () => propose(example.textContent);
element("#again").onclick = () => shown && actions.again(shown);
element("#export").onclick = () => shown && actions.export(shown);
element("#new").onclick = beginAnother;
element("#leave").onclick = beginAnother;
element("#set-up").onclick = () => {
  openView("model");
  element("#base-url").focus();
};
// The model may have been set in a terminal meanwhile.
addEventListener("focus", () => model.refresh());
// The picker is in the page, which hears no key while the panel has the focus.
addEventListener("keydown", ({ key, isComposing }) => {
  if (key === "Escape" && !isComposing) call("cancelPicking", null).catch(() => {});
});
select(undefined);
element("#input").focus();
connect(hear);
