// Finds where a function of the page was written.
import type { Protocol } from "devtools-protocol";
import type { Position } from "../../shared/wire.gen.ts";
import { textOf } from "../core/capture.ts";
import type { Session } from "../core/debugger.ts";

const MAX_WRAPPERS = 3;

interface PlacedFunction {
  function: string;
  code: string;
  source?: Position;
  vue: boolean;
}

/** An object's own properties and the engine's internal ones. No getter runs. */
export async function propertiesOf(
  session: Session,
  objectId?: string,
): Promise<Map<string, Protocol.Runtime.RemoteObject | undefined>> {
  if (!objectId) return new Map();
  const { result, internalProperties = [] } = await session.send("Runtime.getProperties", {
    objectId,
    ownProperties: true,
  });
  return new Map([...result, ...internalProperties].map(({ name, value }) => [name, value]));
}

export class Scripts {
  private constructor(
    private readonly session: Session,
    readonly urls: Map<string, string>,
  ) {}

  /** Only the Debugger domain names scripts. It is switched off in the same breath, so that nothing stays paused. */
  static async list(session: Session, onlyOfFrame?: string): Promise<Scripts> {
    const urls = new Map<string, string>();
    for (const [id, { url, frameId }] of session.scripts ?? []) {
      if (!onlyOfFrame || frameId === onlyOfFrame) urls.set(id, url);
    }
    if (session.scripts) return new Scripts(session, urls);
    const stop = session.events.listen(({ method, params }) => {
      if (method !== "Debugger.scriptParsed") return;
      const { scriptId, url, executionContextAuxData: context } = params;
      if (!onlyOfFrame || context?.frameId === onlyOfFrame) urls.set(scriptId, url);
    });
    await Promise.all([session.send("Debugger.enable"), session.send("Debugger.disable")]).finally(stop);
    return new Scripts(session, urls);
  }

  positionOf(location: Required<Protocol.Debugger.Location> | undefined): Position | undefined {
    const url = location && this.urls.get(location.scriptId);
    return url
      ? { url: textOf(url, 1000), line: location.lineNumber + 1, column: location.columnNumber + 1 }
      : undefined;
  }

  /** Looks through bind() and through Vue's wrapper. */
  async place(objectId: string | undefined, code = "", wrappers = 0): Promise<PlacedFunction> {
    const properties = await propertiesOf(this.session, objectId);
    const ofVue = properties.has("attached") ? properties.get("value") : undefined;
    const inner = properties.get("[[TargetFunction]]") ?? ofVue;
    if (inner?.type === "function" && wrappers < MAX_WRAPPERS) {
      const placed = await this.place(inner.objectId, inner.description, wrappers + 1);
      return { ...placed, vue: placed.vue || inner === ofVue };
    }
    return {
      function: textOf(properties.get("name")?.value, 100),
      code: textOf(code, 300),
      source: this.positionOf(properties.get("[[FunctionLocation]]")?.value),
      vue: false,
    };
  }
}
