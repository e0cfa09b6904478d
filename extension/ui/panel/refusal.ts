// The notice above the box, which says why what the user asked for did not happen, for as long as that holds.
import { Failure, messageOf } from "../../shared/failure.ts";
import { type Phrase, say } from "../../shared/i18n.ts";
import { element, showText } from "../dom.ts";

type Cause = Failure["code"];

const PHRASES: Partial<Record<Cause, Phrase>> = {
  not_allowed: "siteClosed",
  unsupported: "openSiteFirst",
  no_browser: "notConnected",
};

let cause: Cause | undefined;

export function refuse(reason: string): void {
  cause = undefined;
  showText(element("#refusal"), reason);
}

export function refuseFor(thrown: unknown): void {
  const code = thrown instanceof Failure ? thrown.code : undefined;
  const phrase = code && PHRASES[code];
  refuse(phrase ? say(phrase) : messageOf(thrown));
  cause = code;
}

/** Takes the notice down if this was its cause. */
export function withdrawRefusal(gone: Cause): void {
  if (cause === gone) refuse("");
}
