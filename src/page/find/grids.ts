import { lineage } from "../dom/tree.ts";
import { boxOf, shareColumn } from "../names/by-place.ts";

const MAX_CLIMB = 4;

/** What stands under a column's header, unless the header's own row has one of the candidates. */
function inColumnOf(text: Element, candidates: Element[]): Element[] {
  const header = text.closest("thead :is(th,td),tr:first-child > th + th,th[scope=col],[role=columnheader]");
  const table = header?.closest("table,[role=grid],[role=table]");
  if (!header || !table || candidates.some((one) => header.parentElement?.contains(one))) return [];
  const cellOf = (one: Element): Element => one.closest("td,[role=cell],[role=gridcell]") ?? one;
  const { x, width } = boxOf(header);
  const middle = new DOMRect(x + width / 2, 0, 1, 1);
  return candidates.filter((one) => table.contains(one) && shareColumn(middle, boxOf(cellOf(one))));
}

const isGroupTitle = (row: Element | null | undefined): boolean =>
  row instanceof HTMLTableRowElement && row.cells.length === 1 && (row.cells[0]?.colSpan ?? 1) > 1;

/** A record may take several rows: those that its cell spans, or those under its title across the table. */
function inRowsOf(text: Element, candidates: Element[]): Element[] {
  const cell = text.closest("td,th");
  const row = cell?.parentElement;
  if (!(cell instanceof HTMLTableCellElement) || !row) return [];
  // Where a table does not begin with one, such a row holds the details of the row above.
  const titles = isGroupTitle(row) && isGroupTitle(row.parentElement?.querySelector(":scope > tr:has(> td)"));
  if (cell.rowSpan < 2 && (!titles || candidates.some((one) => row.contains(one)))) return [];
  const rows = [row];
  for (let at = row.nextElementSibling; at instanceof HTMLElement; at = at.nextElementSibling) {
    if (titles ? isGroupTitle(at) : rows.length >= cell.rowSpan) break;
    rows.push(at);
  }
  return candidates.filter((one) => rows.some((each) => each.contains(one)));
}

/** The candidates that a table's shape gives to a text: by its column, or by the rows that it heads. */
export function inTableWith(text: Element, candidates: Element[]): Element[] {
  const column = inColumnOf(text, candidates);
  return column.length > 0 ? column : inRowsOf(text, candidates);
}

function areOneRow(a: Element, b: Element): boolean {
  const count = a.parentElement?.childElementCount ?? 0;
  if (count < 2 || a.parentElement === b.parentElement || count !== b.parentElement?.childElementCount) return false;
  const [one, other] = [boxOf(a), boxOf(b)];
  return one.height > 0 && Math.abs(one.top - other.top) < 2 && Math.abs(one.bottom - other.bottom) < 2;
}

/** Frozen columns are a list of their own beside the rest, with as many rows, at the same heights. */
export function inParallelRow(text: Element, candidates: Element[], container: Element): Element[] {
  const holdersOf = (element: Element): Element[] => {
    const chain = lineage(element);
    return chain.slice(0, Math.min(MAX_CLIMB, chain.indexOf(container) - 1));
  };
  const rows = holdersOf(text);
  return candidates.filter((one) => holdersOf(one).some((at) => rows.some((row) => areOneRow(row, at))));
}
