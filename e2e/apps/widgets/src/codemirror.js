import { basicSetup, EditorView } from "codemirror";

const editor = new EditorView({ doc: "old text", extensions: basicSetup, parent: document.getElementById("editor") });
window.app = { editor, state: () => editor.state.doc.toString() };
