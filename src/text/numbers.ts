// The one reader of written numbers.
import { fold } from "./normalize.ts";

export type DecimalMark = "." | ",";

/** A number as it is written, without its sign, in folded text. */
const WRITTEN_NUMBERS = /\d+(?:[.,']\d+| \d{3}(?!\d))*/g;

const FORMS: Record<DecimalMark, RegExp> = {
  ".": /^-?(?:\d+|\d{1,3}(?:[, ']\d{3})+|\d{1,2}(?:,\d\d)+,\d{3})(?:\.\d+)?$/,
  ",": /^-?(?:\d+|\d{1,3}(?:[. ']\d{3})+)(?:,\d+)?$/,
};
const MARKS = [".", ","] as const;

/** Arabic has marks of its own for decimals and thousands. */
const foldNumbers = (text: string): string => fold(text).replaceAll("٫", ".").replaceAll("٬", ",");

function read(folded: string, decimal: DecimalMark): number | undefined {
  if (!FORMS[decimal].test(folded)) return undefined;
  const [whole = "", fraction = "0"] = folded.split(decimal);
  return Number(`${whole.replace(/[^\d-]/g, "")}.${fraction}`);
}

/** Every way to read a text that is one number, the likeliest first: "1,234" is 1234 or 1.234. */
export function readingsOf(text: string): number[] {
  const folded = foldNumbers(text);
  return [...new Set(MARKS.flatMap((mark) => read(folded, mark) ?? []))];
}

/** A text that is one number. Without a known decimal mark, a number with two readings has none. */
export function numberIn(text: string, decimal?: DecimalMark): number | undefined {
  if (decimal) return read(foldNumbers(text), decimal);
  const [only, another] = readingsOf(text);
  return another === undefined ? only : undefined;
}

/** The decimal mark of a written number, if it can only be read with one. */
export function decimalMarkOf(text: string): DecimalMark | undefined {
  const [only, another] = MARKS.filter((mark) => numberIn(text, mark) !== undefined);
  return only && !another && text.includes(only) ? only : undefined;
}

/** The numbers in a text as they are written, each with its place. */
export function writtenNumbers(text: string): { written: string; at: number }[] {
  return [...foldNumbers(text).matchAll(WRITTEN_NUMBERS)].map(({ 0: written, index }) => ({ written, at: index }));
}

/** All the numbers that a text may be read to hold, without sign. "12 345" may be one or two. */
export function numbersIn(text: string): number[] {
  return writtenNumbers(text).flatMap(({ written }) => {
    const parts = written.includes(" ") ? written.split(" ") : [];
    const amounts = [written, ...parts].flatMap(readingsOf);
    // A date, a version or a list without spaces.
    return amounts.length > 0 ? amounts : written.split(/\D/).map(Number);
  });
}

/** Every reading of the one amount in a cell such as "€1,234.50" or "-12,5 kg". */
export function amountsOf(cell: string): number[] {
  const [first, second] = writtenNumbers(cell);
  if (!first || second) return [];
  const isNegative = /^[^\p{L}\d]*-|^\(.*\)$/u.test(fold(cell).trim());
  return readingsOf(first.written).map((amount) => (isNegative ? -amount : amount));
}

/** A number, or the likeliest reading of a cell's one amount. */
export function amountOf(value: unknown): number | undefined {
  if (typeof value === "number") return value;
  return typeof value === "string" ? amountsOf(value)[0] : undefined;
}

/** Without the noise of binary fractions. */
export const rounded = (amount: number): number => Number(amount.toPrecision(12));

export const sumOf = (amounts: number[]): number => rounded(amounts.reduce((sum, amount) => sum + amount, 0));
