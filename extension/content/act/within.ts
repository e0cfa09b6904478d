// Finds the ancestors that a step's `within` names. The trail chooses them by the same test.
import type { ActContentMethods } from "../../shared/act.ts";
import { fitOf, isBetter } from "../../shared/naming.ts";
import type { Ancestor } from "../../shared/wire.gen.ts";
import { dom, matches, tagOf, textContentOf } from "../snapshot/members.ts";
import { Namer, squeeze } from "../snapshot/name.ts";
import { elementOf, refOf, withRefs } from "../snapshot/refs.ts";
import { roleOf } from "../snapshot/role.ts";
import { query } from "../snapshot/select.ts";
import { closest, isOffLimits, shadowRootOf } from "../snapshot/tree.ts";
import { findDeep } from "./elements.ts";

type Method = ActContentMethods["actWithin"];

/** The snapshot has no use for these roles, but they say where an element is. */
// biome-ignore format: a table
const CONTAINERS = new Map(Object.entries({
  article: "article", aside: "complementary", form: "form", li: "listitem", main: "main", nav: "navigation",
  ol: "list", section: "region", ul: "list",
}));

export function containerRoleOf(element: Element): string {
  return roleOf(element) || (CONTAINERS.get(tagOf(element)) ?? "");
}

function textWithin(element: Element): string {
  const root = tagOf(element).includes("-") ? shadowRootOf(element) : null;
  return `${textContentOf(element)}${root ? textContentOf(root) : ""}`;
}

/** Gives the test for an ancestor. Its text may be any part of the element's, in any letter case. */
export function testFor({ role, name, text, selector }: Ancestor, namer: Namer): (element: Element) => boolean {
  const [wantedRole, wantedText] = [role?.trim().toLowerCase(), squeeze(text ?? "").toLowerCase()];
  const isNamed = (element: Element) =>
    isBetter(fitOf(namer.nameOf(element, containerRoleOf(element)), name) ?? "letters", "words");
  return (element) =>
    (!selector || matches(element, selector)) &&
    (!wantedRole || containerRoleOf(element) === wantedRole) &&
    (!wantedText || squeeze(textWithin(element)).toLowerCase().includes(wantedText)) &&
    (!name || isNamed(element));
}

export function findWithin({ roots, ancestor }: Method["params"]): Method["result"] {
  const selector = ancestor.selector ?? "*";
  query(dom(document).createDocumentFragment(), selector); // For the error, should it be no selector.
  const below = (roots?.map(elementOf) ?? [document]).flatMap((root) => findDeep(root, selector));
  const found = [...new Set(below)]
    .filter(testFor(ancestor, new Namer()))
    .filter((each) => !closest(each, isOffLimits));
  return withRefs(found, () => found.map(refOf));
}
