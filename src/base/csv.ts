const FORMULA = /^[\t\r]|^\s*[=+\-@＝＋－＠]/;

/** A value as the text of a cell: nothing for null, and JSON for what is not a string. */
export function cellText(value: unknown): string {
  if (typeof value === "string") return value;
  return value === null || value === undefined ? "" : JSON.stringify(value);
}

/** A spreadsheet takes text that starts like a formula as one, unless an apostrophe comes first. */
export function csvCell(value: unknown): string {
  if (typeof value === "number") return String(value);
  const text = cellText(value);
  const inert = FORMULA.test(text) ? `'${text}` : text;
  // Semicolons and tabs too: in some locales they part cells, and a formula could follow one.
  return /[",;\t\r\n]|^\s|\s$/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** Takes off the apostrophe that `csvCell` puts on. */
export const unguarded = (cell: string): string =>
  cell.startsWith("'") && FORMULA.test(cell.slice(1)) ? cell.slice(1) : cell;

export const csvLine = (cells: unknown[]): string => `${cells.map(csvCell).join(",")}\r\n`;

/** Excel reads a file without this mark as Windows-1252. */
export const BYTE_ORDER_MARK = "\ufeff";
