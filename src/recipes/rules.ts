import type { Rule } from "../contract/recipes.ts";
import { momentOf } from "../text/dates.ts";
import { normalize, same } from "../text/normalize.ts";
import { amountsOf, decimalMarkOf, numberIn, writtenNumbers } from "../text/numbers.ts";
import { holdsName } from "../text/phrases.ts";

const CLOCK = /^(\d\d?):(\d\d)$/;

/** What each cell is worth as an amount or a time. Undefined unless all are of one kind and unit, and none reads two ways. */
function worthsOf(cells: string[]): number[] | undefined {
  if (cells.some((cell) => writtenNumbers(cell).length > 2)) return undefined;
  if (cells.every((cell) => CLOCK.test(cell))) return cells.map((cell) => Number(cell.replace(":", "")));
  const written = cells.map((cell) => writtenNumbers(cell)[0]?.written ?? "");
  const mark = written.map(decimalMarkOf).find(Boolean);
  const worths = cells.map((cell, at) => {
    const [likeliest] = amountsOf(cell);
    const size = numberIn(written[at] ?? "", mark);
    return likeliest === undefined || size === undefined ? Number.NaN : Math.sign(likeliest) * size;
  });
  // "1 day" and "3 days" are one unit; dollars and euros are not.
  const units = new Set(
    cells
      .map((cell) =>
        normalize(cell)
          .replace(/[\d.,'\s-]/g, "")
          .slice(0, 3),
      )
      .filter(Boolean),
  );
  return units.size > 1 || worths.some(Number.isNaN) ? undefined : worths;
}

/** Each way to read some cells as things that can be compared. Dates in digits may have two. */
function readingsOf(cells: string[]): number[][] {
  const asDates = (["dmy", "mdy"] as const).map((order) => cells.flatMap((cell) => momentOf(cell, order) ?? []));
  const whole = asDates.filter((moments) => moments.length === cells.length);
  if (asDates.some((moments) => moments.length > 0)) return whole;
  return [worthsOf(cells)].filter((worths) => worths !== undefined);
}

/**
 * The places of the cells that meet a rule. Undefined where code cannot tell: a cell is no amount or date, several are the least, or the two ways to read a date disagree.
 * `value` is the rule's, with vars filled in.
 */
export function rowsMeeting({ is }: Rule, value: string, cells: string[]): number[] | undefined {
  const where = (holds: (cell: string, at: number) => boolean): number[] =>
    cells.flatMap((cell, at) => (holds(cell, at) ? at : []));
  if (is === "any") return where(() => true);
  if (is === "=" || is === "!=") return where((cell) => same(cell, value) === (is === "="));
  if (is === "~") return where((cell) => holdsName(cell, value));
  const isExtreme = is === "min" || is === "max";
  function meeting(worths: number[]): number[] {
    if (isExtreme) return where((_, at) => worths[at] === Math[is](...worths));
    const limit = worths.at(-1) ?? 0;
    const signOf = (worth = 0): string => (worth === limit ? "=" : worth < limit ? "<" : ">");
    return where((_, at) => is.includes(signOf(worths[at])));
  }
  const [places, ...others] = readingsOf(isExtreme ? cells : [...cells, value]).map(meeting);
  const isCertain = others.every((each) => Bun.deepEquals(each, places)) && (!isExtreme || places?.length === 1);
  return isCertain ? places : undefined;
}
