export function boxOf(node: Node): DOMRect {
  if (node instanceof Element) return node.getBoundingClientRect();
  const range = new Range();
  range.selectNode(node);
  return range.getBoundingClientRect();
}

export const shareLine = (a: DOMRect, b: DOMRect): boolean =>
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > Math.min(a.height, b.height) / 2;

export const shareColumn = (a: DOMRect, b: DOMRect): boolean => Math.min(a.right, b.right) > Math.max(a.left, b.left);

/** Negative where they overlap. */
export const gapBetween = (a: DOMRect, b: DOMRect): number =>
  Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom);

export const areaOf = ({ width, height }: DOMRect): number => width * height;

export const isOnScreen = (box: DOMRect): boolean =>
  areaOf(box) > 0 && box.right > 0 && box.bottom > 0 && box.left < innerWidth && box.top < innerHeight;

/** For sorting: line by line, and each line from the left. */
export const inReadingOrder = (a: DOMRect, b: DOMRect): number => (shareLine(a, b) ? a.left - b.left : a.top - b.top);
