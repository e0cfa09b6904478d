// The content script: runs in the extension's isolated world of every allowed frame.
import { Relay } from "./relay.ts";
import { startTrail } from "./trail/index.ts";

// It can be injected twice: once as registered, and once by a background that saw no port yet.
const world = globalThis as { tabwire?: { relay: Relay; document: Document } };
// An element with this id shows under the same name.
if (!world.tabwire?.relay?.alive || world.tabwire.document !== document) {
  const relay = new Relay(chrome.runtime);
  world.tabwire = { relay, document };
  startTrail((message, leaving) => relay.tell(message, leaving));
}
world.tabwire.relay.start();
