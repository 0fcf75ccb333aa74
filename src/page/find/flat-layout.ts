import { CONTROLS } from "../dom/roles.ts";
import { boxOf, shareColumn, shareLine } from "../names/by-place.ts";
import { HEADINGS } from "../names/nearby.ts";
import { hasWords } from "../names/text.ts";

type Side = "nextSibling" | "previousSibling";

/** A heading reaches as far as the next one like it; other text, to the end of its line or the first of `tops`. */
function reaches(from: Node, to: Element, tops: Element[], side: Side): boolean {
  const level = from instanceof Element ? /^h([1-6])$/.exec(from.localName)?.[1] : undefined;
  for (let at = from[side]; at; at = at[side]) {
    if (at === to) return true;
    if (!(at instanceof Element)) continue;
    const ends = level
      ? /^h[1-6]$/.test(at.localName) && at.localName <= `h${level}`
      : at.matches("br,hr") || tops.includes(at);
    if (ends) return false;
  }
  return false;
}

function hasTextBeside(top: Element | undefined, side: Side): boolean {
  for (let at = top?.[side]; at; at = at[side]) {
    if (at instanceof Element && at.matches(`${HEADINGS},script,style`)) continue;
    if (!(at instanceof Comment) && hasWords(at.textContent ?? "")) return true;
  }
  return false;
}

const areTwins = (a: Element, b: Element): boolean => a.localName === b.localName && a.className === b.className;

/** Whether a control is drawn on the line of another text like this one, in the same column. */
export function belongsToTwin(top: Element, text: Element): boolean {
  const [line, box] = [boxOf(top), boxOf(text)];
  if (shareLine(line, box) || text.matches(HEADINGS)) return false;
  let at = top.previousElementSibling;
  while (at && shareLine(line, boxOf(at))) {
    const isText = hasWords(at.textContent) && !at.matches(CONTROLS);
    if (isText && areTwins(at, text) && Math.abs(boxOf(at).left - box.left) < 2) return true;
    at = at.previousElementSibling;
  }
  return false;
}

/** Whether more texts like this one stand before its control than before any other, so that one record has none. */
function isPassedOver(text: Element, top: Element, tops: Element[]): boolean {
  const twinsBefore = (control: Element, from?: Element): number => {
    let count = 0;
    for (let at = control.previousElementSibling; at && !tops.includes(at); at = at.previousElementSibling) {
      if (areTwins(at, text)) count++;
      if (at === from) break;
    }
    return count;
  };
  const usual = Math.max(0, ...tops.filter((other) => other !== top).map((other) => twinsBefore(other)));
  return usual > 0 && twinsBefore(top, text) > usual;
}

/**
 * Which controls belong to a text where no element holds a record together: texts and controls are all siblings.
 * `top` is the sibling that holds a control. The line or column that they are drawn in comes before their order.
 * Undefined where the text's own record has no such control.
 */
export function inFlatLayout<Item extends { top: Element }>(text: Node, items: Item[]): Item[] | undefined {
  const tops = items.map(({ top }) => top);
  const isHeading = text instanceof Element && text.matches(HEADINGS);
  const box = boxOf(text);
  const onLine = items.filter(({ top }) => shareLine(box, boxOf(top)));
  if (onLine.length === 1) return onLine;

  const controlsLead = !hasTextBeside(tops[0], "previousSibling") && hasTextBeside(tops.at(-1), "nextSibling");
  const side = controlsLead && !isHeading ? "previousSibling" : "nextSibling";
  const reached = (onLine.length > 0 ? onLine : items).filter(({ top }) => reaches(text, top, tops, side));
  if (onLine.length > 0) return reached;
  const [first] = reached;
  const isPlain = text instanceof Element && !isHeading && side === "nextSibling";

  // One of a line of captions, over a line of controls.
  const isBeside = (other: Node | null): boolean =>
    other instanceof Element && hasWords(other.textContent) && shareLine(box, boxOf(other));
  if (!(text instanceof Element) || ![text.previousElementSibling, text.nextElementSibling].some(isBeside))
    return first && isPlain && isPassedOver(text, first.top, tops) ? undefined : reached;
  const next = tops.find((top) => boxOf(top).top >= box.bottom - 1);
  const line = next ? items.filter(({ top }) => shareLine(boxOf(next), boxOf(top))) : [];
  return line.length > 1 ? line.filter(({ top }) => shareColumn(box, boxOf(top))) : reached;
}
