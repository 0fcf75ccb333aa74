import type { JobFields } from "../../contract/jobs.ts";
import { readJson } from "./json.ts";
import { readSeparated } from "./separated.ts";
import { badItems, keyOf, type Source } from "./source.ts";
import { readWorkbook } from "./workbook.ts";

/** The fence that comes along when data is copied from a chat, and a comment on top. Their line breaks stay. */
const WRAPPING = /^\s*?(```\w*|\/\/.*)|(?<=[\r\n])```\s*$/g;
const JSON_START = /^\s*(\{\s*["'}]|\[\s*([{["\]]|$))/;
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
  if (start.startsWith(ZIP_START)) return readWorkbook(bytes, keys, sheet);
  const other = OTHER_FORMATS.find(([mark]) => start.startsWith(mark));
  if (other) throw badItems(`The file is ${other[1]}. Save it as .xlsx with no password, or as "CSV UTF-8".`);

  // The detector is large, so a server does not load it before it needs it.
  const { text: whole, ...reading } = (await import("./decode.ts")).decodeText(bytes, encoding);
  const text = whole.replace(WRAPPING, "");
  if (/^\s*<(\?xml|!doctype|html|table)\b/i.test(text)) throw badItems("The file is HTML or XML. Save it as CSV.");
  return { ...reading, items: JSON_START.test(text) ? readJson(text) : readSeparated(text, keys) };
}
