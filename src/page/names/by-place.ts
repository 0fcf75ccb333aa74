import { CONTROLS } from "../dom/roles.ts";
import { isVisible } from "../dom/visibility.ts";
import { hasWords, textOf, tidy } from "./text.ts";

/** How many texts and fields on each side of a field, in the document's order, are looked at. */
const NEIGHBOURS = 40;
const MAX_NODES = 400;
const LEFT_PX = 250;
const ABOVE_PX = 32;
const ALIGNED_PX = 12;
const FIELDS = "input:not([type=hidden]),select,textarea";

export function boxOf(node: Node): DOMRect {
  if (node instanceof Element) return node.getBoundingClientRect();
  const range = new Range();
  range.selectNode(node);
  return range.getBoundingClientRect();
}

export const shareLine = (a: DOMRect, b: DOMRect): boolean =>
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > Math.min(a.height, b.height) / 2;

export const shareColumn = (a: DOMRect, b: DOMRect): boolean => Math.min(a.right, b.right) > Math.max(a.left, b.left);

function neighboursOf(field: Element, within: Node): Node[] {
  const walker = document.createTreeWalker(within, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  return (["previousNode", "nextNode"] as const).flatMap((move) => {
    const found: Node[] = [];
    walker.currentNode = field;
    for (let passed = 0; found.length < NEIGHBOURS && passed < MAX_NODES && walker[move](); passed++) {
      const node = walker.currentNode;
      if (node instanceof Text ? hasWords(node.data) : node instanceof Element && node.matches(FIELDS))
        found.push(node);
    }
    return found;
  });
}

/** Empty unless the node is text that is free to be a label. */
function captionIn(node: Node | undefined): string {
  const holder = node instanceof Text ? node.parentElement : null;
  if (!holder || holder.closest(CONTROLS) || !isVisible(holder)) return "";
  const control = holder.closest("label")?.control;
  if (control && isVisible(control)) return "";
  return holder.querySelector(`${CONTROLS},br,div,p`) ? tidy(node?.textContent ?? "") : textOf(holder);
}

/** The text that is drawn in a field, just left of it or just above it, wherever that stands in the markup. */
export function labelByPlace(field: Element, within: Node = field.getRootNode()): string {
  const box = field.getBoundingClientRect();
  const neighbours = neighboursOf(field, within);
  if (!neighbours.some((node) => node instanceof Text)) return "";
  const placed = neighbours
    .map((node) => ({ node, at: boxOf(node) }))
    .filter(({ at }) => at.width > 0 && at.height > 0);
  const startsOver = ({ left }: DOMRect): boolean => left >= box.left - ALIGNED_PX && left < box.left + box.width / 2;
  // A sign or a unit may be drawn in a field too.
  const inside = placed.find(
    ({ node, at }) => startsOver(at) && shareLine(at, box) && /\p{L}{3}|\p{sc=Han}{2}/u.test(node.textContent ?? ""),
  );
  const [left] = placed
    .filter(({ at }) => shareLine(at, box) && at.right <= box.left + 2 && box.left - at.right < LEFT_PX)
    .sort((a, b) => b.at.right - a.at.right);
  const [above] = placed
    .filter(({ at }) => startsOver(at) && at.top < box.top && box.top - at.bottom < ABOVE_PX)
    .sort((a, b) => b.at.bottom - a.at.bottom);
  return captionIn(inside?.node) || captionIn(left?.node) || captionIn(above?.node);
}
