// Counts Vue's renders. Each assigns its instance's `subTree`, in every build.
import { field, fieldsOf, type Named, textField } from "../frameworks/fields.ts";
import { computedOptionName, dependenciesOf, vueFunctionOf, vueNameOf, vuePropsOf } from "../frameworks/vue-state.ts";
import { append, defineProperty, includes, isArray, isObject, peek } from "../natives.ts";
import { WeakTable } from "../weak.ts";
import { changedNames, reasonOf, type Tally } from "./tally.ts";

/** Vue tells each function in this list of the instance that it is setting up, so that copies of Vue work together. */
const SETTERS = "__VUE_INSTANCE_SETTERS__";
const { deleteProperty } = Reflect;

/** What a render was made from. A dependency's version counts its changes. */
interface Inputs {
  props: Named[];
  dependencies: { dep: unknown; version: unknown }[];
}

export class VueWatcher {
  private readonly watched = new WeakTable<true>();

  constructor(private readonly tally: Tally) {}

  watchNewInstances(): void {
    const setters = peek(globalThis, SETTERS) ?? [];
    if (!isArray(setters)) return;
    const plain = { __proto__: null, value: setters, writable: true, enumerable: true, configurable: true };
    defineProperty(globalThis, SETTERS, plain as PropertyDescriptor);
    const setter = (instance: unknown) => this.watch(instance);
    append(setters, setter);
    this.tally.atEnd(() => {
      let kept = 0;
      for (let i = 0; i < setters.length; i++) if (setters[i] !== setter) setters[kept++] = setters[i];
      setters.length = kept;
      if (kept === 0) deleteProperty(globalThis, SETTERS);
    });
  }

  watchTree(root: unknown, fresh: boolean): void {
    const pending = [root];
    for (let i = 0; i < pending.length; i++) {
      const instance = field(pending[i], "component");
      const children = field(pending[i], "children");
      const branch = field(field(pending[i], "suspense"), "activeBranch");
      if (instance) {
        append(pending, field(instance, "subTree"));
        if (fresh) this.count(instance, "mounted");
        this.tally.late ||= fresh;
        this.watch(instance);
      } else if (branch) append(pending, branch);
      else for (let k = 0; isArray(children) && k < children.length; k++) append(pending, children[k]);
    }
  }

  private watch(instance: unknown): void {
    if (!isObject(instance) || this.watched.get(instance)) return;
    this.watched.set(instance, true);
    this.tally.found = true;
    let before = field(instance, "subTree") ? inputsOf(instance) : undefined;
    const countRenders = () => {
      const after = inputsOf(instance);
      this.count(instance, before ? whyRendered(instance, before, after) : "mounted");
      before = after;
    };
    this.tally.watch(instance, "subTree", countRenders);
  }

  private count(instance: unknown, why: string): void {
    const type = field(instance, "type");
    this.tally.add(type, why, () => ({
      fn: vueFunctionOf(type),
      name: vueNameOf(type),
      file: textField(type, "__file"),
      inside: "",
      usedAt: "",
    }));
  }
}

function inputsOf(instance: object): Inputs {
  const dependencies: Inputs["dependencies"] = [];
  const used = dependenciesOf(instance);
  for (let i = 0; i < used.length; i++) append(dependencies, { dep: used[i], version: field(used[i], "version") });
  return { props: vuePropsOf(instance), dependencies };
}

function whyRendered(instance: object, before: Inputs, after: Inputs): string {
  const props = changedNames(before.props, after.props);
  const state: string[] = [];
  for (let i = 0, each = before.dependencies[0]; each; each = before.dependencies[++i]) {
    if (field(each.dep, "version") === each.version) continue;
    const name = dependencyName(instance, each.dep);
    if (!includes(props, name) && !includes(state, name)) append(state, name);
  }
  return reasonOf(props, state) || "parent rendered";
}

/** A ref goes by its name in `setup`, and a field of a reactive object by its key. */
function dependencyName(instance: object, dep: unknown): string {
  const bindings = fieldsOf(field(instance, "setupState"));
  for (let i = 0, each = bindings[0]; each; each = bindings[++i])
    if (field(each.value, "dep") === dep) return each.name;
  return computedOptionName(dep) || textField(dep, "key") || (field(dep, "map") ? "a list or map" : "a ref");
}
