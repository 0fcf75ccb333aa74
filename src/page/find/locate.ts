import type { Target } from "../../contract/actions.ts";
import { normalize } from "../../text/normalize.ts";
import { handles } from "../dom/handles.ts";
import { isHeard } from "../dom/hook-link.ts";
import { openModal } from "../dom/layers.ts";
import { CONTROLS, declaredRole, isChoice, isField } from "../dom/roles.ts";
import { boxesAround, dateAround } from "../dom/split-fields.ts";
import { closest, holds, inDrawnOrder, queryAll, referencedBy } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { namingOf } from "../names/names.ts";
import { HEADINGS } from "../names/nearby.ts";
import type { Matches, Purpose } from "../protocol.ts";
import { asDrawn } from "../view/order.ts";
import { type Candidate, cellsUnder, controlsNamed, fieldsMarked, othersNamed } from "./candidates.ts";
import { GRADE } from "./match.ts";
import { isPresent } from "./presence.ts";
import { answersToRole, regionsCalled } from "./role-words.ts";
import { nearText } from "./rows.ts";
import { elementOfRef, numberOfRef } from "./twins.ts";

/** Worse than any control that answers to the name, and better than text that cannot take the action. */
const BY_MARKUP = 29;
/** Worse than any control, and better than text that is in no grid. */
const BY_COLUMN = 35;
const IN_PROSE = 100;
const NO_MATCH: Matches = { rank: 1000, handles: [] };

function takes(purpose: Purpose, { element, role }: Candidate): boolean {
  switch (purpose) {
    case "fill":
      return role !== undefined && isField(role) && role !== "file";
    case "select":
      return (
        role === "select" ||
        role === "combobox" ||
        element.matches("[role=listbox],[role=tree],[role=radiogroup],[aria-haspopup],[list]")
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
  if (candidate.isProse) return IN_PROSE + partial;
  if (candidate.isBorrowed) return partial + 5;
  // Clicking "Search" means the button rather than the box beside it.
  if (takes(purpose, candidate)) return partial + (purpose === "click" && role && isField(role) ? 1 : 0);
  if (purpose === "fill" || purpose === "check") return 40 + partial + (role ? 0 : 1);
  if (role) return partial + (isField(role) || purpose !== "select" ? 2 : 3);
  const inert = purpose === "click" && (element.closest(`${HEADINGS},th`) !== null || !isHeard(element, "click"));
  return inert || purpose === "select" || purpose === "upload" ? 30 + partial : 4 + partial;
}

/** Each element once, and none that only wraps another match. */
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

/** Whether links all do the same, so that taking the first is no guess. */
export function leadToOnePlace(elements: Element[]): boolean {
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

/** The parts of one date, or the boxes of one code, all answer to its label. */
function asOneField(elements: Element[]): Element[] {
  const labels = elements.flatMap((element) =>
    referencedBy(element, "aria-labelledby").filter((label) => label !== element),
  );
  const unlabelling = elements.filter((element) => !labels.some((label) => holds(label, element)));
  const [first, second] = unlabelling;
  if (!first || !second) return first ? [first] : elements;
  const date = dateAround(first);
  if (date && elements.every((part) => holds(date, part))) return [date];
  const boxes = boxesAround(first);
  return elements.every((box) => boxes.includes(box)) ? [first] : elements;
}

/** A grid may have been sorted by moving its rows. */
function inOrderOnScreen(elements: Element[]): Element[] {
  const rows = elements.flatMap((element) => closest(element, "tr,[role=row],li") ?? []);
  const drawn = rows.length === elements.length ? asDrawn(rows) : rows;
  return drawn === rows ? elements : [...new Set(drawn)].flatMap((row) => elements.filter((_, at) => rows[at] === row));
}

function best(candidates: Candidate[], target: Target, purpose: Purpose): { rank: number; elements: Element[] } {
  const allowed = candidates.filter(
    (candidate) =>
      (!target.exact || candidate.grade === GRADE.exact) &&
      (!target.class || candidate.element.classList.contains(target.class)) &&
      (!target.role || answersToRole(candidate.element, candidate.role, target.role)),
  );
  const modal = allowed.length > 1 ? openModal() : undefined;
  const prefersVisible = allowed.length > 1 && !target.near && target.nth === undefined;
  const ranked = Map.groupBy(allowed, (candidate) => {
    const isSetAside = modal
      ? !holds(modal, candidate.element)
      : allowed.length > 1 && closest(candidate.element, "[inert],[aria-hidden=true]:has(*)");
    const behind = isSetAside ? 0.5 : 0;
    const isHoverOnly = prefersVisible && !closest(candidate.element, "tr,li") && !isVisible(candidate.element);
    const hoverOnly = isHoverOnly ? 0.25 : 0;
    // A link that is drawn as a button answers to the word, but a button answers first.
    const lookalike = target.role && candidate.role !== target.role.toLowerCase() ? 0.1 : 0;
    return rankOf(purpose, candidate) + behind + hoverOnly + lookalike;
  });
  for (const rank of [...ranked.keys()].sort((a, b) => a - b)) {
    const all = spelledAs(target.name, distinct((ranked.get(rank) ?? []).map(({ element }) => element)));
    const near = target.near ? nearText(all, target.near) : all;
    if (near.length === 0) continue;
    if (target.nth !== undefined) return { rank, elements: inOrderOnScreen(near) };
    const elements = purpose === "fill" ? asOneField(near) : near;
    return { rank, elements: leadToOnePlace(elements) ? elements.slice(0, 1) : elements };
  }
  return { rank: NO_MATCH.rank, elements: [] };
}

export function elementsFor(target: Target, purpose: Purpose): { rank: number; elements: Element[] } {
  if (target.ref) {
    const element = elementOfRef(numberOfRef(target.ref));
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
  const usesPointer = purpose === "click" || purpose === "hover" || purpose === "drop";
  if (quick.rank === 0 && !usesPointer) return quick;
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
  if (elements.length > 0) return { rank: BY_MARKUP, elements };
  const cells = purpose === "fill" && target.near ? best(cellsUnder(target.name), target, purpose).elements : [];
  return cells.length > 0 ? { rank: BY_COLUMN, elements: cells } : named;
}

export function locate(target: Target, purpose: Purpose): Matches {
  const { rank, elements } = elementsFor(target, purpose);
  const isProse = rank >= IN_PROSE && elements.length > 0;
  return { rank, handles: elements.map((element) => handles.numberOf(element)), ...(isProse && { isProse }) };
}
