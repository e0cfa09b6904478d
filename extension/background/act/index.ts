import { Failure } from "../../shared/failure.ts";

export const actHandlers = {
  act(): never {
    throw new Failure("unsupported", "this extension cannot run steps");
  },
};

export function startAct(_ready: Promise<unknown>): void {}
