import { CsvError, type Options, parse } from "csv-parse/sync";
import { badItems, keyOf, type SourceItem } from "./source.ts";

const DELIMITERS = [",", ";", "\t", "|"];
/** The header is looked for among so many rows. */
const SAMPLE_ROWS = 50;
const FIGURE = /^[\p{Sc}+-]?\s?\d[\d\s.,:/%\p{Sc}-]*$/u;
const TOTAL = /^((grand )?totals?|sum|summe|gesamt|合计|总计):?$/i;

interface Row {
  line: number;
  cells: string[];
}

interface Layout {
  delimiter: string;
  header: Row;
  /** Compared from the left: the task's names that the header has, several columns, rows that fit, columns. */
  merits: number[];
}

const filled = ({ cells }: Row): number => cells.filter(Boolean).length;
const widthOf = ({ cells }: Row): number => cells.findLastIndex(Boolean) + 1;
const breaksIn = (cells: string[]): number => cells.join("").split("\n").length - 1;
/** `="007"` is how exports keep a spreadsheet from dropping the zeros. */
const unwrap = (cell: string): string => /^="([^"]*)"$/.exec(cell)?.[1] ?? cell;

/** The rows that hold anything, and the error that ended them early. */
function rowsOf(text: string, options: Options): { rows: Row[]; error?: CsvError; line: number } {
  const rows: Row[] = [];
  let line = 1;
  const keep = (cells: string[]): null => {
    if (cells.some((cell) => cell.trim())) rows.push({ line, cells: cells.map(unwrap) });
    line += 1 + breaksIn(cells);
    return null;
  };
  try {
    parse(text, { record_delimiter: "\n", relax_column_count: true, trim: true, on_record: keep, ...options });
    return { rows, line };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // A quote within a cell (5" nail) has one reading. One that opens a cell and does not close it has none.
    const isWithinCell = error.code === "INVALID_OPENING_QUOTE" && !options.relax_quotes;
    return isWithinCell ? rowsOf(text, { ...options, relax_quotes: true }) : { rows, error, line };
  }
}

/** With no names to go by, the header is the first row that is as long as most and more than half filled. */
function headerByShape(rows: Row[]): Row | undefined {
  const byLength = [...Map.groupBy(rows, (row) => row.cells.length).values()];
  const [usual = []] = byLength.sort((a, b) => b.length - a.length || (b[0]?.line ?? 0) - (a[0]?.line ?? 0));
  const fullest = Math.max(...usual.map(filled));
  const isTitle = (row: Row): boolean => filled(row) <= fullest / 2 || row.cells.length < Math.min(fullest, 3);
  return rows.find((row) => !isTitle(row));
}

function layoutWith(delimiter: string, text: string, keys: Set<string>): Layout[] {
  const { rows } = rowsOf(text, { delimiter, to: SAMPLE_ROWS });
  const named = (row: Row): number => new Set(row.cells.map(keyOf)).intersection(keys).size;
  const most = Math.max(0, ...rows.map(named));
  const header = most > 0 ? rows.find((row) => named(row) === most) : headerByShape(rows);
  if (!header) return [];
  const body = rows.filter((row) => row.line > header.line);
  const fitting = body.filter((row) => row.cells.length === header.cells.length).length;
  const isTable = filled(header) > 1 && fitting >= body.length / 2 && body.length > 0;
  return [{ delimiter, header, merits: [most, Number(isTable), fitting, filled(header)] }];
}

function byMerit(a: Layout, b: Layout): number {
  return a.merits.map((merit, at) => (b.merits[at] ?? 0) - merit).find(Boolean) ?? 0;
}

function namesOf(header: Row, keys: Set<string>): string[] {
  const figure = header.cells.find((cell) => FIGURE.test(cell));
  if (figure && !header.cells.some((cell) => keys.has(keyOf(cell)))) {
    throw badItems(`Line ${header.line} should be the header, but holds "${figure}". Put a name above each column.`);
  }
  const names = header.cells.slice(0, widthOf(header)).map((name) => name.replace(/\s+/g, " ").trim());
  const twice = names.find((name, at) => name && names.indexOf(name) < at);
  if (twice) throw badItems(`Line ${header.line} names two columns "${twice}". Rename or remove one.`);
  return names;
}

function itemOf(row: Row, names: string[]): SourceItem {
  const place = `Line ${row.line}`;
  if (row.cells.length < names.length || widthOf(row) > names.length) {
    const count = Math.min(row.cells.length, Math.max(widthOf(row), names.length));
    const advice =
      count > names.length ? "Put quotes round a cell that holds the separator." : "Add the missing, even if empty.";
    throw badItems(
      `${place} has ${count} ${count === 1 ? "cell" : "cells"}, but the header has ${names.length}. ${advice}`,
    );
  }
  // A first column without a name holds the row numbers that data frames write.
  const nameless = names.findIndex((name, at) => at > 0 && !name && row.cells[at]);
  if (nameless > 0) throw badItems(`${place} has a value in column ${nameless + 1}, which has no header. Name it.`);
  return { place, vars: Object.fromEntries(names.flatMap((name, at) => (name ? [[name, row.cells[at] ?? ""]] : []))) };
}

function refuseTotal(last: Row | undefined): void {
  const [label = "", ...rest] = last?.cells.filter(Boolean) ?? [];
  if (TOTAL.test(label) && rest.length > 0 && rest.every((cell) => FIGURE.test(cell))) {
    throw badItems(`Line ${last?.line} looks like a total, not an item. Remove it, or if it is an item, move it up.`);
  }
}

/** Reads separated values. `wanted` are the names that the task uses: they show which row is the header. */
export function readTable(content: string, wanted: string[]): SourceItem[] {
  const [declaration = "", declared] = /^"?sep=([^"\r\n])"?(?=[\r\n])/i.exec(content) ?? [];
  const text = content.slice(declaration.length).replace(/\r*\n|\r/g, "\n");
  const keys = new Set(wanted.map(keyOf));
  const [layout] = (declared ? [declared] : DELIMITERS).flatMap((each) => layoutWith(each, text, keys)).sort(byMerit);

  const { rows, error, line } = rowsOf(text, { delimiter: layout?.delimiter ?? "," });
  if (error)
    throw badItems(`Line ${line} has a quote that is not closed at its cell's end. Write a quote in a cell as "".`);
  if (!layout) return [];
  const { header } = layout;
  const names = namesOf(header, keys);
  refuseTotal(rows.at(-1));
  // Files that were joined repeat their header.
  const isHeader = (row: Row): boolean => names.length > 1 && header.cells.every((cell, at) => row.cells[at] === cell);
  return rows.filter((row) => row.line > header.line && !isHeader(row)).map((row) => itemOf(row, names));
}
