import { apply } from "./natives.ts";

const NativeWeakMap = WeakMap;
const { get, set } = WeakMap.prototype;

/** A WeakMap that works whatever the page does to WeakMap.prototype. */
export class WeakTable<T> {
  private readonly map = new NativeWeakMap<object, T>();

  get(key: unknown): T | undefined {
    return apply(get, this.map, [key]);
  }

  set(key: unknown, value: T): void {
    apply(set, this.map, [key, value]);
  }
}
