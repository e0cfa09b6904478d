// Writes a component's props and state, without the frameworks' internals and without what secret fields hold.
import { type FoundValue, MAX_VALUE_CHARS, MAX_VALUES } from "../../shared/inspect.ts";
import { Description } from "../describe.ts";
import { field, type Named, textField, UNREAD } from "../frameworks/fields.ts";
import { functionOf } from "../frameworks/react-state.ts";
import { refValue } from "../frameworks/vue-state.ts";
import { append, cut, getOwnPropertyDescriptor, indexOf, isObject, slice, toText } from "../natives.ts";

/** A shorter secret is part of too many other texts, so it is hidden only where it stands alone. */
const MIN_PART = 4;
const MAX_REFS = 5;

export function describeValues(values: Named[], secrets: string[]): FoundValue[] {
  const found: FoundValue[] = [];
  for (let i = 0, each = values[0]; each && i < MAX_VALUES; each = values[++i]) {
    const description = new ValueDescription(secrets);
    description.value(each.value, null);
    append(found, { name: cut(each.name, 100), text: description.text });
  }
  if (values.length > MAX_VALUES) append(found, { name: "…", text: `${values.length - MAX_VALUES} more` });
  return found;
}

class ValueDescription extends Description {
  /** Without its key, the host could not tell whether a value is a secret too. */
  private keyHidden = false;

  constructor(private readonly secrets: string[]) {
    super({ chars: MAX_VALUE_CHARS, depth: 2, items: 8, stringChars: MAX_VALUE_CHARS });
  }

  /** Secrets also turn up in keys, attributes and errors' messages, which do not pass through `value`. */
  override write(text: string): void {
    const hidden = this.holdsSecret(text);
    this.keyHidden = hidden && slice(text, -2) === ": ";
    super.write(this.keyHidden ? "***: " : hidden ? "***" : text);
  }

  override value(given: unknown, parent: Parameters<Description["value"]>[1]): void {
    let value = given;
    let standIn = "";
    try {
      for (let i = 0; i < MAX_REFS && field(value, "__v_isRef") === true; i++) value = refValue(value as object);
      standIn = isObject(value) ? standInFor(value) : this.isSecret(value) ? "'***'" : "";
    } catch {
      standIn = "[unreadable object]";
    }
    if (this.keyHidden) this.write("'***'");
    else if (standIn) this.write(standIn);
    else super.value(value, parent);
  }

  private holdsSecret(text: string): boolean {
    for (let i = 0, secret = this.secrets[0]; secret; secret = this.secrets[++i]) {
      if (secret.length >= MIN_PART && indexOf(text, secret) >= 0) return true;
    }
    return false;
  }

  /** State that lags behind the typing holds the start of a secret. */
  private isSecret(value: unknown): boolean {
    if (typeof value !== "string" && !(typeof value === "number" && value >= 100)) return false;
    const text = toText(value);
    for (let i = 0, secret = this.secrets[0]; secret; secret = this.secrets[++i]) {
      if (text === secret || (text.length >= MIN_PART && indexOf(secret, text) === 0)) return true;
    }
    return this.holdsSecret(text);
  }
}

function standInFor(value: object): string {
  if (value === UNREAD) return "(...)";
  if (
    (field(value, "$$typeof") && (field(value, "props") || field(value, "_payload"))) ||
    field(value, "__v_isVNode")
  ) {
    const name = textField(value, "type") || textField(functionOf(value) ?? field(value, "type"), "name");
    return `<${name || "…"} />`;
  }
  // Vue warns when the keys of a component are listed.
  const ofVue = field(field(value, "_"), "vnode") || getOwnPropertyDescriptor(value, "$el")?.get;
  return ofVue || field(value, "_reactInternals") ? "[component]" : "";
}
