// Many sites answer a write with their list of records. Much of that page changes as the list grows.
import type { SiteAnswer } from "./answer.ts";

const MIN_ROWS = 4;
/** A smaller number may be how many records the write changed. */
const MIN_LENGTH = 10;
/** Whole numbers that are no part of a date, a time or an amount. */
const COUNTS = /(?<![\d.,:-])\d+(?![\d.,:-])/g;
export const CELL_BORDER = /(?<!\\)\|/;

export const isRow = (line: string): boolean => line.startsWith("|");

const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];
const pathOf = (url: string): string | undefined => URL.parse(url)?.pathname;

/** How many rows the answer lists. 0 unless it is another page, with a table of records. */
export function rowsListed({ from, url, shown }: SiteAnswer): number {
  const rows = shown.filter((line) => isRow(line) && line.split(CELL_BORDER).length > 4);
  return pathOf(from) !== pathOf(url) && rows.length >= MIN_ROWS ? rows.length : 0;
}

/** Whether a line such as "57 items" or "1 to 20 of 57" counts at least this many. */
export function countsAtLeast(line: string, least: number): boolean {
  const counts = isRow(line) ? [] : (line.match(COUNTS) ?? []);
  return counts.some((count) => Number(count) >= Math.max(least, MIN_LENGTH));
}

/** Whether the list says that it has more rows than it shows, so that the new one may be on a later page. */
export function hasMorePages(answer: SiteAnswer): boolean {
  const rows = rowsListed(answer);
  return rows > 0 && answer.shown.some((line) => countsAtLeast(line, rows + 1));
}

/** A row without the actions that follow a value in its cell while the pointer happens to rest on it. */
export function withoutRowActions(row: string, values: string[], controls: string[]): string {
  // By words, since a control's name may say more than it shows.
  const ofControls = new Set(controls.flatMap(wordsIn));
  const isActions = (text: string): boolean => wordsIn(text).every((word) => ofControls.has(word));
  function bare(cell: string): string {
    if (values.includes(cell.trim())) return cell;
    const value = values.find((each) => cell.startsWith(` ${each} `) && isActions(cell.slice(each.length + 2)));
    return value === undefined ? cell : ` ${value} `;
  }
  return isRow(row) ? row.split(CELL_BORDER).map(bare).join("|") : row;
}
