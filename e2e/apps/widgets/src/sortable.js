import $ from "jquery";

// jQuery UI looks for jQuery on the window as it loads.
window.jQuery = $;
await import("jquery-ui/dist/jquery-ui.js");

const list = $("#list").sortable();
list.children().css({ padding: 12, margin: 4, width: 200, border: "1px solid" });
window.app = { state: () => [...list.children()].map((item) => item.textContent) };
