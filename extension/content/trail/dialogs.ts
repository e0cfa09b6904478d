// Makes a step of each dialog's answer.
import type { DialogNews } from "../../shared/trail.ts";
import { deedOf, flush, later } from "./outbox.ts";
import { breakClicks, endPress } from "./pointer.ts";
import { namesSecret, repeatsSecret } from "./secrets.ts";

const MAX_ANSWER = 2000;

/** The hook's word may be the page's, which can then add a dialog step and no more. */
export function onDialog({ detail }: CustomEvent<string>): void {
  const { message, accept, text }: DialogNews = JSON.parse(detail);
  if (typeof accept !== "boolean") {
    endPress();
    breakClicks();
  } else {
    const label = `${message}`.slice(0, 200).toWellFormed();
    const answer = typeof text === "string" ? text.slice(0, MAX_ANSWER).toWellFormed() : undefined;
    const secret = !!answer && (namesSecret(label) || repeatsSecret(answer));
    const time = Date.now();
    later(() =>
      deedOf({ action: "dialog", accept, text: secret ? undefined : answer }, undefined, { time, secret, label }),
    );
  }
  // Nothing runs while it is open, and the page may leave as soon as it has the answer.
  flush();
}
