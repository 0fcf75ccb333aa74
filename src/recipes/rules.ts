import type { Rule } from "../contract/recipes.ts";
import { momentOf } from "../text/dates.ts";
import { normalize, same } from "../text/normalize.ts";
import { amountsOf, decimalMarkOf, numberIn, writtenNumbers } from "../text/numbers.ts";
import { holdsName } from "../text/phrases.ts";

const CLOCK = /^(\d\d?):(\d\d)$/;

/** Each cell as an amount or a time of day. Undefined if units differ or a cell is ambiguous. */
function magnitudesOf(cells: string[]): number[] | undefined {
  if (cells.some((cell) => writtenNumbers(cell).length > 2)) return undefined;
  if (cells.every((cell) => CLOCK.test(cell))) return cells.map((cell) => Number(cell.replace(":", "")));
  const written = cells.map((cell) => writtenNumbers(cell)[0]?.written ?? "");
  const mark = written.map(decimalMarkOf).find(Boolean);
  const magnitudes = cells.map((cell, at) => {
    const [likeliest] = amountsOf(cell);
    const size = numberIn(written[at] ?? "", mark);
    return likeliest === undefined || size === undefined ? Number.NaN : Math.sign(likeliest) * size;
  });
  // "1 day" and "3 days" are one unit; dollars and euros are not.
  const unitOf = (cell: string): string =>
    normalize(cell)
      .replace(/[\d.,'\s-]/g, "")
      .slice(0, 3);
  const units = new Set(cells.map(unitOf).filter(Boolean));
  return units.size > 1 || magnitudes.some(Number.isNaN) ? undefined : magnitudes;
}

/** Each way to read cells as comparable numbers. Dates such as 03/04/2026 have two. */
function readingsOf(cells: string[]): number[][] {
  const asDates = (["dmy", "mdy"] as const).map((order) => cells.flatMap((cell) => momentOf(cell, order) ?? []));
  const whole = asDates.filter((moments) => moments.length === cells.length);
  if (asDates.some((moments) => moments.length > 0)) return whole;
  return [magnitudesOf(cells)].filter((magnitudes) => magnitudes !== undefined);
}

/**
 * The indexes of the cells that meet a rule. `value` is the rule's, with vars filled in. Undefined
 * where code cannot tell: a cell is no amount or date, several tie for the least, or day-first and
 * month-first disagree.
 */
export function rowsMeeting({ is }: Rule, value: string, cells: string[]): number[] | undefined {
  const where = (holds: (cell: string, at: number) => boolean): number[] =>
    cells.flatMap((cell, at) => (holds(cell, at) ? at : []));
  if (is === "any") return where(() => true);
  if (is === "=" || is === "!=") return where((cell) => same(cell, value) === (is === "="));
  if (is === "~") return where((cell) => holdsName(cell, value));
  const isExtreme = is === "min" || is === "max";
  function meeting(magnitudes: number[]): number[] {
    if (isExtreme) return where((_, at) => magnitudes[at] === Math[is](...magnitudes));
    const limit = magnitudes.at(-1) ?? 0;
    function signOf(magnitude = 0): string {
      if (magnitude === limit) return "=";
      return magnitude < limit ? "<" : ">";
    }
    return where((_, at) => is.includes(signOf(magnitudes[at])));
  }
  const [places, ...others] = readingsOf(isExtreme ? cells : [...cells, value]).map(meeting);
  const isCertain = others.every((each) => Bun.deepEquals(each, places)) && (!isExtreme || places?.length === 1);
  return isCertain ? places : undefined;
}
