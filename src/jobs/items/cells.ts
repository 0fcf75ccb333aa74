// A sheet's cells, as text.
import { type Cell, type CellValue, cellRef, type Sheet } from "hucre/xlsx";
import { format, getFormatDateInfo } from "numfmt";
import { badItems } from "./source.ts";
import type { Row } from "./table.ts";

/** These stand for "the reader's own short date", so the file does not say how they are shown. */
const LOCAL_FORMATS: Record<string, string> = { "m/d/yyyy": "yyyy-mm-dd", "m/d/yyyy h:mm": "yyyy-mm-dd hh:mm" };
const DAY_MS = 86_400_000;
/** The serial number that spreadsheets give to 1 January 1970. */
const UNIX_EPOCH = 25_569;
/** They count a 29 February 1900, so earlier serial numbers, durations among them, are one less. */
const FIRST_TRUE_SERIAL = 61;

function serialOf(date: Date): number {
  const serial = date.getTime() / DAY_MS + UNIX_EPOCH;
  return serial < FIRST_TRUE_SERIAL ? serial - 1 : serial;
}

const inFormat = (pattern: string, value: number): string =>
  format(pattern, value, { throws: false, invalid: String(value), overflow: String(value), nbsp: false }).trim();

function shownNumber(value: number, pattern = "General"): string {
  // A narrow column would show a long number as 1.23E+11, which nobody means to send.
  if (!/^(general|@)$/i.test(pattern)) return inFormat(pattern, value);
  return value.toLocaleString("en", { useGrouping: false, maximumSignificantDigits: 15 });
}

function shownDate(value: Date, pattern = "m/d/yyyy"): { text: string; date?: string } {
  const serial = serialOf(value);
  const { year, month, day, hours } = getFormatDateInfo(pattern);
  const date = year || month || day ? inFormat(hours ? "yyyy-mm-dd hh:mm" : "yyyy-mm-dd", serial) : undefined;
  return { text: inFormat(LOCAL_FORMATS[pattern] ?? pattern, serial), date };
}

function shown(value: CellValue, cell: Cell | undefined): { text: string; date?: string } {
  if (value instanceof Date) return shownDate(value, cell?.style?.numFmt);
  if (typeof value === "number") return { text: shownNumber(value, cell?.style?.numFmt) };
  if (typeof value === "boolean") return { text: value ? "TRUE" : "FALSE" };
  return { text: (value ?? "").replace(/\r\n?/g, "\n").trim() };
}

/** Why a cell has no value that could be sent. */
function faultOf(cell: Cell | undefined): string | undefined {
  if (cell?.type === "error") return `shows the error ${cell.value}. Mend or empty it.`;
  const wasNeverWorkedOut = cell?.formula !== undefined && cell.value === null;
  return wasNeverWorkedOut ? "has a formula with no result. Open the file in a spreadsheet, and save it." : undefined;
}

/** A cell that is merged over several rows belongs to each of them that holds anything else. */
function spreadMerges({ merges = [], rows, cells }: Sheet): void {
  let budget = rows.length * (rows[0]?.length ?? 0);
  for (const { startRow, endRow, startCol } of merges) {
    const value = rows[startRow]?.[startCol] ?? null;
    const cell = cells?.get(`${startRow},${startCol}`);
    for (const [offset, row] of rows.slice(startRow + 1, endRow + 1).entries()) {
      if (--budget < 0) throw badItems("The sheet's merged cells overlap, so the workbook is damaged.");
      if (value === null || row.every((each) => each === null)) continue;
      row[startCol] = value;
      if (cell) cells?.set(`${startRow + 1 + offset},${startCol}`, cell);
    }
  }
}

/** The rows that hold anything, with each cell as the sheet shows it. */
export function rowsOfSheet(sheet: Sheet): Row[] {
  spreadMerges(sheet);
  return sheet.rows.flatMap((values, at) => {
    const dates = new Map<string, string>();
    const cells = values.map((value, column) => {
      if (value === null) return "";
      const { text, date } = shown(value, sheet.cells?.get(`${at},${column}`));
      if (!date || date === text) return text;
      // Two cells of a row may show the same text and mean different days.
      if ((dates.get(text) ?? date) !== date) return date;
      dates.set(text, date);
      return text;
    });
    if (!cells.some(Boolean)) return [];
    return { place: `Row ${at + 1}`, number: at + 1, cells, dates: dates.size ? Object.fromEntries(dates) : undefined };
  });
}

/** Refuses a cell below the header that holds an error in place of a value, if its column is `needed`. */
export function refuseFaults(sheet: Sheet, header: Row, isNeeded: (name: string) => boolean): void {
  for (const [key, cell] of sheet.cells ?? []) {
    const fault = faultOf(cell);
    if (!fault) continue;
    const [row = 0, column = 0] = key.split(",").map(Number);
    if (row >= header.number && isNeeded(header.cells[column] ?? ""))
      throw badItems(`Row ${row + 1}: cell ${cellRef(row, column)} ${fault}`);
  }
}
