import type { JobFields } from "../../contract/jobs.ts";
import { readApart } from "./read-apart.ts";
import { badItems, keyOf, type Source } from "./source.ts";

/** A line can cost the CSV parser 15 µs, and be one byte long. */
const MOST_BYTES_READ_HERE = 16 * 1024;
const ZIP_START = "PK\x03\x04";
const OTHER_FORMATS: [start: string, what: string][] = [
  ["\xd0\xcf\x11\xe0", "an .xls workbook, or one with a password"],
  ["%PDF-", "a PDF"],
  ["\x1f\x8b", "a gzip archive"],
];

/** Goes by what a file holds, since its name and type are often wrong. `wanted` are the names that the task uses. */
export async function readItemFile(
  bytes: Uint8Array,
  wanted: string[],
  { sheet, encoding, columns = {} }: Pick<JobFields, "sheet" | "encoding" | "columns"> = {},
): Promise<Source> {
  const keys = new Set([...wanted, ...Object.values(columns)].map(keyOf));
  const start = String.fromCharCode(...bytes.subarray(0, 8));
  const other = OTHER_FORMATS.find(([mark]) => start.startsWith(mark));
  if (other) throw badItems(`The file is ${other[1]}. Save it as .xlsx with no password, or as "CSV UTF-8".`);

  const isWorkbook = start.startsWith(ZIP_START);
  if (isWorkbook || bytes.length > MOST_BYTES_READ_HERE)
    return readApart(bytes, { isWorkbook, keys: [...keys], sheet, encoding });
  // The detector of encodings is large, so a server does not load it before it needs it.
  return (await import("./text.ts")).readText(bytes, keys, encoding);
}
