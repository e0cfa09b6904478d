import { createEmptyHistoryState, registerHistory } from "@lexical/history";
import { HeadingNode, QuoteNode, registerRichText } from "@lexical/rich-text";
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from "lexical";

const editor = createEditor({ namespace: "notes", nodes: [HeadingNode, QuoteNode], onError: reportError });
const element = document.getElementById("editor");
element.role = "textbox";
editor.setRootElement(element);
registerRichText(editor);
registerHistory(editor, createEmptyHistoryState(), 300);
editor.update(() => $getRoot().append($createParagraphNode().append($createTextNode("old text"))), { discrete: true });

const paragraphs = () =>
  $getRoot()
    .getChildren()
    .map((block) => block.getTextContent());
window.app = { editor, state: () => editor.read(paragraphs).join("\n") };
