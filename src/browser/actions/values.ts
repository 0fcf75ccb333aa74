import type { DatePart } from "../../page/dom/split-fields.ts";
import { monthIn } from "../../text/dates.ts";
import { fold, normalize } from "../../text/normalize.ts";
import { amountsOf } from "../../text/numbers.ts";
import { quote, rejected } from "./step.ts";

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/** An amount with at most a sign, a currency or a unit beside it. */
const amountsIn = (text: string): number[] => (/^\D{0,8}\d[\d.,'\s]*\D{0,4}$/.test(text) ? amountsOf(text) : []);

export const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}\p{M}\p{Extended_Pictographic}]/gu, "");

function isSubsequence(part: string, whole: string): boolean {
  let at = 0;
  for (const unit of whole.split("")) if (unit === part[at]) at++;
  return at === part.length;
}

/** Whether a field that shows `shown` holds `wanted`. A mask may add punctuation or a dialling code; it may not cut, clamp or rescale. */
export function holdsValue(shown: string, wanted: string, exactly = false): boolean {
  const unify = (text: string): string => text.replace(/\r\n?/g, "\n").replace(/\u00a0/g, " ");
  if (unify(shown) === unify(wanted)) return true;
  if (exactly) return false;
  const [actual, asked] = [unify(shown).trim().toUpperCase(), unify(wanted).trim().toUpperCase()];
  const isCode = /\p{L}|^0\d/u.test(asked);
  const [askedAmount] = isCode ? [] : amountsIn(asked);
  const shownAmounts = amountsIn(actual);
  // "1250" shown as "12.50" has only gained a point, but is another amount. "1.250" may be either.
  if (askedAmount !== undefined && shownAmounts.length > 0) return shownAmounts.includes(askedAmount);
  const national = /^\+\d{1,3}[ (-](.*)$/.exec(actual)?.[1];
  if (national && /^\d{7,}$/.test(lettersOf(asked)) && lettersOf(national) === lettersOf(asked))
    return !/^[+-]/.test(asked);
  if (lettersOf(actual) !== lettersOf(asked)) return false;
  if (asked.includes("\n")) {
    // An editor may space its paragraphs as it likes, but may not break a line elsewhere.
    const lettersByLine = (text: string): string => text.split("\n").map(lettersOf).filter(Boolean).join("\n");
    return lettersByLine(actual) === lettersByLine(asked) && isSubsequence(asked.replace(/[^\S\n]/g, ""), actual);
  }
  // The separators in a phone or card number are the mask's to choose.
  const needsItsMarks = askedAmount !== undefined && (askedAmount < 0 || !Number.isInteger(askedAmount));
  const separatorsOnly = /^[A-Z]{0,2}[\d\s()+./-]*$/.test(asked) && !needsItsMarks;
  return separatorsOnly || isSubsequence(asked.replace(/\s/g, ""), actual);
}

/** As `holdsValue` for a field of several lines, where no mask is at work: a mark that was added is damage. */
export function holdsLines(shown: string, wanted: string, keepsIndent: boolean): boolean {
  const linesOf = (text: string): string[] =>
    text
      .split(/\r\n?|\n/)
      .filter((line) => line.trim())
      .map((line) => (keepsIndent ? (/^\s*/.exec(line)?.[0] ?? "") : "") + normalize(line));
  if (Bun.deepEquals(linesOf(shown), linesOf(wanted))) return true;
  const isAmount = /^[^\p{L}\n]*$/u.test(wanted) && !/[[{(]/.test(wanted);
  return isAmount && holdsValue(shown, wanted);
}

/** Exports write a day with no time as its midnight. */
const withoutMidnight = (text: string): string =>
  text.replace(/(?:,? +|T)(?:0?0:00(?::00(?:\.0+)?)?|12:00(?::00)? ?am)$/i, "");

function dateParts(text: string): (string | number | undefined)[] | undefined {
  if (/^\d\d?([-/.])\d\d?\1\d\d$/.test(text)) {
    throw rejected(`${quote(text)} could be read in several orders; write the date as YYYY-MM-DD.`).because(
      "ambiguous_date",
    );
  }
  const yearFirst = /^(\d{4})[-/.年] ?(\d{1,2})[-/.月] ?(\d{1,2})日?$/.exec(text);
  if (yearFirst) return yearFirst.slice(1);
  const [, first = "", second = "", year] = /^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})$/.exec(text) ?? [];
  const couldBothBeMonths = Number(first) <= 12 && Number(second) <= 12;
  if (year && couldBothBeMonths && Number(first) !== Number(second)) {
    throw rejected(`${quote(text)} could be day first or month first; write the date as YYYY-MM-DD.`).because(
      "ambiguous_date",
    );
  }
  if (year) return Number(first) > 12 ? [year, second, first] : [year, first, second];
  const words =
    /^(?:(\d{1,2})(?:st|nd|rd|th)?[ -])?([a-z]{3})[a-z]*\.?(?: (\d{1,2})(?:st|nd|rd|th)?)?,?[ -](\d{4})$/i.exec(text);
  const month = MONTHS.indexOf(words?.[2]?.toLowerCase() ?? "") + 1;
  return words && month ? [words[4], month, words[1] ?? words[3]] : undefined;
}

/** A value in the one form that a native date or time input takes. Only what has a single reading is converted. */
export function forPicker(type: string, value: string): string {
  const text = value.trim();
  const padded = (part: string | number | undefined): string => String(part).padStart(2, "0");
  if (type === "date") return dateParts(withoutMidnight(text))?.map(padded).join("-") ?? text;
  const [, hour, rest, half] = (type === "time" && /^(\d{1,2})((?::\d\d){1,2}) ?(?:([ap])\.?m\.?)?$/i.exec(text)) || [];
  const withTime = (_: string, time: string): string => `T${forPicker("time", time)}`;
  if (!hour) return type === "datetime-local" ? text.replace(/ (.*)/, withTime) : text;
  return padded(half ? (Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : hour) + rest;
}

export interface Day {
  year: number;
  month: number;
  day: number;
}

const ISO_DAY = /(?<!\d)(\d{4})-(\d\d)-(\d\d)(?!\d)/g;

/** The day that a value is, or the two that begin and end a range. None if it is anything else. */
export function daysIn(value: string): Day[] {
  const written = [...forPicker("date", value).matchAll(ISO_DAY)];
  const rest = forPicker("date", value).replace(ISO_DAY, "");
  const isOnlyDays = written.length === 1 ? rest === "" : written.length === 2 && /^\D{1,6}$/.test(rest);
  return isOnlyDays
    ? written.map(([, year, month, day]) => ({ year: Number(year), month: Number(month), day: Number(day) }))
    : [];
}

/** Whether a text shows a day, in whatever order and language. Its year may be left out. */
export function showsDay(text: string, { year, month, day }: Day): boolean {
  const numbers = (fold(text).match(/\d+/g) ?? []).map(Number);
  const take = (wanted: number): boolean =>
    numbers.includes(wanted) && numbers.splice(numbers.indexOf(wanted), 1).length > 0;
  const words = text.split(/[^\p{L}\p{M}]+/u);
  const hasMonth = words.some((word) => monthIn(word) === month) || take(month);
  if (!hasMonth || !take(day)) return false;
  const showsYear = take(year) || take(year % 100);
  return showsYear || numbers.every((number) => number < 1000);
}

/** What each segment gets of a date, a time or both. Undefined if the value is neither. */
export function partsOfMoment(value: string, hasPeriod: boolean): Partial<Record<DatePart, string>> | undefined {
  const [, date = "", time = ""] = /^(.*?)[T ]?((?<![\d:])\d\d?:\d\d.*)?$/.exec(value.trim()) ?? [];
  const [, year, month, day] = /^(\d{4})-(\d\d)(?:-(\d\d))?$/.exec(forPicker("date", date)) ?? [];
  const [, hours, minute, second] = /^(\d\d):(\d\d)(?::(\d\d))?$/.exec(forPicker("time", time)) ?? [];
  const hasUnreadPart = (date && !year) || (time && !hours);
  if (hasUnreadPart || !(year || hours)) return undefined;
  const onClock = `${Number(hours) % 12 || 12}`.padStart(2, "0");
  const period = Number(hours) < 12 ? "am" : "pm";
  return { year, month, day, minute, second, ...(hours && (hasPeriod ? { hour: onClock, period } : { hour: hours })) };
}

/** A date in the form that a field's placeholder asks for, such as DD.MM.YYYY. Undefined for any other value or field. */
export function inFormatOf(placeholder: string, value: string): string | undefined {
  const [, year = "", month = "", day = ""] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(withoutMidnight(value)) ?? [];
  const isPattern =
    /^(\p{L})\1+([-./] ?)(\p{L})\3+\2(\p{L})\4+$/u.test(placeholder) &&
    /mm/i.test(placeholder) &&
    /(\p{L})\1{3}/u.test(placeholder);
  if (!year || !isPattern) return undefined;
  return placeholder.replace(/\p{L}+/gu, (part) => {
    if (part.length === 4) return year;
    return /mm/i.test(part) ? month : day;
  });
}
