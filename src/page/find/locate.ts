import type { Target } from "../../contract/actions.ts";
import { normalize } from "../../text/normalize.ts";
import { boxOf, shareColumn } from "../dom/boxes.ts";
import { CELLS, COLUMN_HEADERS, editableCell, headerOf } from "../dom/cells.ts";
import { handles } from "../dom/handles.ts";
import { isHeard } from "../dom/hook-link.ts";
import { openModal } from "../dom/layers.ts";
import { CONTROLS, controlOf, declaredRole, holdsControls, isChoice, isField, roleOf } from "../dom/roles.ts";
import { boxesAround, dateAround } from "../dom/split-fields.ts";
import { closest, descendantsOf, holds, inDrawnOrder, lineage, queryAll, referencedBy, rootOf } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { type Naming, namingOf } from "../names/names.ts";
import { HEADINGS } from "../names/nearby.ts";
import type { Matches, Purpose } from "../protocol.ts";
import { asDrawn } from "../view/order.ts";
import { GRADE, type Grade, grade, roughPattern } from "./match.ts";
import { isPresent } from "./presence.ts";
import { isInProse } from "./prose.ts";
import { answersToRole, regionsCalled } from "./role-words.ts";
import { nearText } from "./rows.ts";
import { findText } from "./text-search.ts";
import { elementOfRef, numberOfRef } from "./twins.ts";

const NAMED = "[aria-label],[aria-labelledby],[title],img[alt]";
const ICONS = "i[class],svg,span[class]:empty,div[class]:empty,a:not([href])";
/** Worse than any control that answers to the name, and better than text that cannot take the action. */
const BY_MARKUP = 29;
/** Worse than any control, and better than text that is in no grid. */
const BY_COLUMN = 35;
const IN_PROSE = 100;
const NO_MATCH: Matches = { rank: 1000, handles: [] };

interface Candidate {
  element: Element;
  role: string | undefined;
  grade: Grade;
  isBorrowed?: boolean;
  /** It is plain text, and the name is only a part of a sentence. */
  isProse?: boolean;
}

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

function gradeOf({ aliases }: Naming, name: string): Grade {
  const grades = aliases().map((alias) => grade(alias, name));
  return grades.sort((a, b) => a - b)[0] ?? GRADE.none;
}

const gradeByNames = (element: Element, role: string, name: string): Grade => gradeOf(namingOf(element, role), name);

/** Whether a control only borrows its name from text that a click would mean for itself: a link, or another cell. */
function isNamedAfterOther(control: Element, { caption }: Naming): boolean {
  if (!caption) return false;
  const isLink = [caption, ...descendantsOf(caption, 5)].some((at) => roleOf(at) && !holds(at, control));
  return isLink || closest(caption, CELLS) !== closest(control, CELLS);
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
    // What is hidden costs the most to name, and a closed list may hold hundreds.
    const isHidden = role && role !== "file" && !element.checkVisibility() && !isPresent(element);
    const naming = role && !isHidden ? namingOf(element, role) : undefined;
    const matched = naming ? gradeOf(naming, name) : GRADE.none;
    if (!naming || matched === GRADE.none) return [];
    const usable = isPresent(element) || (purpose === "upload" && role === "file" && !naming.inferred);
    const isBorrowed = purpose === "click" && isNamedAfterOther(element, naming);
    return usable ? [{ element, role, grade: matched, isBorrowed }] : [];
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
    return [{ element, role: undefined, grade: matched, isProse: purpose === "click" && isInProse(element, name) }];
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

/** The cells that can be edited in the column of that name. */
function cellsUnder(name: string): Candidate[] {
  const headers = queryAll(COLUMN_HEADERS).filter((header) => grade(header.textContent, name) === GRADE.exact);
  const isUnder = (cell: Element): boolean => headers.some((header) => shareColumn(boxOf(header), boxOf(cell)));
  const cells = headers.length > 0 ? queryAll(CELLS).filter(isUnder) : [];
  return cells
    .filter(
      (cell) => grade(headerOf(cell)?.textContent ?? "", name) === GRADE.exact && editableCell(cell) && isVisible(cell),
    )
    .map((element) => ({ element, role: undefined, grade: GRADE.exact }));
}

function best(candidates: Candidate[], target: Target, purpose: Purpose): { rank: number; elements: Element[] } {
  const allowed = candidates.filter(
    (candidate) =>
      (!target.exact || candidate.grade === GRADE.exact) &&
      (!target.class || candidate.element.classList.contains(target.class)) &&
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
    // A link that is drawn as a button answers to the word, but a button answers first.
    const lookalike = target.role && candidate.role !== target.role.toLowerCase() ? 0.1 : 0;
    return rankOf(purpose, candidate) + behind + hoverOnly + lookalike;
  });
  for (const rank of [...ranked.keys()].sort((a, b) => a - b)) {
    const all = spelledAs(target.name, distinct((ranked.get(rank) ?? []).map(({ element }) => element)));
    const near = target.near ? nearText(all, target.near) : all;
    const elements = target.nth !== undefined ? inOrderOnScreen(near) : purpose === "fill" ? asOneField(near) : near;
    if (elements.length > 0)
      return { rank, elements: target.nth === undefined && leadToOnePlace(elements) ? elements.slice(0, 1) : elements };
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
  if (elements.length > 0) return { rank: BY_MARKUP, elements };
  const cells = purpose === "fill" && target.near ? best(cellsUnder(target.name), target, purpose).elements : [];
  return cells.length > 0 ? { rank: BY_COLUMN, elements: cells } : named;
}

export function locate(target: Target, purpose: Purpose): Matches {
  const { rank, elements } = elementsFor(target, purpose);
  const isProse = rank >= IN_PROSE && elements.length > 0;
  return { rank, handles: elements.map((element) => handles.numberOf(element)), ...(isProse && { isProse }) };
}
