// The texts and fields round a field, found outward from it.
import { boxOf } from "../dom/boxes.ts";
import { isChips } from "../dom/chips.ts";
import { memoPerElement } from "../dom/memo.ts";
import { CONTROLS, controlOf, declaredRole, isChoice, isField } from "../dom/roles.ts";
import { standInFor } from "../dom/stand-ins.ts";
import { childrenOf, lineage, parentOf, rootOf } from "../dom/tree.ts";
import { hidesItself, hidesItsText, isVisible } from "../dom/visibility.ts";
import { hasWords, textOf, tidy } from "./text.ts";

const MAX_CLIMB = 10;
const CHIP_LEVELS = 1;
const MAX_VISITED = 150;
/** On each side. Where fields are placed by coordinates, the order of the markup says little. */
const WANTED = { flowing: 6, placed: 40 };
const PICKERS = "[aria-haspopup][tabindex]:not(a,button,[role=button])";
const NO_TEXT = "script,style,template,svg,iframe,[aria-hidden=true]";

export interface Neighbour {
  /** Undefined for a field. */
  text?: string;
  element: Element;
  /** All its words are in links. */
  isLink?: boolean;
  /** One for each line. */
  boxes: DOMRect[];
  /** How far up from the field their common holder is. */
  level: number;
  isAfter: boolean;
  /** It stands in a part that has a field of its own, or in a table of data. */
  isTaken: boolean;
}

const takesLabel = memoPerElement((element): boolean => {
  const role = declaredRole(element);
  const fits = role === undefined ? element.matches(PICKERS) : isField(role) || isChoice(role);
  return fits && (isVisible(element) || standInFor(element) !== undefined);
});

export const holdsField = memoPerElement((element): boolean => {
  const hasOne = (top: Element | ShadowRoot | null): boolean =>
    top?.querySelectorAll(`${CONTROLS},${PICKERS}`).values().some(takesLabel) === true;
  return takesLabel(element) || hasOne(element) || hasOne(rootOf(element));
});

/** Where a field is to the eye. */
export const drawnBox = memoPerElement((field): DOMRect => {
  const standIn = isVisible(field) && field.clientWidth > 11 ? undefined : standInFor(field);
  return boxOf(standIn instanceof HTMLLabelElement ? field : (standIn ?? field));
});

const isUnseen = memoPerElement(
  (element) => element.matches(NO_TEXT) || hidesItself(element, getComputedStyle(element)),
);

function linesOf(node: Node): DOMRect[] {
  const range = new Range();
  range.selectNodeContents(node);
  const lines = [...range.getClientRects()].filter((box) => box.width > 0);
  return lines.length > 0 ? lines : [boxOf(node)].filter((box) => box.width > 0);
}

/** Words that flow together, with any links among them. */
function textIn(run: Node[]): Pick<Neighbour, "text" | "element" | "boxes" | "isLink"> | undefined {
  const worded = run.filter((node) => hasWords(node.textContent ?? "") || (node instanceof Element && rootOf(node)));
  const isLink = (node: Node): boolean =>
    node instanceof Element &&
    (node.matches(CONTROLS) || !hasWords(textOf(node, { except: (inner) => inner.matches(CONTROLS) })));
  const [first, second] = worded;
  if (!first) return undefined;
  const element = first instanceof Element && !second ? first : parentOf(first);
  if (!element || hidesItsText(getComputedStyle(element))) return undefined;
  const except = (inner: Element): boolean => inner.matches("button,[role=button]");
  const text = tidy(
    run.map((node) => (node instanceof Element ? textOf(node, { except }) : node.textContent)).join(""),
  );
  return hasWords(text) ? { text, element, boxes: worded.flatMap(linesOf), isLink: worded.every(isLink) } : undefined;
}

/** The last cell of a table over a field is data. Headers may be a table of their own, and one cell is only layout. */
function isInOtherTable(text: Element, field: Element): boolean {
  const table = text.closest("td")?.closest("table");
  return Boolean(table && table.rows.length > 1 && !table.contains(field));
}

function isOthersLabel(element: Element, field: Element): boolean {
  const control = element instanceof HTMLLabelElement ? controlOf(element) : null;
  return control !== null && control !== field && !element.contains(control) && takesLabel(control);
}

function neighboursOn(field: Element, isAfter: boolean): Neighbour[] {
  const wanted = getComputedStyle(field).position === "absolute" ? WANTED.placed : WANTED.flowing;
  const found: Neighbour[] = [];
  const takesText = !isChoice(declaredRole(field) ?? "");
  let visited = 0;
  const nearestFirst = (nodes: Node[]): Node[] => (isAfter ? nodes : nodes.toReversed());

  function collect(nodes: Node[], level: number, part?: Element): void {
    let run: Node[] = [];
    const endRun = (): void => {
      const text = textIn(nearestFirst(run));
      if (text)
        found.push({
          ...text,
          level,
          isAfter,
          isTaken: part !== undefined && (holdsField(part) || isInOtherTable(text.element, field)),
        });
      run = [];
    };
    for (const node of nearestFirst(nodes)) {
      if (found.length >= wanted || ++visited > MAX_VISITED) break;
      if (node instanceof Text) run.push(node);
      if (!(node instanceof Element)) continue;
      const isAField = takesLabel(node);
      if (!isAField && isUnseen(node)) continue;
      // Chips before a field are its value, not its caption.
      const mayBeChips = level <= CHIP_LEVELS && !isAfter && takesText;
      if (mayBeChips && isChips(node) && !holdsField(node)) continue;
      const isApart = isAField || node.matches(`br,:is(${CONTROLS}):not(a)`) || isOthersLabel(node, field);
      const flows = getComputedStyle(node).display === "inline" && !holdsField(node) && !node.querySelector("br,div,p");
      if (flows && !isApart) run.push(node);
      else endRun();
      if (isAField) found.push({ element: node, boxes: [drawnBox(node)], level, isAfter, isTaken: part !== undefined });
      else if (!flows && !isApart && !node.matches(CONTROLS)) collect(childrenOf(node), level, part ?? node);
    }
    endRun();
  }

  for (const [level, at] of lineage(field).slice(0, MAX_CLIMB).entries()) {
    const parent = parentOf(at);
    if (!parent || at === document.body || found.length >= wanted) break;
    const siblings = childrenOf(parent);
    const index = siblings.indexOf(at);
    collect(isAfter ? siblings.slice(index + 1) : siblings.slice(0, index), level);
  }
  return found;
}

/** Those before it and then those after it, each nearest first. */
export const neighboursOf = (field: Element): Neighbour[] => [
  ...neighboursOn(field, false),
  ...neighboursOn(field, true),
];
