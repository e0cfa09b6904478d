import type { Answer } from "../shared/act.ts";
import { DIALOG_EVENT, type DialogNews } from "../shared/trail.ts";
import { send, tellContent } from "./channel.ts";
import { format } from "./format.ts";
import { apply, NativeProxy, replace } from "./natives.ts";
import { flush } from "./outbox.ts";

type Kind = "alert" | "confirm" | "prompt";

let answers: Answer[] = [];
let taken = 0;

/** Announces dialogs before they block the page, since nothing else can tell one from a hang. */
export function announceDialogs(): void {
  announce("alert");
  announce("confirm");
  announce("prompt");
}

/** Has the next dialogs return at once. Without the debugger, one that has opened cannot be answered. */
export function answerAhead(next: Answer[]): void {
  answers = next;
  taken = 0;
}

function announce(kind: Kind): void {
  const traps = {
    __proto__: null,
    apply(original: () => unknown, self: unknown, args: unknown[]) {
      flush();
      const message = args.length > 0 ? format([args[0]]) : "";
      tellContent(DIALOG_EVENT, { message } satisfies DialogNews);
      const answer = taken < answers.length ? answers[taken++] : undefined;
      if (answer) {
        send({ type: "answered", kind, message });
        return told(message, resultOf(kind, answer, args[1]));
      }
      send({ type: "dialog", open: true, kind, message });
      try {
        return told(message, apply(original, self, args));
      } finally {
        send({ type: "dialog", open: false, kind, message: "" });
      }
    },
  };
  if (typeof window[kind] === "function") replace(window, kind, new NativeProxy(window[kind], traps));
}

/** Passes on what a dialog returned. */
function told(message: string, result: unknown): unknown {
  const text = typeof result === "string" ? result : undefined;
  tellContent(DIALOG_EVENT, { message, accept: result !== false && result !== null, text } satisfies DialogNews);
  return result;
}

function resultOf(kind: Kind, { accept, text }: Answer, suggested: unknown): unknown {
  if (kind === "prompt") return accept ? (text ?? (suggested === undefined ? "" : `${suggested}`)) : null;
  return kind === "confirm" ? accept : undefined;
}
