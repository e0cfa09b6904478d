// Names an element for a replay. What the page's reaction could change is noted at once, and the rest is worked out later.
import type { Place } from "../../shared/trail.ts";
import type { Ancestor } from "../../shared/wire.gen.ts";
import { findDeep, labelsOf } from "../act/elements.ts";
import { testFor } from "../act/within.ts";
import { dom, matches, tagOf } from "../snapshot/members.ts";
import { Namer } from "../snapshot/name.ts";
import { isControlRole, roleOf } from "../snapshot/role.ts";
import { allRoots, closest, isOffLimits } from "../snapshot/tree.ts";
import { isQuotable, outerOf, Surroundings } from "./ancestors.ts";
import { isListed, Rivalry } from "./rivals.ts";
import { repeatsSecret } from "./secrets.ts";
import { byClass, byFieldName, byId, byTestId, tagSelector } from "./selectors.ts";

export const MAX_NAME = 100;
/** Of more elements than this, it takes too long to note which of them show. */
const MAX_NOTED = 60;
const MAX_ANCESTORS = 40;
/** Keeps a search out of the page's frames, and lets it see behind a modal, so that a position means the same each time. */
const BODY: Ancestor = { selector: "body" };

/** For one element, its own list of labels is quicker than a map of all. */
class QuickNamer extends Namer {
  protected override labelsOf(element: Element): HTMLLabelElement[] {
    return dom(element).hasAttribute("id") || dom(element).closest("label")
      ? (labelsOf(element) as HTMLLabelElement[])
      : [];
  }
}

export function nameNow(element: Element): string {
  const role = roleOf(element);
  return isControlRole(role) ? new QuickNamer().nameOf(element, role) : "";
}

export class Sighting {
  readonly name: string;
  /** The ways to name it, best first. */
  private readonly ways: Place[];
  private readonly root: Document | ShadowRoot;
  /** The elements of its tag and its root, as they were. The page may go on to remove or replace any of them. */
  private readonly peers: NodeListOf<Element>;
  private readonly shown = new Map<Element, boolean>();
  private readonly surroundings: Surroundings;
  private readonly namer = new Namer();
  private roots: (Document | ShadowRoot)[] | undefined;
  private found: Place[] | undefined;

  /** `byText` lets an element that is no control go by what it says. */
  constructor(
    readonly element: Element,
    byText = false,
  ) {
    const role = isControlRole(roleOf(element)) ? roleOf(element) : undefined;
    this.name = (role || !byText ? nameNow(element) : new QuickNamer().textOf(element)).toWellFormed();
    const selectors = (all: string[]) => all.map((selector) => ({ selector }));
    const isFit = role ? !repeatsSecret(this.name) : this.name && isQuotable({ holder: element, text: this.name });
    this.ways = [
      ...(isFit && this.name && this.name.length <= MAX_NAME ? [{ role, name: this.name }] : []),
      ...selectors([...byTestId(element), ...byFieldName(element), ...byId(element)]),
      ...(role && !this.name ? [{ role }] : []),
      ...selectors([...byClass(element), tagSelector(element)]),
    ];
    this.root = dom(element).isConnected ? (dom(element).getRootNode() as Document | ShadowRoot) : document;
    this.peers = dom(this.root).querySelectorAll(tagSelector(element));
    if (this.peers.length <= MAX_NOTED) for (const peer of this.peers) this.shown.set(peer, isListed(peer));
    this.surroundings = new Surroundings(element);
  }

  isOffLimits(): boolean {
    return closest(this.element, isOffLimits) !== null || this.surroundings.all.some(isOffLimits);
  }

  /** The best way to name it, and one without any text of the page, in case the host finds a secret in that. */
  places(): Place[] {
    this.found ??= [this.best(), this.textless()];
    return this.found;
  }

  private best(): Place {
    if (matches(this.element, "body, html")) return { selector: tagOf(this.element) };
    const contests: Contest[] = [];
    for (const way of this.ways) {
      const contest = this.contestFor(way);
      if (contest.isWon()) return way;
      let tries = 0;
      for (const ancestor of this.surroundings.choices(this.namer)) {
        if (++tries > MAX_ANCESTORS) break;
        if (contest.isWon(ancestor)) return { ...way, within: [ancestor] };
      }
      contests.push(contest);
    }
    // Texts have no order that a search would keep to.
    const last = contests.find(({ way }) => way.role || way.selector) as Contest;
    const [ancestor = BODY] = this.surroundings.choices(this.namer);
    return { ...last.way, within: [ancestor], nth: last.position(ancestor) };
  }

  private textless(): Place {
    const [selector = tagSelector(this.element)] = [...byTestId(this.element), ...byId(this.element)];
    const contest = this.contestFor({ selector });
    return contest.isWon() ? { selector } : { selector, within: [BODY], nth: contest.position() };
  }

  private contestFor(way: Place): Contest {
    const isShown = (each: Element) => this.shown.get(each) ?? (!dom(each).isConnected || isListed(each));
    const rivalry = new Rivalry(way, this.namer, isShown);
    this.roots ??= allRoots();
    const others = this.roots.flatMap((root) => {
      const unlike = root === this.root ? `:not(${tagSelector(this.element)})` : "";
      return [...dom(root).querySelectorAll(`:is(${rivalry.selector})${unlike}`)];
    });
    return new Contest(way, this.element, rivalry, this.peers, others, this.namer);
  }
}

/** One way to name an element, against all else that it might name. */
class Contest {
  constructor(
    readonly way: Place,
    private readonly element: Element,
    private readonly rivalry: Rivalry,
    private readonly peers: NodeListOf<Element>,
    private readonly others: Element[],
    private readonly namer: Namer,
  ) {}

  isWon(ancestor?: Ancestor): boolean {
    const isRival = this.rivalTest(ancestor);
    return !Array.prototype.some.call(this.peers, isRival) && !this.others.some(isRival);
  }

  /** Counts from 1. */
  position(ancestor?: Ancestor): number {
    const isRival = this.rivalTest(ancestor === BODY ? undefined : ancestor);
    const all = this.others.some(isRival) ? findDeep(document, this.rivalry.selector) : [...this.peers];
    return all.slice(0, Math.max(0, all.indexOf(this.element))).filter(isRival).length + 1;
  }

  private rivalTest(ancestor: Ancestor | undefined): (element: Element) => boolean {
    const fits = ancestor && testFor(ancestor, this.namer);
    const known = new Map<Element, boolean>();
    const isInside = (element: Element): boolean => {
      const outer = outerOf(element);
      if (!outer || !fits) return !fits;
      if (!known.has(outer)) known.set(outer, fits(outer) || isInside(outer));
      return known.get(outer) === true;
    };
    // A text is no rival of itself, whichever element around it or within it says it.
    const isSame = (other: Element) =>
      other === this.element ||
      (!this.way.role &&
        !this.way.selector &&
        (dom(other).contains(this.element) || dom(this.element).contains(other)));
    return (other) => (!fits || isInside(other)) && this.rivalry.has(other) && !isSame(other);
  }
}
