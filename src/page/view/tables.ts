import { boxOf } from "../dom/boxes.ts";
import { elementsIn, lineage } from "../dom/tree.ts";
import { asDrawn } from "./order.ts";

const MAX_SPAN = 20;
const MAX_ROW_TEXT = 3000;
const ARIA_CELLS = "[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]";
const MAX_CLIMB = 10;

/** A row of data, as against one of a table that only lays the page out. */
export function isDataRow(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.display !== "table-row" && element.role !== "row") return false;
  const hasColumns = element.childElementCount > 1 || element.querySelectorAll(ARIA_CELLS).length > 1;
  if (!hasColumns && !element.parentElement?.querySelector("th")) return false;
  return !element.querySelector("table,h1,h2,iframe") && (element.textContent ?? "").length < MAX_ROW_TEXT;
}

const isShown = (cell: Element): boolean =>
  !cell.matches("script,template") && getComputedStyle(cell).display !== "none";

/** Columns of a row that a cell further up spans into. */
function spannedFromAbove(row: HTMLTableRowElement): Set<number> {
  const earlier: Element[] = [];
  for (let at = row.previousElementSibling; at && earlier.length < MAX_SPAN; at = at.previousElementSibling)
    earlier.unshift(at);
  if (!earlier.some((at) => at.querySelector(":scope > [rowspan]"))) return new Set();
  let reach: number[] = [];
  for (const at of earlier) {
    let column = 0;
    for (const cell of at instanceof HTMLTableRowElement ? at.cells : []) {
      while ((reach[column] ?? 0) > 0) column++;
      for (let span = 0; span < Math.min(cell.colSpan, MAX_SPAN); span++) reach[column++] = cell.rowSpan;
    }
    reach = reach.map((rows) => rows - 1);
  }
  return new Set(reach.flatMap((rows, column) => (rows > 0 ? [column] : [])));
}

/** A row's cells by column, with null where another cell spans, so that the columns line up. */
export function cellsOf(row: Element): (Element | null)[] {
  if (!(row instanceof HTMLTableRowElement)) {
    const cells = [...row.querySelectorAll(ARIA_CELLS)];
    return asDrawn((cells.length > 0 ? cells : elementsIn(row)).filter(isShown));
  }
  const taken = spannedFromAbove(row);
  const columns: (Element | null)[] = [];
  for (const cell of [...row.cells].filter(isShown)) {
    while (taken.has(columns.length)) columns.push(null);
    columns.push(cell);
    for (let span = 1; span < Math.min(cell.colSpan, MAX_SPAN); span++) columns.push(null);
  }
  return columns;
}

/** A grid with frozen headers blanks its own, and draws copies over them from another table. */
export function frozenCopyOf(header: Element): Element | undefined {
  const inner = header.localName === "th" ? (header.firstElementChild ?? header) : undefined;
  if (!inner || getComputedStyle(inner).visibility === "visible") return undefined;
  const [table, box] = [header.closest("table"), boxOf(header)];
  const grid = lineage(header)
    .slice(0, MAX_CLIMB)
    .find((at) => !table?.contains(at) && at.querySelectorAll("table").length > 1);
  const isCopy = (other: Element): boolean => {
    if (table?.contains(other) || other.textContent !== header.textContent) return false;
    return Math.abs(boxOf(other).left - box.left) < 3 || Math.abs(boxOf(other).top - box.top) < 3;
  };
  return [...(grid?.querySelectorAll("th") ?? [])].find(isCopy);
}
