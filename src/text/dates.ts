import { fold } from "./normalize.ts";

const LOCALES =
  "en de fr es pt it nl sv da nb fi pl cs sk hu ro bg el tr ru uk hr sl lt lv et ca id vi th hi ar he".split(" ");
/** As in 2030年4月3日. Latin letters between the numbers make it a code, such as a commit's hash. */
const YEAR_MONTH_DAY = /\d{4}[^\da-z]{1,2}\d\d?[^\da-z]{1,2}\d\d?[日일]?/gi;
const CLOCK = /\d\d?:\d\d(?::\d\d)? ?[ap]\.?m\b\.?/gi;

let written: RegExp | undefined;

/** The names of months and weekdays, as the runtime knows them, in and out of a date. */
function calendarNames(part: "month" | "weekday"): string {
  const days = Array.from({ length: 12 }, (_, at) => new Date(Date.UTC(2030, part === "month" ? at : 0, at + 1)));
  const forms = (["long", "short"] as const).flatMap((form) => [
    { [part]: form },
    { [part]: form, day: "numeric" as const },
  ]);
  const formats = LOCALES.flatMap((locale) =>
    forms.map((form) => new Intl.DateTimeFormat(locale, { ...form, timeZone: "UTC" })),
  );
  const parts = formats.flatMap((format) => days.flatMap((day) => format.formatToParts(day)));
  const names = parts.filter(({ type }) => type === part).map(({ value }) => fold(value).replace(/\.$/, ""));
  const longestFirst = [...new Set(names)].filter((name) => /\p{L}{3}/u.test(name)).sort((a, b) => b.length - a.length);
  return `(?:${longestFirst.map(RegExp.escape).join("|")})\\.?`;
}

/** Such as "now" and "3 minutes ago". */
function relativeTimes(): string {
  const units = ["second", "minute", "hour", "day", "week", "month", "year"] as const;
  const phrases = LOCALES.flatMap((locale) => {
    const format = new Intl.RelativeTimeFormat(locale, { numeric: "auto" });
    const past = units.flatMap((unit) => [-1, -2, -5, -21].map((count) => format.format(count, unit)));
    return locale === "en" ? [...past, format.format(0, "second")] : past;
  });
  const patterns = phrases.map((phrase) => fold(phrase).split(/\d+/).map(RegExp.escape).join(String.raw`\d+`));
  return [...new Set(patterns)].sort((a, b) => b.length - a.length).join("|");
}

const monthNames = new Map<string, Map<string, number>>();

/** The names of a locale's months, in and out of a date, with their numbers from 1. */
function monthsOf(locale: string): Map<string, number> {
  const known = monthNames.get(locale);
  if (known) return known;
  const names = new Map<string, number>();
  for (const month of ["long", "short"] as const) {
    for (const day of [undefined, "numeric"] as const) {
      const format = new Intl.DateTimeFormat(locale, { month, day, timeZone: "UTC", calendar: "gregory" });
      for (let number = 1; number <= 12; number++) {
        const name = format.formatToParts(Date.UTC(2030, number - 1)).find(({ type }) => type === "month")?.value;
        names.set(fold(name ?? "").replace(/\.$/, ""), number);
      }
    }
  }
  monthNames.set(locale, names);
  return names;
}

/** The number of the first month that a text names, in any common language. Languages differ, so the `likely` one goes first. */
export function monthIn(text: string, likely = "en"): number | undefined {
  const words = fold(text).match(/[\p{L}\p{M}]{3,}/gu) ?? [];
  const locales = [...LOCALES.filter((locale) => likely.startsWith(locale)), ...LOCALES];
  for (const locale of words.length > 0 ? locales : []) {
    const month = words.map((word) => monthsOf(locale).get(word)).find(Boolean);
    if (month) return month;
  }
  return undefined;
}

function writtenDates(): RegExp {
  const [month, weekday] = [calendarNames("month"), calendarNames("weekday")];
  const day = String.raw`\d\d?(?:st|nd|rd|th|er|\.)?`;
  const year = String.raw`(?:,? (?:de )?\d{4})?`;
  const date = `(?:${day} (?:de )?${month}|${month} ${day})${year}`;
  return new RegExp(String.raw`(?<![\p{L}\d])(?:(?:${weekday},? )?${date}|${relativeTimes()})(?![\p{L}\d])`, "gu");
}

/** Replaces the dates that are written in words or as "two days ago", in any common language, and times of day with am or pm. */
export function replaceDates(text: string, replacement: string): string {
  written ??= writtenDates();
  const found = [...fold(text).matchAll(written)];
  const inWords = found.reduceRight(
    (rest, { 0: date, index }) => rest.slice(0, index) + replacement + rest.slice(index + date.length),
    text,
  );
  const isUnspaced = (date: string): boolean => /\p{L}/u.test(date);
  return inWords.replace(YEAR_MONTH_DAY, (date) => (isUnspaced(date) ? replacement : date)).replace(CLOCK, replacement);
}

/** The moment that a date names, with its time of day if it has one. `order` is how to read one such as 03/04/2026. */
export function momentOf(text: string, order: "dmy" | "mdy"): number | undefined {
  const folded = fold(text);
  const [clock = "", hours = "0", minutes = "0", seconds = "0", half] =
    /(\d\d?):(\d\d)(?::(\d\d))? ?([ap](?=\.?m))?/.exec(folded) ?? [];
  const numbers = (folded.replace(clock, "").match(/\d+/g) ?? []).map(Number);
  const named = numbers.length === 2 ? monthIn(text) : undefined;
  const [a = 0, b = 0, c = 0] = numbers;
  const yearLast = order === "dmy" ? [c, b, a] : [c, a, b];
  const inDigits = a > 31 ? [a, b, c] : yearLast;
  const [year = 0, month = 0, day = 0] = named ? [Math.max(a, b), named, Math.min(a, b)] : inDigits;
  const hoursBefore = half === "p" ? 12 : 0;
  const hour = half ? (Number(hours) % 12) + hoursBefore : Number(hours);
  const moment = new Date(Date.UTC(year, month - 1, day, hour, Number(minutes), Number(seconds)));
  const isDate = year >= 1000 && (named !== undefined || numbers.length === 3) && month >= 1 && month <= 12;
  return isDate && moment.getUTCDate() === day ? moment.getTime() : undefined;
}
