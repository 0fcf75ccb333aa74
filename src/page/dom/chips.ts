// A chip shows one choice of a list of several, with a cross that takes it off.
import { boxOf } from "./boxes.ts";
import { descendantsOf, elementsIn } from "./tree.ts";

const MAX_REMOVER_PX = 48;
const MAX_CHIP_PX = 50;
const MAX_PARTS = 8;
const MARKS = ["class", "aria-label", "title", "data-testid", "part", "name"];
/** Class names and test ids are the programmer's, whatever language the page speaks. */
const REMOVES = /remove|close|delete|cancel|dismiss|deselect|decline|xmark|times/i;

export function isRemover(element: Element): boolean {
  if (/^[×✕✖x]$/.test(element.textContent.trim())) return true;
  const marks = MARKS.map((name) => element.getAttribute(name)).join(" ");
  return REMOVES.test(marks) && Math.max(element.clientWidth, boxOf(element).width) < MAX_REMOVER_PX;
}

function isChip(element: Element): boolean {
  if (element.matches("label") || !descendantsOf(element, MAX_PARTS).some(isRemover)) return false;
  const { backgroundColor, borderTopWidth } = getComputedStyle(element);
  const isPainted = backgroundColor !== "rgba(0, 0, 0, 0)" || borderTopWidth !== "0px";
  return isPainted && boxOf(element).height < MAX_CHIP_PX;
}

/** Whether an element is a chip, or a row of them. */
export function isChips(element: Element): boolean {
  const children = elementsIn(element);
  return children.length > 0 && (isChip(element) || children.every(isChip));
}
