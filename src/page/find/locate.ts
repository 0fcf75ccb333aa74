import type { Target } from "../../contract/actions.ts";
import { normalize } from "../../text/normalize.ts";
import { handles, refs } from "../dom/handles.ts";
import { isHeard } from "../dom/hook-link.ts";
import {
  CONTROLS,
  controlOf,
  declaredRole,
  holdsControls,
  isChoice,
  isField,
  roleOf,
  standInFor,
} from "../dom/roles.ts";
import { closest, holds, inDrawnOrder, lineage, queryAll, rootOf } from "../dom/tree.ts";
import { hoverTrigger, isVisible } from "../dom/visibility.ts";
import { namingOf } from "../names/names.ts";
import { HEADINGS } from "../names/nearby.ts";
import type { Matches, Purpose } from "../protocol.ts";
import { openModal } from "../view/snapshot.ts";
import { GRADE, type Grade, grade, roughPattern } from "./match.ts";
import { answersToRole, regionsCalled } from "./role-words.ts";
import { nearText } from "./rows.ts";
import { findText } from "./text-search.ts";

const NAMED = "[aria-label],[aria-labelledby],[title],img[alt]";
const ICONS = "i[class],svg,span[class]:empty,div[class]:empty,a:not([href])";
/** Worse than any control that answers to the name, and better than text that cannot take the action. */
const BY_MARKUP = 29;
const NO_MATCH: Matches = { rank: 1000, handles: [] };

interface Candidate {
  element: Element;
  role: string | undefined;
  grade: Grade;
}

function takes(purpose: Purpose, { element, role }: Candidate): boolean {
  switch (purpose) {
    case "fill":
      return role !== undefined && isField(role) && role !== "file";
    case "select":
      return (
        role === "select" ||
        role === "combobox" ||
        element.matches("[role=listbox],[role=radiogroup],[aria-haspopup],[list]")
      );
    case "check":
      return role !== undefined && (isChoice(role) || element.hasAttribute("aria-pressed"));
    case "upload":
      return role === "file";
    case "scroll":
      return element.scrollHeight > element.clientHeight + 4 && element.clientHeight > 0;
    case "read":
      return role === undefined || isField(role);
    case "drop":
      return true;
    default:
      return role !== undefined;
  }
}

/** An exact match beats a partial one, and what can take the action beats what cannot. */
function rankOf(purpose: Purpose, candidate: Candidate): number {
  const { element, role } = candidate;
  const partial = candidate.grade * 10;
  // Clicking "Search" means the button rather than the box beside it.
  if (takes(purpose, candidate)) return partial + (purpose === "click" && role && isField(role) ? 1 : 0);
  if (purpose === "fill" || purpose === "check") return 40 + partial + (role ? 0 : 1);
  if (role) return partial + (isField(role) || purpose !== "select" ? 2 : 3);
  const inert = purpose === "click" && (element.closest(`${HEADINGS},th`) !== null || !isHeard(element, "click"));
  return inert || purpose === "select" || purpose === "upload" ? 30 + partial : 4 + partial;
}

export function isPresent(element: Element): boolean {
  if (element instanceof HTMLAreaElement) return true;
  return isVisible(element) || standInFor(element) !== undefined || hoverTrigger(element) !== undefined;
}

function gradeByNames(element: Element, role: string, name: string): Grade {
  const grades = namingOf(element, role)
    .aliases()
    .map((alias) => grade(alias, name));
  return grades.sort((a, b) => a - b)[0] ?? GRADE.none;
}

function controlsNamed(name: string, purpose: Purpose): Candidate[] {
  const rough = roughPattern(name);
  return queryAll(document.designMode === "on" ? `body,${CONTROLS}` : CONTROLS).flatMap((element) => {
    // Naming is costly, and most links can be ruled out by their text.
    const text =
      element.matches("a,button:not([id]),summary") && !element.matches(NAMED) ? (element.textContent ?? "") : "";
    const textOnly =
      /\p{L}/u.test(text) && !rootOf(element) && !(element.firstElementChild && element.querySelector(`${NAMED},slot`));
    const role = textOnly && !rough.test(text) ? undefined : declaredRole(element);
    const matched = role ? gradeByNames(element, role, name) : GRADE.none;
    const usable =
      matched !== GRADE.none &&
      (isPresent(element) || (purpose === "upload" && role === "file" && !namingOf(element).inferred));
    return usable ? [{ element, role, grade: matched }] : [];
  });
}

/** Text, and elements that have a name but no role. */
function othersNamed(name: string, purpose: Purpose): Candidate[] {
  const texts = findText(name).flatMap(({ element, grade: matched }): Candidate[] => {
    const label = closest(element, "label");
    const labelled = label instanceof HTMLLabelElement ? controlOf(label) : null;
    const control = labelled && isPresent(labelled) ? labelled : undefined;
    const owner =
      lineage(element)
        .slice(0, 8)
        .find((at) => roleOf(at) && (at.matches(CONTROLS) || !holdsControls(at))) ?? control;
    // A word in a paragraph of an editor is not that editor's name.
    if (purpose !== "read" && owner && !owner.hasAttribute("contenteditable"))
      return [{ element: owner, role: roleOf(owner), grade: matched }];
    return [{ element, role: undefined, grade: matched }];
  });
  const titled = queryAll("svg title").flatMap((title) => title.parentElement ?? []);
  const named = [...queryAll(`${NAMED},${ICONS}`), ...titled].flatMap((marked): Candidate[] => {
    if (closest(marked, CONTROLS)) return [];
    const explicit = marked.matches(NAMED);
    const element = explicit
      ? marked
      : lineage(marked)
          .slice(0, 4)
          .find((at) => roleOf(at));
    if (!element) return [];
    const matched = gradeByNames(element, explicit && holdsControls(element) ? "listbox" : "clickable", name);
    return matched !== GRADE.none && isPresent(element) ? [{ element, role: roleOf(element), grade: matched }] : [];
  });
  return [...texts, ...named];
}

