import { boxOf, shareColumn } from "../dom/boxes.ts";
import { CELLS, COLUMN_HEADERS, editableCell, headerOf } from "../dom/cells.ts";
import { CONTROLS, controlOf, declaredRole, holdsControls, roleOf } from "../dom/roles.ts";
import { closest, descendantsOf, holds, lineage, queryAll, rootOf } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { type Naming, namingOf } from "../names/names.ts";
import type { Purpose } from "../protocol.ts";
import { GRADE, type Grade, grade, roughPattern } from "./match.ts";
import { isPresent } from "./presence.ts";
import { isInProse } from "./prose.ts";
import { findText } from "./text-search.ts";

const NAMED = "[aria-label],[aria-labelledby],[title],img[alt]";
const ICONS = "i[class],svg,span[class]:empty,div[class]:empty,a:not([href])";
export interface Candidate {
  element: Element;
  role: string | undefined;
  grade: Grade;
  isBorrowed?: boolean;
  /** It is plain text, and the name is only a part of a sentence. */
  isProse?: boolean;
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

export function controlsNamed(name: string, purpose: Purpose): Candidate[] {
  const rough = roughPattern(name);
  return queryAll(document.designMode === "on" ? `body,${CONTROLS}` : CONTROLS).flatMap((element) => {
    // Naming is costly, and most links can be ruled out by their text.
    const text =
      element.matches("a,button:not([id]),summary") && !element.matches(NAMED) ? (element.textContent ?? "") : "";
    const hasNamedPart = (): boolean => Boolean(element.firstElementChild && element.querySelector(`${NAMED},slot`));
    const textOnly = /\p{L}/u.test(text) && !rootOf(element) && !hasNamedPart();
    const role = textOnly && !rough.test(text) ? undefined : declaredRole(element);
    // What is hidden costs the most to name, and a closed list may hold hundreds.
    const isHidden = role && role !== "file" && !element.checkVisibility() && !isPresent(element);
    const naming = role && !isHidden ? namingOf(element, role) : undefined;
    const matched = naming ? gradeOf(naming, name) : GRADE.none;
    if (!naming || matched === GRADE.none) return [];
    const isNamedFileInput = purpose === "upload" && role === "file" && !naming.inferred;
    const usable = isNamedFileInput || isPresent(element);
    const isBorrowed = purpose === "click" && isNamedAfterOther(element, naming);
    return usable ? [{ element, role, grade: matched, isBorrowed }] : [];
  });
}

/** Text, and elements that have a name but no role. */
export function othersNamed(name: string, purpose: Purpose): Candidate[] {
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
export function fieldsMarked(name: string): Candidate[] {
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

/** The cells that can be edited in the column of that name. */
export function cellsUnder(name: string): Candidate[] {
  const headers = queryAll(COLUMN_HEADERS).filter((header) => grade(header.textContent, name) === GRADE.exact);
  const isUnder = (cell: Element): boolean => headers.some((header) => shareColumn(boxOf(header), boxOf(cell)));
  const cells = headers.length > 0 ? queryAll(CELLS).filter(isUnder) : [];
  return cells
    .filter(
      (cell) => grade(headerOf(cell)?.textContent ?? "", name) === GRADE.exact && editableCell(cell) && isVisible(cell),
    )
    .map((element) => ({ element, role: undefined, grade: GRADE.exact }));
}
