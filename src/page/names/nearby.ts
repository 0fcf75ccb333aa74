import { CONTROLS, controlOf, declaredRole, isAlike, isChoice, isField, standInFor } from "../dom/roles.ts";
import { childrenOf, elementsIn, lineage, parentOf, rootOf } from "../dom/tree.ts";
import { hidesItself, isVisible } from "../dom/visibility.ts";
import { boxOf, labelByPlace, shareLine } from "./by-place.ts";
import { hasWords, textOf, tidy } from "./text.ts";

const MAX_LABEL = 100;
const MAX_CLIMB = 6;
export const HEADINGS = "h1,h2,h3,h4,h5,h6,legend,caption,summary,[role=heading]";

function takesLabel(element: Element): boolean {
  const role = declaredRole(element);
  return (
    role !== undefined && (isField(role) || isChoice(role)) && (isVisible(element) || Boolean(standInFor(element)))
  );
}

function holdsField(element: Element): boolean {
  return takesLabel(element) || [...(rootOf(element) ?? element).querySelectorAll(CONTROLS)].some(takesLabel);
}

/** Small print between a label and its field. */
function isHint(element: Element): boolean {
  const inner = element.childNodes.length === 1 ? (element.firstElementChild ?? element) : element;
  return [element, inner].some((one) => one.matches("small,[class*=hint],[class*=help],[class*=description]"));
}

/** The text on one side of a node, up to the next field. `null` means that a field came first. */
function textBeside(node: Element, side: "before" | "after", noHeadings = false): string | null {
  const parent = parentOf(node);
  const siblings = parent ? childrenOf(parent) : [];
  const at = siblings.indexOf(node);
  const run = side === "before" ? siblings.slice(Math.max(0, at - 12), at).reverse() : siblings.slice(at + 1, at + 13);
  let text = "";
  let hint = "";
  for (const sibling of run) {
    let piece = sibling instanceof Text ? sibling.data : "";
    if (sibling instanceof Element) {
      const style = getComputedStyle(sibling);
      if (hidesItself(sibling, style) && !takesLabel(sibling)) continue;
      if (noHeadings && (sibling.matches(HEADINGS) || sibling.querySelector(HEADINGS)))
        return hasWords(text) ? tidy(text) : hint || null;
      const labelled = sibling instanceof HTMLLabelElement ? controlOf(sibling) : null;
      const othersLabel = labelled && !node.contains(labelled) && isVisible(labelled);
      if (holdsField(sibling) || othersLabel) return hasWords(text) ? tidy(text) : hint || null;
      const apart = sibling.localName === "br" || style.display !== "inline" || sibling.matches(CONTROLS);
      if (apart && hasWords(text)) break;
      if (sibling.matches(CONTROLS)) continue;
      piece = textOf(sibling, { except: (inner) => inner.matches("button,[role=button]") });
      if (apart && side === "before" && !hint && isHint(sibling)) [hint, piece] = [piece, ""];
      if (apart && hasWords(piece)) return piece;
    }
    text = side === "before" ? piece + text : text + piece;
  }
  return hasWords(text) ? tidy(text) : hint;
}

function columnHeader(cell: HTMLTableCellElement): string {
  const header = cell.closest("table")?.rows[0]?.cells[cell.cellIndex];
  return header && header !== cell && header.matches("th[scope=col],thead *,tr:not(:has(td)) > th")
    ? textOf(header)
    : "";
}

/** In a grid the caption that comes just before a field may stand over another column. */
function captionAbove(cell: Element): string {
  const grid = cell.parentElement;
  if (!grid || !getComputedStyle(grid).display.endsWith("grid") || grid.childElementCount > 200) return "";
  const box = cell.getBoundingClientRect();
  const before = elementsIn(grid).slice(0, elementsIn(grid).indexOf(cell));
  const leftmost = before.findLast((other) => other.getBoundingClientRect().bottom > box.top + 1);
  if (leftmost && !holdsField(leftmost)) return "";
  const above = before.findLast((other) => Math.abs(other.getBoundingClientRect().left - box.left) < 12);
  return above && !holdsField(above) ? textOf(above) : "";
}

function fieldsIn(part: Element): Element[] {
  return [...part.querySelectorAll("input,select,textarea")].slice(0, 50).filter(takesLabel);
}

/** The text before a line of several fields may be a line of captions, one over each. */
function standsInLine(field: Element, part: Element): boolean {
  const box = field.getBoundingClientRect();
  return fieldsIn(part).some((other) => other !== field && shareLine(box, other.getBoundingClientRect()));
}

function hasTextOnItsLine(part: Element, side: "previousSibling" | "nextSibling"): boolean {
  for (let at = part[side]; at; at = at[side]) {
    if (at instanceof Element && (at.matches(CONTROLS) || holdsField(at))) return false;
    if (!(at instanceof Comment) && hasWords(at.textContent ?? "")) return shareLine(boxOf(part), boxOf(at));
  }
  return false;
}

