import { editor as monaco } from "monaco-editor/editor";
import Worker from "monaco-editor/editor/editor.worker?worker";
import "monaco-editor/features/register.all";
import "monaco-editor/languages/definitions/javascript/register";

window.MonacoEnvironment = { getWorker: () => new Worker() };

const editor = monaco.create(document.getElementById("editor"), {
  value: "old text",
  language: "javascript",
  editContext: !new URLSearchParams(location.search).has("textarea"),
});
window.app = { editor, state: () => editor.getValue() };
