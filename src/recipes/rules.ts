import type { Rule } from "../contract/recipes.ts";
import { normalize, same } from "../text/normalize.ts";
import { amountsOf, decimalMarkOf, numberIn, writtenNumbers } from "../text/numbers.ts";
import { holdsName } from "../text/phrases.ts";

const ISO_DATE = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?$/;
const CLOCK = /^(\d\d?):(\d\d)$/;

/** What each cell is worth as an amount, a date or a time. Undefined unless all are of one kind and unit, and none reads two ways. */
function worthsOf(cells: string[]): number[] | undefined {
  if (cells.every((cell) => ISO_DATE.test(cell))) return cells.map((cell) => Date.parse(cell));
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

/**
 * The places of the cells that meet a rule. Undefined where code cannot tell: a cell is no amount, or several are the least.
 * `value` is the rule's, with vars filled in.
 */
export function rowsMeeting({ is }: Rule, value: string, cells: string[]): number[] | undefined {
  const where = (holds: (cell: string, at: number) => boolean): number[] =>
    cells.flatMap((cell, at) => (holds(cell, at) ? at : []));
  if (is === "any") return where(() => true);
  if (is === "=" || is === "!=") return where((cell) => same(cell, value) === (is === "="));
  if (is === "~") return where((cell) => holdsName(cell, value));
  if (is === "min" || is === "max") {
    const worths = worthsOf(cells);
    const best = worths && where((_, at) => worths[at] === Math[is](...worths));
    return best?.length === 1 ? best : undefined;
  }
  const worths = worthsOf(cells);
  const [limit] = worthsOf([value]) ?? [];
  if (!worths || limit === undefined) return undefined;
  const signOf = (worth = 0): string => (worth === limit ? "=" : worth < limit ? "<" : ">");
  return where((_, at) => is.includes(signOf(worths[at])));
}
