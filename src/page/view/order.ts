import { boxOf, inReadingOrder } from "../dom/boxes.ts";

const PLACED = /(^|[; ])(top|left|transform|translate|order|grid-row|inset-inline-start) ?:/;
const MAX_SORTED = 2000;

/** Some grids sort by moving their rows on the screen, and leave their order in the document as it was. */
function areArranged(elements: Element[]): boolean {
  const [first, second] = elements;
  if (!first || !second || elements.length > MAX_SORTED || first.localName !== second.localName) return false;
  const isPlaced = (element: Element): boolean => PLACED.test(element.getAttribute("style") ?? "");
  return isPlaced(first) && isPlaced(second);
}

/** Siblings in the order in which they are read on the screen. `isReversed`: their holder draws the last one first. */
export function asDrawn<Child extends Node>(children: Child[], isReversed = false): Child[] {
  const elements = children.filter((child) => child instanceof Element);
  if (!isReversed && !areArranged(elements)) return children;
  if (children.some((child) => child instanceof Text && child.data.trim())) return children;
  const placed = elements.map((element) => ({ element, box: boxOf(element) }));
  const [drawn, unseen] = [placed.filter(({ box }) => box.height > 0), placed.filter(({ box }) => box.height === 0)];
  return [...drawn.sort((a, b) => inReadingOrder(a.box, b.box)), ...unseen].map(({ element }) => element);
}
