import {
  type Examination,
  type FoundComponent,
  type FoundHandler,
  INPUT_EVENTS,
  MAX_COMPONENTS,
  MAX_LISTENERS,
} from "../../shared/inspect.ts";
import { type Named, textField } from "../frameworks/fields.ts";
import { append, cut, includes, sourceOf } from "../natives.ts";
import { describeValues } from "./values.ts";

const MAX_CODE = 300;

interface Component extends Partial<Pick<FoundComponent, "file" | "line" | "column">> {
  framework: FoundComponent["framework"];
  name: string;
  /** Any function from its source. */
  fn?: unknown;
  props?: Named[];
  state?: Named[];
  context?: Named[];
}

export class Findings {
  readonly examination: Examination = { handlers: [], components: [], creation: "", reactRoots: [], production: false };
  readonly functions: unknown[] = [];

  constructor(private readonly secrets: string[]) {}

  addHandler(type: string, depth: number, via: FoundHandler["via"], fn: unknown): void {
    const { handlers } = this.examination;
    if (typeof fn !== "function" || handlers.length >= MAX_LISTENERS) return;
    if (depth > 0 && !includes(INPUT_EVENTS, type)) return;
    append(handlers, {
      index: this.hold(fn),
      name: textField(fn, "name"),
      type,
      depth,
      via,
      code: cut(sourceOf(fn), MAX_CODE),
    });
  }

  get hasAllComponents(): boolean {
    return this.examination.components.length >= MAX_COMPONENTS;
  }

  addComponent(component: Component): void {
    const { framework, name, fn, file = "", line = 0, column = 0, props = [], state = [], context = [] } = component;
    if (this.hasAllComponents) return;
    append(this.examination.components, {
      index: this.hold(fn),
      name: name || "Anonymous",
      framework,
      file,
      line,
      column,
      props: describeValues(props, this.secrets),
      state: describeValues(state, this.secrets),
      context: describeValues(context, this.secrets),
    });
  }

  private hold(fn: unknown): number {
    append(this.functions, fn);
    return this.functions.length - 1;
  }
}
