// Turns rows of cells into items, whether they come from separated values or from a sheet.
import { badItems, keyOf, type SourceItem } from "./source.ts";

/** The header is looked for among so many rows. */
export const SAMPLE_ROWS = 50;
const FIGURE = /^[\p{Sc}+-]?\s?\d[\d\s.,:/%\p{Sc}-]*$/u;
const TOTAL = /^((grand )?totals?|sum|summe|gesamt|合计|总计):?$/i;
const BRACKETED = /^[([（].*[)\]）]$/;
const LONGEST_UNIT = 16;

/** A row that holds anything. */
export interface Row extends Pick<SourceItem, "place" | "dates"> {
  number: number;
  cells: string[];
}

export const filled = ({ cells }: Row): number => cells.filter(Boolean).length;
const widthOf = ({ cells }: Row): number => cells.findLastIndex(Boolean) + 1;

/** With no names to go by, the header is the first row that is as long as most and more than half filled. */
function headerByShape(rows: Row[]): Row | undefined {
  const byLength = [...Map.groupBy(rows, (row) => row.cells.length).values()];
  const [usual = []] = byLength.sort((a, b) => b.length - a.length || (b[0]?.number ?? 0) - (a[0]?.number ?? 0));
  const fullest = Math.max(...usual.map(filled));
  const isTitle = (row: Row): boolean => filled(row) <= fullest / 2 || row.cells.length < Math.min(fullest, 3);
  return rows.find((row) => !isTitle(row));
}

/** The header among a file's first rows, and how many of the task's names it has. `keys` are those names' keys. */
export function findHeader(rows: Row[], keys: Set<string>): { header?: Row; named: number } {
  const namesIn = (row: Row): number => new Set(row.cells.map(keyOf)).intersection(keys).size;
  const named = Math.max(0, ...rows.map(namesIn));
  return { header: named > 0 ? rows.find((row) => namesIn(row) === named) : headerByShape(rows), named };
}

function namesOf(header: Row, keys: Set<string>): string[] {
  const figure = header.cells.find((cell) => FIGURE.test(cell));
  if (figure && !header.cells.some((cell) => keys.has(keyOf(cell)))) {
    throw badItems(`${header.place} should be the header, but holds "${figure}". Put a name above each column.`);
  }
  const names = header.cells.slice(0, widthOf(header)).map((name) => name.replace(/\s+/g, " ").trim());
  const lastPlaces = new Map(names.map((name, at) => [name, at]));
  const twice = names.find((name, at) => name && lastPlaces.get(name) !== at);
  if (twice) throw badItems(`${header.place} names two columns "${twice}". Rename or remove one.`);
  return names;
}

function itemOf(row: Row, names: string[]): SourceItem {
  const { place, number, cells, dates } = row;
  // A first column without a name holds the row numbers that data frames write.
  const nameless = cells.findIndex((cell, at) => at > 0 && cell && !names[at]);
  if (nameless > 0) throw badItems(`${place} has a value in column ${nameless + 1}, which has no header. Name it.`);
  const vars = Object.fromEntries(names.flatMap((name, at) => (name ? [[name, cells[at] ?? ""]] : [])));
  return { place, row: number, vars, dates };
}

function refuseWidth(row: Row, width: number): void {
  if (row.cells.length >= width && widthOf(row) <= width) return;
  const count = Math.min(row.cells.length, Math.max(widthOf(row), width));
  const advice =
    count > width ? "Put quotes round a cell that holds the separator." : "Add the missing, even if empty.";
  throw badItems(`${row.place} has ${count} ${count === 1 ? "cell" : "cells"}, but the header has ${width}. ${advice}`);
}

function refuseTotal(last: Row | undefined): void {
  const [label = "", ...rest] = last?.cells.filter(Boolean) ?? [];
  if (TOTAL.test(label) && rest.length > 0 && rest.every((cell) => FIGURE.test(cell))) {
    throw badItems(`${last?.place} looks like a total, not an item. Remove it, or if it is an item, move it up.`);
  }
}

/** Units stand in brackets, or as short words above columns of figures. One such word beside a name is only a bad value. */
function holdsUnits(first: Row, below: Row[]): boolean {
  const written = first.cells.flatMap((cell, at) => (cell && !/^\p{Pd}$/u.test(cell) ? { cell, at } : []));
  if (below.length === 0 || first.cells.length < 2 || written.length === 0) return false;
  if (written.some(({ cell }) => FIGURE.test(cell))) return false;
  const isAboveFigures = ({ cell, at }: { cell: string; at: number }): boolean => {
    const column = below.map(({ cells }) => cells[at] ?? "").filter(Boolean);
    return cell.length <= LONGEST_UNIT && column.length > 0 && column.every((each) => FIGURE.test(each));
  };
  const units = new Set(written.filter(isAboveFigures).map(({ cell }) => cell));
  return units.size > 1 || written.every((each) => BRACKETED.test(each.cell) || isAboveFigures(each));
}

function refuseUnits([first, ...below]: Row[]): void {
  if (!first || !holdsUnits(first, below.slice(0, SAMPLE_ROWS))) return;
  const cells = first.cells.filter(Boolean).slice(0, 5).join(", ");
  throw badItems(
    `${first.place} looks like a row of units (${cells}), not an item. Remove it, or if it is an item, move it down.`,
  );
}

/** The rows below `header` as items. With `sameWidth`, a row must have as many cells as the header. */
export function itemsBelow(header: Row, rows: Row[], keys: Set<string>, { sameWidth = false } = {}): SourceItem[] {
  const names = namesOf(header, keys);
  // Files that were joined repeat their header.
  const isHeader = (row: Row): boolean => names.length > 1 && header.cells.every((cell, at) => row.cells[at] === cell);
  const body = rows.filter((row) => row.number > header.number && !isHeader(row));
  refuseTotal(body.at(-1));
  refuseUnits(body);
  return body.map((row) => {
    if (sameWidth) refuseWidth(row, names.length);
    return itemOf(row, names);
  });
}
