import { badItems, lineAt } from "./source.ts";

const SAVE_AS = 'Save it as "CSV UTF-8" (File, Save As in Excel; File, Download in Google Sheets), and send that.';
const OTHER_FORMATS: [start: string, what: string][] = [
  ["PK\x03\x04", "a workbook (.xlsx, .ods, .numbers) or a zip archive"],
  ["\xd0\xcf\x11\xe0", "an .xls workbook, or one with a password"],
  ["%PDF-", "a PDF"],
  ["\x1f\x8b", "a gzip archive"],
  ["\xff\xfe\0\0", "UTF-32 text"],
  ["\0\0\xfe\xff", "UTF-32 text"],
];

/** Windows-1252 takes any bytes. These are signs that they meant something else: another script, or Mac Roman. */
const NOT_WESTERN = /[\x81\x8d\x8f\x90\x9d]|[^\0-\x7f\xa0]{4}|[a-z][ŽŸŠŒ]|[‡ˆ‚ƒ][a-z]|[a-z][³¹¿][a-z]|[ÂÃ][\x80-\xbf]/;

function decodeStrictly(bytes: Uint8Array, encoding: "utf-8" | "utf-16le" | "utf-16be"): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** By its mark, or else by the zero byte that goes with each separator and line break. */
function utf16Order(start: string): "utf-16le" | "utf-16be" | undefined {
  if (start.startsWith("\xff\xfe")) return "utf-16le";
  if (start.startsWith("\xfe\xff")) return "utf-16be";
  const zeros = [...start.matchAll(/\0/g)];
  if (zeros.length < start.length / 8) return undefined;
  return zeros.filter(({ index }) => index % 2 === 1).length > zeros.length / 2 ? "utf-16le" : "utf-16be";
}

function decodeWestern(bytes: Uint8Array): string {
  const text = new TextDecoder("windows-1252").decode(bytes);
  const odd = text.startsWith("ï»¿") ? /\ufffd/.exec(new TextDecoder().decode(bytes)) : NOT_WESTERN.exec(text);
  if (!odd) return text;
  throw badItems(`Line ${lineAt(odd.input, odd.index)} is neither UTF-8 nor Windows-1252 like the rest. ${SAVE_AS}`);
}

/** The text of a file in UTF-8, UTF-16 or Windows-1252. Anything else is refused, since it would be typed garbled. */
export function decodeText(bytes: Uint8Array): string {
  const start = String.fromCharCode(...bytes.subarray(0, 512));
  const format = OTHER_FORMATS.find(([mark]) => start.startsWith(mark));
  if (format) throw badItems(`The file is ${format[1]}. ${SAVE_AS}`);
  const order = start ? utf16Order(start) : undefined;
  const decoded = order ? decodeStrictly(bytes, order) : (decodeStrictly(bytes, "utf-8") ?? decodeWestern(bytes));
  // Old DOS programs end a file with Ctrl-Z, and files that were joined have a mark in the middle.
  const text = decoded?.replace(/^\ufeff+|\cZ$(?![\s\S])/gm, "");
  if (text === undefined || text.includes("\0")) throw badItems(`The file is not text, or is damaged. ${SAVE_AS}`);
  return text;
}
