// Gives the hook's answer its promised shape, whatever the page made of it.
import {
  type Examination,
  type FoundValue,
  MAX_COMPONENTS,
  MAX_LISTENERS,
  MAX_VALUE_CHARS,
  MAX_VALUES,
} from "../../shared/inspect.ts";
import { MAX_STACK } from "../../shared/messages.ts";
import { countOf, textOf } from "../core/capture.ts";

const MAX_ROOTS = 20;

export function checkExamination(said: Examination | null): Examination {
  return {
    handlers: listOf(said?.handlers, MAX_LISTENERS).map(({ index, name, type, depth, via, code }) => ({
      index: countOf(index),
      name: textOf(name, 100),
      type: textOf(type, 100),
      depth: countOf(depth),
      via: via === "react" || via === "vue" || via === "svelte" ? via : "property",
      code: textOf(code, 300),
    })),
    components: listOf(said?.components, MAX_COMPONENTS).map(
      ({ index, name, framework, file, line, column, props, state, context }) => ({
        index: countOf(index),
        name: textOf(name, 100),
        framework: framework === "vue" || framework === "svelte" ? framework : "react",
        file: textOf(file, 500),
        line: countOf(line),
        column: countOf(column),
        props: checkValues(props),
        state: checkValues(state),
        context: checkValues(context),
      }),
    ),
    creation: textOf(said?.creation, MAX_STACK),
    reactRoots: listOf(said?.reactRoots, MAX_ROOTS).map((depth) => countOf(depth)),
    production: said?.production === true,
  };
}

function checkValues(said: FoundValue[]): FoundValue[] {
  // One more says how many were left out.
  return listOf(said, MAX_VALUES + 1).map(({ name, text }) => ({
    name: textOf(name, 100),
    text: textOf(text, MAX_VALUE_CHARS),
  }));
}

export function listOf<T>(list: T[] | undefined, limit: number): T[] {
  return Array.isArray(list) ? list.slice(0, limit).filter((item) => item !== null) : [];
}
