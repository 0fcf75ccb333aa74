import type { Page, PageQuery } from "../contract/lists.ts";

/** Makes a page of rows that were fetched with a limit of one more than asked, which shows whether more follow. */
export function pageOf<Row>(rows: Row[], { limit }: PageQuery, cursorOf: (row: Row) => string | number): Page<Row> {
  const data = rows.slice(0, limit);
  const last = data.at(-1);
  return { data, nextCursor: last && rows.length > limit ? String(cursorOf(last)) : null };
}

/** A cursor that holds a row number; the start if there is none. */
export function numberIn({ cursor }: PageQuery): number {
  return Number.isSafeInteger(Number(cursor)) ? Number(cursor) : 0;
}
