import { boxOf, shareColumn } from "./boxes.ts";
import { hearsItself, isListenedFor } from "./hook-link.ts";
import { closest, lineage } from "./tree.ts";

export const CELLS = "td,[role=cell],[role=gridcell]";
export const GRIDS = "[role=grid],[role=treegrid]";
export const COLUMN_HEADERS = "th[scope=col],thead :is(th,td),tr:not(:has(td)) > th,[role=columnheader]";

/** What heads a cell's column. A grid may keep its headers in a table of their own, so it goes by where they are drawn. */
export function headerOf(cell: Element): Element | undefined {
  const table = closest(cell, `${GRIDS},[role=table]`) ?? cell.closest("table");
  if (!table || cell.matches(COLUMN_HEADERS)) return undefined;
  const { x, width, bottom } = boxOf(cell);
  const middle = new DOMRect(x + width / 2, 0, 1, 1);
  const headers = table instanceof HTMLTableElement ? (table.tHead ?? table.rows[0]) : table;
  const isOver = (header: Element): boolean => shareColumn(middle, boxOf(header)) && boxOf(header).top < bottom;
  return [...(headers?.querySelectorAll(COLUMN_HEADERS) ?? [])].findLast(
    (header) => header.textContent.trim() && isOver(header),
  );
}

/** The cell that an element is in, if the page may open an editor in it. */
export function editableCell(element: Element): Element | undefined {
  const cell = closest(element, CELLS);
  if (!cell || cell.matches(`${COLUMN_HEADERS},[aria-readonly=true]`)) return undefined;
  const inward = lineage(element).slice(0, lineage(element).indexOf(cell) + 1);
  const listens = inward.some((at) => hearsItself(at, "click")) || isListenedFor(element, "doubleClick");
  const isInGrid = cell.role === "gridcell" || closest(cell, GRIDS) !== undefined;
  return (listens || isInGrid || cell.hasAttribute("tabindex")) && !closest(element, "a[href],button")
    ? cell
    : undefined;
}