/** The last resort: fields with no label, whose name or id attribute spells the name. */
function fieldsMarked(name: string): Candidate[] {
  const folded = (text: string | null): string => (text ?? "").toLowerCase().replace(/[\s_-]+/g, "");
  return queryAll("input:not([type=hidden]),select,textarea")
    .filter(
      (field) =>
        [field.getAttribute("name"), field.id].some((mark) => mark && folded(mark) === folded(name)) &&
        isPresent(field) &&
        namingOf(field).inferred,
    )
    .map((element) => ({ element, role: declaredRole(element), grade: GRADE.exact }));
}

/** One of several things that all do the same, or are the same, is no guess. */
function distinct(elements: Element[]): Element[] {
  const unique = [...new Set(elements)];
  const innermost =
    unique.length > 50
      ? unique
      : unique.filter((outer) => !unique.some((inner) => inner !== outer && holds(outer, inner)));
  return innermost.sort(inDrawnOrder);
}

/** "Search:" with its colon means the field that has one. */
function spelledAs(name: string | undefined, elements: Element[]): Element[] {
  if (!name || elements.length < 2 || !/[:*]$/.test(name)) return elements;
  const verbatim = elements.filter((element) => normalize(namingOf(element).name) === normalize(name));
  return verbatim.length > 0 ? verbatim : elements;
}

function leadToOnePlace(elements: Element[]): boolean {
  const [first] = elements;
  if (!(first instanceof HTMLAnchorElement)) return false;
  const href = first.getAttribute("href") ?? "";
  const hasOwnAddress = /^(?!#|javascript:)./i.test(href);
  // A script may tell two like links apart by their place, unless they stand in two copies of one toolbar.
  const isInCopy = ({ parentElement }: Element): boolean => parentElement?.outerHTML === first.parentElement?.outerHTML;
  const isRepeatedToolbar = /^#\w/.test(href) && elements.length === 2 && elements.every(isInCopy);
  if (!hasOwnAddress && !isRepeatedToolbar) return false;
  const markup = (link: Element): string =>
    [...link.attributes]
      .filter(({ name }) => /^(href|on|data-)/.test(name))
      .map(({ value }) => value)
      .join();
  return elements.every((element) => markup(element) === markup(first) && !element.closest("tr"));
}

function best(candidates: Candidate[], target: Target, purpose: Purpose): { rank: number; elements: Element[] } {
  const allowed = candidates.filter(
    (candidate) =>
      (!target.exact || candidate.grade === GRADE.exact) &&
      (!target.role || answersToRole(candidate.element, candidate.role, target.role)),
  );
  const modal = allowed.length > 1 ? openModal() : undefined;
  const ranked = Map.groupBy(allowed, (candidate) => {
    const isSetAside = modal
      ? !holds(modal, candidate.element)
      : allowed.length > 1 && closest(candidate.element, "[inert],[aria-hidden=true]:has(*)");
    const behind = isSetAside ? 0.5 : 0;
    const hoverOnly =
      target.near ||
      target.nth !== undefined ||
      allowed.length === 1 ||
      closest(candidate.element, "tr,li") ||
      isVisible(candidate.element)
        ? 0
        : 0.25;
    return rankOf(purpose, candidate) + behind + hoverOnly;
  });
  for (const rank of [...ranked.keys()].sort((a, b) => a - b)) {
    const all = spelledAs(target.name, distinct((ranked.get(rank) ?? []).map(({ element }) => element)));
    const elements = target.near ? nearText(all, target.near) : all;
    if (elements.length > 0)
      return { rank, elements: target.nth === undefined && leadToOnePlace(elements) ? elements.slice(0, 1) : elements };
  }
  return { rank: NO_MATCH.rank, elements: [] };
}

export function elementsFor(target: Target, purpose: Purpose): { rank: number; elements: Element[] } {
  if (target.ref) {
    const element = refs.get(Number(/^\[?@?e(\d+)\]?$/.exec(target.ref)?.[1]));
    return element ? { rank: 0, elements: [element] } : { rank: NO_MATCH.rank, elements: [] };
  }
  if (!target.name) {
    const identity = CSS.escape(target.field ?? "");
    const fields = queryAll(`:is(${CONTROLS}):is([name="${identity}"],[id="${identity}"])`).filter(isPresent);
    return best(
      fields.map((element) => ({ element, role: declaredRole(element), grade: GRADE.exact })),
      target,
      purpose,
    );
  }
  const controls = controlsNamed(target.name, purpose);
  const quick = best(controls, target, purpose);
  // Nothing else can tie with an exactly named field, but a roleless twin of a button can.
  if (quick.rank === 0 && purpose !== "click" && purpose !== "hover" && purpose !== "drop") return quick;
  const regions = purpose === "read" || purpose === "scroll" ? regionsCalled(normalize(target.name)) : [];
  if (regions.length > 0)
    return best(
      regions.map((element) => ({ element, role: undefined, grade: GRADE.exact })),
      target,
      purpose,
    );
  const named = best([...controls, ...othersNamed(target.name, purpose)], target, purpose);
  if (named.rank < BY_MARKUP || purpose === "click") return named;
  const { elements } = best(fieldsMarked(target.name), target, purpose);
  return elements.length > 0 ? { rank: BY_MARKUP, elements } : named;
}

export function locate(target: Target, purpose: Purpose): Matches {
  const { rank, elements } = elementsFor(target, purpose);
  return { rank, handles: elements.map((element) => handles.numberOf(element)) };
}
