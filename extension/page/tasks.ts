// Runs work in a task of its own, behind what the page has queued. A timer would be throttled in a hidden tab.
import { getter, method } from "./wrappers.ts";

const NativeChannel = MessageChannel;
const receiverOf = getter(MessageChannel.prototype, "port1");
const senderOf = getter(MessageChannel.prototype, "port2");
const listen = method(EventTarget.prototype.addEventListener);
const post = method(MessagePort.prototype.postMessage);
const start = method(MessagePort.prototype.start);
const close = method(MessagePort.prototype.close);

export function inNextTask(run: () => void): void {
  const channel = new NativeChannel();
  const receiver = receiverOf(channel);
  listen(receiver, "message", () => {
    close(receiver);
    run();
  });
  start(receiver);
  post(senderOf(channel), null);
}
