// From what a target names to the field, or the fields, that take its value.

import { fold } from "../../text/normalize.ts";
import { withRole } from "../dom/aria.ts";
import { boxOf, gapBetween } from "../dom/boxes.ts";
import { editableCell } from "../dom/cells.ts";
import { editorsBySurface } from "../dom/code-editors.ts";
import { elementOf, handles } from "../dom/handles.ts";
import { roleOf } from "../dom/roles.ts";
import { boxesAround, capacityOf, type DatePart, dateAround, datePartsIn } from "../dom/split-fields.ts";
import { looksLikeBox } from "../dom/ticks.ts";
import { descendantsOf, elementsIn, focused, holds, lineage } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { isPresent } from "../find/presence.ts";
import { textOf } from "../names/text.ts";
import type { Handle } from "../protocol.ts";
import { controlWithin, kindOf } from "./fields.ts";

const MAX_SEARCHED = 300;
const MAX_CLIMB = 6;
const CHOICES = `input[type=checkbox],input[type=radio],${withRole("checkbox", "radio", "switch")}`;

export interface Holder {
  handle: Handle;
  /** A `cell` has to be opened first. An `opener` is no field, but may open a calendar. */
  as: "field" | "date" | "cell" | "opener";
}

const takesValue = (element: Element): boolean => !["other", "choice", "file"].includes(kindOf(element));
const fieldsIn = (holder: Element): Element[] =>
  descendantsOf(holder, MAX_SEARCHED, (one) => !takesValue(one)).filter((one) => takesValue(one) && isVisible(one));

export function fieldFor(handle: Handle): Holder | null {
  const element = elementOf(handle);
  const holder = (found: Element, as: Holder["as"] = "field"): Holder => ({ handle: handles.numberOf(found), as });
  const [editor] = [...editorsBySurface()].filter(([surface]) => holds(surface, element) || holds(element, surface));
  const [only, another] = fieldsIn(element);
  if (editor && !only) return holder(editor[1]);
  if (only && !another) return holder(only);
  const date = dateAround(element);
  if (date) return holder(date, "date");
  const [firstBox] = boxesAround(element);
  if (firstBox) return holder(firstBox);
  const cell = editableCell(element);
  if (cell) return holder(cell, "cell");
  return roleOf(element) &&
    !element.matches("form button:not([type]),[type=submit],a[href]") &&
    element.matches("[aria-haspopup],[aria-expanded]")
    ? holder(element, "opener")
    : null;
}

/** The parts of the date that an element is one of, or holds. */
export function dateParts(handle: Handle): [DatePart, Handle][] {
  const date = dateAround(elementOf(handle));
  return date ? [...datePartsIn(date)].map(([part, segment]) => [part, handles.numberOf(segment)]) : [];
}

/** The boxes of a code from this one on, with how many characters each takes. */
export function boxesFrom(handle: Handle): { handle: Handle; capacity: number }[] {
  const field = elementOf(handle);
  const boxes = boxesAround(field);
  const rest = boxes.slice(boxes.indexOf(field));
  return rest.map((box) => ({ handle: handles.numberOf(box), capacity: capacityOf(box, boxes.length) ?? 1 }));
}

/** The field that has opened in a cell, or over it. */
export function editorOf(handle: Handle): Handle | null {
  const cell = elementOf(handle);
  const active = focused();
  const isOver =
    active &&
    takesValue(active) &&
    isVisible(active) &&
    active.clientWidth > 11 &&
    gapBetween(boxOf(active), boxOf(cell)) < 0;
  const editor = isOver ? active : fieldsIn(cell)[0];
  return editor ? handles.numberOf(editor) : null;
}

/** Where a cell is. A grid may draw its cells anew after an edit, so it is found again by its place. */
export interface CellPlace {
  /** The cell and what holds it, nearest first, each with its place among its siblings. */
  steps: { handle: Handle; index: number }[];
  /** What the other cells of its row say. */
  others: string;
}

const othersOf = (cell: Element): string =>
  elementsIn(cell.parentElement)
    .filter((other) => other !== cell)
    .slice(0, 2)
    .map((other) => textOf(other))
    .join("|");

export function placeOfCell(handle: Handle): CellPlace {
  const cell = elementOf(handle);
  const stepOf = (at: Element) => ({ handle: handles.numberOf(at), index: elementsIn(at.parentElement).indexOf(at) });
  return { steps: lineage(cell).slice(0, MAX_CLIMB).map(stepOf), others: othersOf(cell) };
}

export function cellAt({ steps }: CellPlace): Handle | null {
  const kept = steps.findIndex(({ handle }) => handles.get(handle));
  let cell = handles.get(steps[kept]?.handle ?? -1);
  for (const { index } of steps.slice(0, kept).toReversed()) cell = elementsIn(cell)[index];
  return cell ? handles.numberOf(cell) : null;
}

/** Whether another record now stands at a cell's place. */
export function hasRowMoved(place: CellPlace): boolean {
  const cell = handles.get(cellAt(place) ?? -1);
  return !cell || othersOf(cell) !== place.others;
}

/** What a segment or a box holds. A placeholder such as "dd" is nothing. */
export function valueOfPart(handle: Handle): string {
  const part = elementOf(handle);
  if (part instanceof HTMLInputElement) return part.value;
  const text = fold(textOf(part)).replace(/[^\p{L}\d]/gu, "");
  const isEmpty =
    part.matches("[data-placeholder]:not([data-placeholder=false])") || /^(.)\1+$/.test(text.replace(/\d/g, ""));
  if (/^\d+$/.test(text)) return text;
  if (isEmpty) return "";
  return /^[ap]m$/.test(text) ? text : (part.ariaValueNow ?? text);
}

/** The checkbox, radio or switch that a target means: itself, the one of its label or row, or one that is only drawn. */
export function boxFor(handle: Handle): Handle | null {
  const element = elementOf(handle);
  if (kindOf(element) === "choice") return handle;
  const declared = controlWithin(handle, CHOICES, 3);
  if (declared !== null && isPresent(elementOf(declared))) return declared;
  return roleOf(element) === "clickable" && looksLikeBox(element) ? handle : declared;
}
