import { decimalMarkOf, numberIn } from "../text/numbers.ts";

/** Only whole numbers have been entered, so how the site reads a decimal mark is not known. */
export const WHOLE_NUMBER = "0";

const ISO_DATE = /^(\d{4})-(\d\d)-(\d\d)$/;
const AMOUNT = /^-?\d[\d.,]*$/;
const NUMBER_FORMAT = /^0(?:([.,])(#|0+))?$/;

function asDate(value: string, format: string): string | undefined {
  const [, year, month = "", day = ""] = ISO_DATE.exec(value) ?? [];
  if (!year) return undefined;
  const parts: Record<string, string> = {
    YYYY: year,
    YY: year.slice(2),
    MM: month,
    M: String(Number(month)),
    DD: day,
    D: String(Number(day)),
  };
  return format.replace(/Y+|M+|D+/g, (part) => parts[part] ?? part);
}

function asNumber(value: string, mark: string | undefined, decimals: string): string | undefined {
  if (!AMOUNT.test(value) || (/^-?\d+$/.test(value) && !decimals.startsWith("0"))) return value;
  if (!mark) return undefined;
  // Where the value does not settle its decimal mark, a single use of the site's mark is one.
  const own = decimalMarkOf(value) ?? (value.split(mark).length === 2 ? mark : undefined);
  if (own === undefined && numberIn(value) === undefined) {
    const hasOneMark = /^[^.,]*[.,][^.,]*$/.test(value);
    return hasOneMark ? undefined : value;
  }
  const [whole = "", fraction = ""] = own ? value.split(own) : [value];
  const padded = decimals === "#" ? fraction : fraction.padEnd(decimals.length, "0");
  return whole.replace(/[.,]/g, "") + (padded && mark + padded);
}

/**
 * A var's value as a field wants it. A format is `0`, `0,#` or `0.00` for an amount, or such as `DD.MM.YYYY` for a date.
 * Undefined if writing it so would be a guess.
 */
export function formatted(given: string, format: string): string | undefined {
  const value = given.trim();
  if (value === "") return given;
  const number = NUMBER_FORMAT.exec(format);
  return number ? asNumber(value, number[1], number[2] ?? "") : asDate(value, format);
}

function dateFormatOf(value: string, typed: string): string | undefined {
  const marks = /^\d+(\D{1,2})\d+(\D{1,2})\d+(\D?)$/.exec(typed)?.slice(1);
  if (!marks) return undefined;
  const orders = ["D M Y", "M D Y", "Y M D"].map((order) => {
    const spellings = [
      ["DD", "MM", "YYYY"],
      ["D", "M", "YYYY"],
      ["DD", "MM", "YY"],
      ["D", "M", "YY"],
    ];
    const formats = spellings.map((parts) =>
      order
        .split(" ")
        .map((letter, at) => parts["DMY".indexOf(letter)] + (marks[at] ?? ""))
        .join(""),
    );
    return formats.find((format) => asDate(value, format) === typed);
  });
  // "03/03" fits both day-first and month-first, so it teaches neither.
  const [only, another] = orders.filter((format) => format !== undefined);
  return another ? undefined : only;
}

function numberFormatOf(value: string, typed: string): string | undefined {
  const mark = decimalMarkOf(typed);
  if (!mark || !AMOUNT.test(value) || !AMOUNT.test(typed)) return undefined;
  const decimals = "0".repeat(typed.length - typed.indexOf(mark) - 1);
  return [`0${mark}#`, `0${mark}${decimals}`].find((format) => formatted(value, format) === typed);
}

/** The format that turns a var's value into what was typed, if just one does. */
export function formatOf(value: string, typed: string): string | undefined {
  if (value.trim() === typed && ISO_DATE.test(typed)) return undefined;
  return dateFormatOf(value.trim(), typed) ?? numberFormatOf(value.trim(), typed);
}
