import type { Code, Details, ErrorObject } from "./wire.gen.ts";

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
