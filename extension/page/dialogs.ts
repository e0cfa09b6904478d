import { send } from "./channel.ts";
import { format } from "./format.ts";
import { apply, NativeProxy, replace } from "./natives.ts";
import { flush } from "./outbox.ts";

/** Announces dialogs before they block the page, since nothing else can tell one from a hang. */
export function announceDialogs(): void {
  announce("alert");
  announce("confirm");
  announce("prompt");
}

function announce(kind: "alert" | "confirm" | "prompt"): void {
  const traps = {
    __proto__: null,
    apply(original: () => unknown, self: unknown, args: unknown[]) {
      flush();
      send({ type: "dialog", open: true, kind, message: args.length > 0 ? format([args[0]]) : "" });
      try {
        return apply(original, self, args);
      } finally {
        send({ type: "dialog", open: false, kind, message: "" });
      }
    },
  };
  if (typeof window[kind] === "function") replace(window, kind, new NativeProxy(window[kind], traps));
}
