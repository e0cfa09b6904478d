import type { Code, Details, ErrorObject } from "./wire.gen.ts";

/** The state of a tab that was discarded, and has been loaded again in the background. */
export const NO_SIZE =
  "the tab has no size until it is shown: use navigate's activate, or ask the user to switch to it";

/** A failed operation. With no hint, the host gives the usual one for the code. */
export class Failure extends Error {
  constructor(
    readonly code: Code,
    message: string,
    readonly hint = "",
    readonly details: Details = {},
  ) {
    super(message);
  }
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

export function errorObject(thrown: unknown): ErrorObject {
  const { code, message, hint, details } =
    thrown instanceof Failure ? thrown : new Failure("unsupported", `the browser refused: ${messageOf(thrown)}`);
  return { code, message, hint, details };
}