/** In a run of fields and texts, each text has a field on either side. The ends of the run tell whose it is. */
function sideOfLabels(part: Element): "before" | "after" | undefined {
  const siblings = elementsIn(part.parentElement);
  if (siblings.length < 3 && !siblings.some((other) => other !== part && holdsField(other))) return undefined;
  const isField = (other: Element): boolean => other.localName === part.localName && holdsField(other);
  const [first, last] = [siblings.find(isField), siblings.findLast(isField)];
  if (!first || !last || first === last) return undefined;
  const [leads, trails] = [hasTextOnItsLine(first, "previousSibling"), hasTextOnItsLine(last, "nextSibling")];
  if (leads === trails) return undefined;
  return leads ? "before" : textBeside(first, "before", true) ? undefined : "after";
}

/** In a row of like wrappers with no captions between them, the text after each field is its label. */
function trailingLabel(field: Element, wrapper: Element): string {
  const neighbours = [wrapper.previousElementSibling, wrapper.nextElementSibling];
  const isInRun = neighbours.some((other) => other && isAlike(other, wrapper) && fieldsIn(other).length === 1);
  const before = wrapper.previousElementSibling;
  const isCaptioned = before && !before.matches(HEADINGS) && !holdsField(before);
  return (isInRun && !isCaptioned && textBeside(field, "after")) || "";
}

/** The label that a person would read off the layout: adjacent text, or the field's row and column. */
export function nearbyLabel(field: Element, role: string, climb = MAX_CLIMB): string {
  // A heading over a field says less than the field's own placeholder.
  const hinted = hasWords(field.getAttribute("placeholder") ?? field.getAttribute("data-placeholder") ?? "");
  // A floating label follows its field, so that a style sheet can move it.
  const floating = field.nextElementSibling;
  if (
    floating instanceof HTMLLabelElement &&
    !floating.control &&
    !field.previousElementSibling &&
    !floating.nextElementSibling?.matches(CONTROLS)
  )
    return textOf(floating);
  const byPlace = (within?: Node): string => {
    const text = hinted || isChoice(role) ? "" : labelByPlace(field, within);
    return text.length <= MAX_LABEL ? text : "";
  };
  // Where a field is placed by coordinates, the order of the markup says nothing.
  const placed = getComputedStyle(field).position === "absolute" ? byPlace() : "";
  if (placed) return placed;
  const usualSides = isChoice(role) ? (["after", "before"] as const) : (["before"] as const);
  for (const at of lineage(field).slice(0, climb)) {
    if (at === document.body) break;
    const column = at instanceof HTMLTableCellElement ? columnHeader(at) : "";
    if (column) {
      const cells = elementsIn(at.parentElement).filter((cell) => cell !== at);
      return tidy(`${column} ${cells.map((cell) => textOf(cell)).find(hasWords) ?? ""}`).slice(0, MAX_LABEL);
    }
    const caption = captionAbove(at);
    if (caption && caption.length <= MAX_LABEL) return caption;
    const inline =
      at === field ||
      at.matches("td,span,label") ||
      (at.parentElement?.childElementCount === 2 && !at.nextElementSibling?.querySelector("input"));
    const side = at === field || (inline && isChoice(role)) ? sideOfLabels(at) : undefined;
    const sides = side && !(hinted && side === "after") ? [side] : usualSides;
    const found = sides.map((side) => (side === "after" && !inline ? "" : textBeside(at, side, hinted)));
    if (isChoice(role) && !inline && textBeside(at, "after") === null) found.push(null);
    const label = found.find((text) => text && text.length <= MAX_LABEL);
    if (label) return (at !== field && standsInLine(field, at) && byPlace()) || label;
    if (found.includes(null)) return byPlace() || (at === field && !hinted && textBeside(at, "after")) || "";
    const wrapper = at === field ? field.parentElement : null;
    const own =
      wrapper && fieldsIn(wrapper).length === 1 && (byPlace(wrapper) || (!hinted && trailingLabel(field, wrapper)));
    if (own && own.length <= MAX_LABEL) return own;
  }
  return "";
}

/** The field just before one that has no name at all, such as the first of two lines of an address. */
export function fieldBefore(field: Element): Element | undefined {
  const before = lineage(field)
    .slice(0, 4)
    .find((at) => at.previousElementSibling && holdsField(at.previousElementSibling))?.previousElementSibling;
  return before ? [before, ...before.querySelectorAll(CONTROLS)].findLast(takesLabel) : undefined;
}

/** Text that sets a control apart from its namesakes: the start of the largest part that it has to itself, or its heading. */
export function contextOf(control: Element, name: string, namesakes: Element[]): string {
  const own = lineage(control)
    .slice(1, MAX_CLIMB)
    .findLast((at) => !namesakes.some((other) => other !== control && at.contains(other)));
  const opening =
    own instanceof HTMLElement && own.offsetHeight < 120 && !own.querySelector(HEADINGS)
      ? tidy(own.innerText.trim().split("\n")[0] ?? "")
      : "";
  if (hasWords(opening) && !name.includes(opening) && opening.length < 50) return opening;
  const heading = headingOver(control);
  return heading ? textOf(heading) : "";
}

/** The heading that an element stands under. */
export function headingOver(element: Element): Element | undefined {
  for (const at of lineage(element)) {
    for (let before = at.previousElementSibling; before; before = before.previousElementSibling) {
      const inHeader = holdsField(before) ? null : before.querySelector(HEADINGS);
      const heading = before.matches(HEADINGS) ? before : inHeader;
      if (heading && isVisible(heading)) return heading;
    }
  }
  return undefined;
}
