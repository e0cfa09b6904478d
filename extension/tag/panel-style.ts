// How the panel looks. The field's 16px keeps a phone from zooming in on it.
import { DOUBLE_CLICK_MS } from "../content/layer/input.ts";

export const PANEL_CSS = `
.corner {
  position: absolute; display: flex; gap: 8px;
  color: #f4f5f7; color-scheme: dark; font: 14px/1.4 system-ui, sans-serif;
}
[data-x=right] { right: 12px; align-items: end }
[data-x=left] { left: 12px; align-items: start }
[data-y=bottom] { bottom: max(12px, env(safe-area-inset-bottom)); flex-direction: column }
[data-y=top] { top: max(12px, env(safe-area-inset-top)); flex-direction: column-reverse }
section, .toggle { pointer-events: auto }
[hidden], p:empty, .inert .corner { display: none !important }
:focus-visible { outline: 2px solid #93c5fd; outline-offset: 1px }
section:focus-visible { outline: 0 }

section, .toggle { background: #171a21; box-shadow: 0 0 0 1px #fff3, 0 6px 20px #0005 }
section {
  box-sizing: border-box; width: min(340px, 100vw - 24px); max-height: 70vh; padding: 14px; border-radius: 12px;
  overflow: auto; overflow-wrap: anywhere;
}
h2 { margin: 0; font: inherit; font-weight: 600 }
ol { max-height: 7em; margin: 8px 0 0; padding-left: 2em; overflow: auto; color: #b9bfcc }
li p { margin: 0; white-space: nowrap; overflow: hidden; text-overflow: ellipsis }
strong { display: block; margin-top: 8px }
p { margin: 4px 0 0; white-space: pre-wrap }
.good { color: #86efac }
.bad, .problem { color: #fca5a5 }
.busy, .asking { color: #93c5fd }

section form { display: flex; gap: 6px; margin-top: 12px }
input, button { box-sizing: border-box; min-height: 36px; border-radius: 8px; color: inherit; font: inherit }
input { flex: 1; min-width: 0; padding: 0 10px; border: 1px solid #7a8294; background: #0d0f14; font-size: 16px }
input::placeholder { color: #a3aab8 }
button { padding: 0 12px; border: 0; background: #3a4050; font-weight: 600; cursor: pointer }
button:disabled { opacity: 0.5; cursor: default }
.primary { background: #2563eb }
.toggle { padding: 0 16px; border-radius: 18px; touch-action: none; user-select: none }

/* The overlay's bar lies along the bottom while a task runs. The panel moves once a double click is over. */
.corner { transition: bottom 0s ${DOUBLE_CLICK_MS}ms }
@media (max-width: 1100px) { .running[data-y=bottom] { bottom: 80px } }
@media (forced-colors: active) { section, button { border: 1px solid } }`;
