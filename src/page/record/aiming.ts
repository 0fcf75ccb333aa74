// How a control that a person used is found again. A person cannot be asked to try another way, as a model can.
import type { Target } from "../../contract/actions.ts";
import { CELLS } from "../dom/cells.ts";
import { handles } from "../dom/handles.ts";
import { closest, elementsIn } from "../dom/tree.ts";
import { describe } from "../find/describe.ts";
import { elementsFor } from "../find/locate.ts";
import { contextOf } from "../names/nearby.ts";
import type { Purpose } from "../protocol.ts";
import type { Deed } from "./types.ts";

const WEEK = 7;

/** The days of a calendar stand in rows too, but a week is no record. */
function isInWeek(element: Element): boolean {
  const cell = closest(element, CELLS);
  const cells = elementsIn(cell?.parentElement ?? null).slice(-WEEK);
  const days = cells.map(({ textContent }) => Number(/^\s*(\d\d?)(?!\d)/.exec(textContent)?.[1]));
  const follows = (day: number, at: number): boolean => {
    const before = days[at - 1];
    return before === undefined || day === before + 1 || (day === 1 && before >= 28);
  };
  return days.length === WEEK && days.every(follows);
}

/** By the first words of the part of the page that it has to itself, as for "New" under "Issues" and under "Users". */
function byOwnPart(element: Element, byName: Target & { name: string }, purpose: Purpose): Target[] {
  const near = contextOf(element, byName.name, elementsFor(byName, purpose).elements);
  const [found, another] = near ? elementsFor({ ...byName, near }, purpose).elements : [];
  return found === element && !another ? [{ ...byName, near }] : [];
}

export function aimAt(element: Element, purpose: Purpose): Pick<Deed, "target" | "control"> {
  const control = handles.numberOf(element);
  const target = describe(control, purpose);
  const { name, role, row, locators } = target;
  if (row && isInWeek(element)) delete target.row;
  if (name && !row && locators.length === 0)
    target.locators = byOwnPart(element, { name, ...(role !== "text" && { role }), exact: true }, purpose);
  return { target, control };
}
