// A chip shows one choice of a list of several, with a cross that takes it off.
import { boxOf } from "./boxes.ts";
import { descendantsOf, lineage } from "./tree.ts";

const MAX_REMOVER_PX = 48;
const MAX_CHIP_PX = 50;
const MARKS = ["class", "aria-label", "title", "data-testid", "part", "name"];
/** Class names and test ids are the programmer's, whatever language the page speaks. */
const REMOVES = /remove|close|delete|cancel|dismiss|deselect|decline|xmark|times/i;

export function isRemover(element: Element): boolean {
  if (/^[×✕✖x]$/.test(element.textContent.trim())) return true;
  const marks = MARKS.map((name) => element.getAttribute(name)).join(" ");
  return REMOVES.test(marks) && Math.max(element.clientWidth, boxOf(element).width) < MAX_REMOVER_PX;
}

/** Whether a text beside a field is a chip: a painted box of its own with a cross in it. */
export function isChipBeside(text: Element, field: Element): boolean {
  const isOwnBox = (at: Element): boolean => !at.contains(field) && boxOf(at).height < MAX_CHIP_PX;
  const box = lineage(text).slice(0, 2).findLast(isOwnBox);
  if (!box || box.matches("label") || !box.parentElement?.contains(field)) return false;
  const { backgroundColor, borderTopWidth } = getComputedStyle(box);
  const isPainted = backgroundColor !== "rgba(0, 0, 0, 0)" || borderTopWidth !== "0px";
  return isPainted && descendantsOf(box, 8).some(isRemover);
}
