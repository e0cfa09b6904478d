import { POPUP_PORT, type PopupCommand, type PopupState, type Standing } from "../shared/popup.ts";

const STANDINGS: Record<Standing, string> = {
  allowed: "Agents can use it.",
  ask: "Closed to agents.",
  denied: "Denied.",
  unsupported: "No extension can reach this page.",
};

function element<T extends HTMLElement>(selector: string, root: ParentNode = document): T {
  const found = root.querySelector<T>(selector);
  if (!found) throw new Error(`popup.html has no ${selector}`);
  return found;
}

const port = chrome.runtime.connect({ name: POPUP_PORT });
const send = (command: PopupCommand) => port.postMessage(command);
const pause = element<HTMLInputElement>("#pause");

function show(state: PopupState): void {
  if (state.picking) close();
  const connection = element("#connection");
  connection.textContent = !state.connected ? "Not connected" : state.paused ? "Paused" : "Connected";
  connection.className = !state.connected ? "bad" : state.paused ? "" : "good";

  const problem = element("#problem");
  const advice = state.connected ? "" : "Run nmhost doctor to see why.";
  problem.textContent = [state.failure, state.problem, advice].filter(Boolean).join(" ");
  problem.hidden = problem.textContent === "";

  const { origin, standing } = state.site;
  element("#origin").textContent = origin;
  element("#standing").textContent =
    standing === "allowed" && state.paused ? "Allowed, but paused." : STANDINGS[standing];
  for (const allow of [true, false]) {
    const button = element<HTMLButtonElement>(allow ? "#allow" : "#deny");
    button.hidden = standing === "unsupported" || standing === (allow ? "allowed" : "denied");
    button.disabled = !state.connected;
    button.onclick = () => send({ type: "decide", origin, allow });
  }

  element("#picker").hidden = standing !== "allowed" || state.paused;
  element("#waiting").hidden = state.requests.length === 0;
  element("#requests").replaceChildren(...state.requests.map((asked) => requestRow(asked, state.connected)));
  pause.checked = state.paused;
}

function requestRow(origin: string, connected: boolean): Node {
  const row = document.importNode(element<HTMLTemplateElement>("#request").content, true);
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

element("#pick").onclick = () => send({ type: "pick" });
pause.onchange = () => send({ type: "pause", paused: pause.checked });
port.onMessage.addListener(show);
port.onDisconnect.addListener(() => location.reload());
