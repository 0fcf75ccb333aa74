import { z } from "zod";
import type { JobFields } from "../../contract/jobs.ts";
import { badItems, type SourceItem } from "./source.ts";

type DateOrder = NonNullable<JobFields["dateOrder"]>;

const NUMERIC_DATE = /^(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)\.?(?:,? +(\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?))?$/i;
/** A year of two digits is at most so far ahead, and otherwise lies in the past. */
const YEARS_AHEAD = 20;

function fullYear(year: string): string {
  if (year.length === 4) return year;
  const latest = new Date().getFullYear() + YEARS_AHEAD;
  return String(latest - ((latest - Number(year)) % 100));
}

/** A date such as 03/04/26 as YYYY-MM-DD, followed by its time if it has one. Undefined for any other text. */
export function isoDateOf(text: string, order: DateOrder): string | undefined {
  const [, first = "", , second = "", year, time] = NUMERIC_DATE.exec(text.trim()) ?? [];
  if (!year) return undefined;
  const [month, day] = order === "dmy" ? [second, first] : [first, second];
  const date = `${fullYear(year)}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  if (!z.iso.date().safeParse(date).success) return undefined;
  return time ? `${date} ${time}` : date;
}

/** In a column of dates, one that cannot be read in this order shows that the others would be read wrongly. */
export function checkDateOrder(items: SourceItem[], order: DateOrder): void {
  const cells = items.flatMap(({ place, vars, dates }) =>
    Object.entries(vars).map(([name, value]) => ({ place, name, text: String(value).trim(), dates })),
  );
  for (const column of Map.groupBy(cells, ({ name }) => name).values()) {
    const written = column.filter(({ text, dates }) => text && !dates?.[text]);
    const dated = written.filter(({ text }) => NUMERIC_DATE.test(text) && /\d{4}|\//.test(text));
    const wrong = dated.length > written.length / 2 && dated.find(({ text }) => !isoDateOf(text, order));
    if (!wrong) continue;
    const first = order === "dmy" ? "day" : "month";
    throw badItems(`${wrong.place}: "${wrong.text}" is no date when the ${first} comes first (dateOrder ${order}).`);
  }
}
