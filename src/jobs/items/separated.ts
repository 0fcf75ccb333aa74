import { CsvError, type Options, parse } from "csv-parse/sync";
import { MB } from "../../base/units.ts";
import { MAX_ITEMS } from "../../contract/jobs.ts";
import { badItems, type SourceItem } from "./source.ts";
import { filled, findHeader, itemsBelow, type Row, SAMPLE_ROWS } from "./table.ts";

const DELIMITERS = [",", ";", "\t", "|"];
/** Reading stops here. It leaves room for titles and repeated headers. */
const MOST_ROWS = 2 * MAX_ITEMS;
/** Each item holds the header's names again. */
const MOST_BYTES_OF_NAMES = 50 * MB;

interface Layout {
  delimiter: string;
  header: Row;
  /** Compared from the left: the task's names that the header has, several columns, rows that fit, columns. */
  merits: number[];
}

const breaksIn = (cells: string[]): number => cells.join("").split("\n").length - 1;
/** `="007"` is how exports keep a spreadsheet from dropping the zeros. */
const unwrap = (cell: string): string => /^="([^"]*)"$/.exec(cell)?.[1] ?? cell;

/** The rows that hold anything, and the error that ended them early. */
function rowsOf(text: string, options: Options): { rows: Row[]; error?: CsvError; line: number } {
  const rows: Row[] = [];
  let line = 1;
  let number = 1;
  const keep = (cells: string[]): null => {
    if (cells.some((cell) => cell.trim())) rows.push({ place: `Line ${line}`, number, cells: cells.map(unwrap) });
    if (rows.length > MOST_ROWS) throw badItems(`A job takes ${MAX_ITEMS} items at most. Split the file.`);
    line += 1 + breaksIn(cells);
    number++;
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

function layoutWith(delimiter: string, text: string, keys: Set<string>): Layout[] {
  const { rows } = rowsOf(text, { delimiter, to: SAMPLE_ROWS });
  const { header, named } = findHeader(rows, keys);
  if (!header) return [];
  const body = rows.filter((row) => row.number > header.number);
  const fitting = body.filter((row) => row.cells.length === header.cells.length).length;
  const isTable = filled(header) > 1 && fitting >= body.length / 2 && body.length > 0;
  return [{ delimiter, header, merits: [named, Number(isTable), fitting, filled(header)] }];
}

function byMerit(a: Layout, b: Layout): number {
  return a.merits.map((merit, at) => (b.merits[at] ?? 0) - merit).find(Boolean) ?? 0;
}

/** Reads CSV and its relatives. `keys` are those of the task's names: they show which row is the header. */
export function readSeparated(content: string, keys: Set<string>): SourceItem[] {
  const [declaration = "", declared] = /^"?sep=([^"\r\n])"?(?=[\r\n])/i.exec(content) ?? [];
  const text = content.slice(declaration.length).replace(/(?<!\r)\r*\n|\r/g, "\n");
  const [layout] = (declared ? [declared] : DELIMITERS).flatMap((each) => layoutWith(each, text, keys)).sort(byMerit);

  const { rows, error, line } = rowsOf(text, { delimiter: layout?.delimiter ?? "," });
  if (error)
    throw badItems(`Line ${line} has a quote that is not closed at its cell's end. Write a quote in a cell as "".`);
  if (JSON.stringify(layout?.header.cells ?? []).length * rows.length > MOST_BYTES_OF_NAMES)
    throw badItems(
      `The header, repeated for each row, comes to more than ${MOST_BYTES_OF_NAMES / MB} MB. Split the file.`,
    );
  return layout ? itemsBelow(layout.header, rows, keys, { sameWidth: true }) : [];
}
