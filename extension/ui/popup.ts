import { say } from "../shared/i18n.ts";
import { POPUP_PORT, type PopupCommand, type PopupState } from "../shared/popup.ts";
import { element, fromTemplate, ignoreRepeatedClicks, showText, translatePage } from "./dom.ts";
import { describeStanding } from "./standing.ts";

const port = chrome.runtime.connect({ name: POPUP_PORT });
const send = (command: PopupCommand) => port.postMessage(command);
const pause = element<HTMLInputElement>("#pause");

function show(state: PopupState): void {
  if (state.picking) close();
  const connection = element("#connection");
  connection.textContent = say(!state.connected ? "notConnected" : state.paused ? "paused" : "connected");
  connection.className = !state.connected ? "bad" : state.paused ? "" : "good";

  showText(element("#problem"), [state.failure, state.problem].filter(Boolean).join("\n"));

  const { origin, standing } = state.site;
  element("#origin").textContent = origin;
  element("#standing").textContent = describeStanding(standing, state);
  for (const allow of [true, false]) {
    const button = element<HTMLButtonElement>(allow ? "#allow" : "#deny");
    button.hidden = !state.connected || standing === "unsupported" || standing === (allow ? "allowed" : "denied");
    button.onclick = () => send({ type: "decide", origin, allow });
  }

  element("#trail").hidden = standing !== "allowed" || state.paused || !state.trail;
  element("#picker").hidden = standing !== "allowed" || state.paused;
  element("#waiting").hidden = state.requests.length === 0;
  element("#requests").replaceChildren(...state.requests.map((asked) => requestRow(asked, state.connected)));
  element("#altered").hidden = state.altered.length === 0;
  element("#altered ul").replaceChildren(...state.altered.map(alteredRow));
  pause.checked = state.paused;
}

function alteredRow({ tab, texts }: PopupState["altered"][number]): Node {
  const row = fromTemplate("#alteration");
  element(".origin", row).textContent = tab;
  element(".texts", row).textContent = texts.join("\n");
  return row;
}

function requestRow(origin: string, connected: boolean): Node {
  const row = fromTemplate("#request");
  element(".origin", row).textContent = origin;
  for (const button of row.querySelectorAll("button")) {
    button.ariaLabel = `${button.textContent}: ${origin}`;
    button.disabled = !connected && button.value !== "dismiss";
    button.onclick = () =>
      send(
        button.value === "dismiss"
          ? { type: "dismiss", origin }
          : { type: "decide", origin, allow: button.value === "allow" },
      );
  }
  return row;
}

async function openPanel(): Promise<void> {
  // Firefox opens its sidebar only while it handles the click, so nothing is awaited before.
  const { sidebarAction } = chrome as { sidebarAction?: { open(): Promise<void> } };
  if (sidebarAction) await sidebarAction.open();
  else {
    const { id } = await chrome.windows.getCurrent();
    if (id !== undefined) await chrome.sidePanel.open({ windowId: id });
  }
  close();
}

translatePage();
ignoreRepeatedClicks();
element("#panel").onclick = openPanel;
element("#pick").onclick = () => send({ type: "pick" });
element("#restore").onclick = () => send({ type: "restore" });
pause.onchange = () => send({ type: "pause", paused: pause.checked });
port.onMessage.addListener(show);
port.onDisconnect.addListener(() => location.reload());
