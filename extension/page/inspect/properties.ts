// Finds handlers such as `onclick`, which unlike other listeners can be read back.
import { INPUT_EVENTS } from "../../shared/inspect.ts";
import { peek } from "../natives.ts";
import type { Findings } from "./findings.ts";

export function findProperties(path: object[], findings: Findings): void {
  for (let depth = 0; depth < path.length; depth++) {
    for (let i = 0; i < INPUT_EVENTS.length; i++) {
      const type = INPUT_EVENTS[i] ?? "";
      findings.addHandler(type, depth, "property", peek(path[depth] ?? {}, `on${type}`));
    }
  }
}
