// What a dropdown shows as chosen: in its own box, as chips, or in a list beside it.

import { withRole } from "../dom/aria.ts";
import { boxOf, gapBetween } from "../dom/boxes.ts";
import { isRemover } from "../dom/chips.ts";
import { isFloating } from "../dom/layers.ts";
import { standInFor } from "../dom/stand-ins.ts";
import { childrenOf, descendantsOf, holds, lineage, parentOf } from "../dom/tree.ts";
import { hidesItself, hidesItsText, isVisible } from "../dom/visibility.ts";
import { GRADE } from "../find/match.ts";
import { findText } from "../find/text-search.ts";
import { hasWords, textOf, tidy } from "../names/text.ts";
import { complaints, notices } from "../view/messages.ts";

const MAX_CLIMB = 5;
const MAX_HEIGHT_PX = 200;
const MAX_PARTS = 400;
const FIELDS = "input:not([type=hidden],[aria-hidden=true]),select,textarea,[role=combobox]";
const LISTS = withRole("listbox", "menu", "tree", "dialog");
export interface Piece {
  text: string;
  /** What takes it off again, if it is a chip. */
  remover: Element | undefined;
}

/** All that belongs to a dropdown on the page: the largest part that has no other field in it. */
function areaOf(widget: Element): Element {
  let area = (!isVisible(widget) && standInFor(widget)) || widget;
  for (const at of lineage(area).slice(1, 1 + MAX_CLIMB)) {
    const isOthers = (field: Element): boolean =>
      !holds(area, field) &&
      !holds(field, widget) &&
      isVisible(field) &&
      !lineage(field).some((one) => one !== at && holds(at, one) && isFloating(one));
    const isTooLarge = at.matches("body,form,tr,main") || at.clientHeight > MAX_HEIGHT_PX;
    if (isTooLarge || descendantsOf(at, MAX_PARTS).some((one) => one.matches(FIELDS) && isOthers(one))) break;
    area = at;
  }
  return area;
}

function removerOf(text: Text, area: Element, widget: Element): Element | undefined {
  const words = tidy(text.data);
  const holder = parentOf(text);
  for (const at of holder ? lineage(holder).slice(0, 4) : []) {
    const saysMore =
      textOf(at)
        .replace(/[×✕✖]| x$/g, "")
        .trim() !== words;
    if (at === area || saysMore || holds(at, widget)) break;
    const remover = descendantsOf(at, 20).find((part) => isRemover(part) && holder && !holds(part, holder));
    if (remover) return remover;
  }
  return undefined;
}

/** `options` are left out, with the popup that they are in. */
export function piecesShownBy(widget: Element, options: Element[]): Piece[] {
  const area = areaOf(widget);
  const own = boxOf(area);
  const pieces: Piece[] = [];
  const isPopup = (part: Element): boolean =>
    options.includes(part) ||
    (part.matches(LISTS) && isFloating(part)) ||
    (isFloating(part) && gapBetween(boxOf(part), own) > -4);
  const visit = (parent: Element): void => {
    for (const child of childrenOf(parent)) {
      if (child instanceof Text && hasWords(child.data) && !hidesItsText(getComputedStyle(parent)))
        pieces.push({ text: tidy(child.data), remover: removerOf(child, area, widget) });
      if (
        !(child instanceof Element) ||
        child.matches("style,select,[aria-live],label[for]") ||
        pieces.length > MAX_PARTS
      )
        continue;
      if (!hidesItself(child, getComputedStyle(child)) && !isPopup(child)) visit(child);
    }
  };
  visit(area);
  return pieces;
}

/** How often the page shows a text by itself, outside any list of options. A message about it does not count. */
export function timesShown(text: string): number {
  const found = findText(text).filter(({ element }) => !element.closest(withRole("option", "menuitem", "treeitem")));
  const messages = found.length > 0 ? [...complaints(), ...notices()] : [];
  const isLabel = ({ element, node, grade }: (typeof found)[number]): boolean => {
    const whole = tidy(node?.data ?? textOf(element));
    const isBrief = grade === GRADE.words && /^[^.!]{0,20}[:：]$|^[\W\d]*$/u.test(whole.replace(text, "").trim());
    return (grade === GRADE.exact || isBrief) && !messages.includes(textOf(element));
  };
  return found.filter(isLabel).length;
}
