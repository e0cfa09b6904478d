import { Editor } from "@tiptap/core";
import StarterKit from "@tiptap/starter-kit";

const editor = new Editor({
  element: document.getElementById("editor"),
  extensions: [StarterKit],
  content: "<p>old text</p>",
});
window.app = { editor, state: () => editor.getText({ blockSeparator: "\n" }) };
