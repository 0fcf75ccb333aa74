import type { SQL, SQLWrapper } from "drizzle-orm";
import { lt, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { invalid, type LegworkError } from "../base/errors.ts";
import { MB } from "../base/units.ts";
import type { Page, PageQuery } from "../contract/lists.ts";

/** Makes a page of rows that were fetched with a limit of one more than asked, which shows whether more follow. */
export function pageOf<Row>(rows: Row[], { limit }: PageQuery, cursorOf: (row: Row) => string | number): Page<Row> {
  const data = rows.slice(0, limit);
  const last = data.at(-1);
  return { data, nextCursor: last && rows.length > limit ? String(cursorOf(last)) : null };
}

/** A page ends early once its entries weigh this much. It always holds one, however large. */
export const PAGE_BYTES = 4 * MB;

/** The size of a row's text, which SQLite knows without reading it. */
export function bytesOf(...columns: SQLWrapper[]): SQL<number> {
  const sizes = columns.map((column) => sql`coalesce(octet_length(${column}), 0)`);
  return sql<number>`${sql.join(sizes, sql` + `)}`;
}

/** How many of the first rows fit into `most` bytes, and what they weigh. The first always does. */
export function fitting(rows: { bytes: number }[], most: number): { count: number; bytes: number } {
  let [count, bytes] = [0, 0];
  for (const row of rows) {
    if (count > 0 && bytes + row.bytes > most) break;
    count++;
    bytes += row.bytes;
  }
  return { count, bytes };
}

/** Awaited before so many bytes are loaded. */
export type PaceLoad = (bytes: number) => Promise<void>;

/** The first rows of one query, as their sizes or whole. */
export interface SizedQuery<Row> {
  sizes(limit: number): Promise<{ bytes: number }[]>;
  load(limit: number): Promise<Row[]>;
  cursorOf(row: Row): string | number;
  pace?: PaceLoad;
}

/** A page of rows that may be large: none is loaded that the page has no room for. */
export async function pageBySize<Row>({ limit }: PageQuery, rows: SizedQuery<Row>): Promise<Page<Row>> {
  const sizes = await rows.sizes(limit + 1);
  const { count, bytes } = fitting(sizes.slice(0, limit), PAGE_BYTES);
  await rows.pace?.(bytes);
  const data = await rows.load(count);
  const last = data.at(-1);
  // A row that was added at the front meanwhile has pushed another off the page.
  const hasMore = sizes.length > count || (await rows.sizes(count + 1)).length > count;
  return { data, nextCursor: last && hasMore ? String(rows.cursorOf(last)) : null };
}

const noCursor = (): LegworkError =>
  invalid("cursor", "This is no cursor of this list. Pass the `nextCursor` of the page before, as it is.");

/** A cursor that holds a row number; the start if there is none. */
export function numberIn({ cursor }: PageQuery): number {
  if (cursor && !/^\d{1,15}$/.test(cursor)) throw noCursor();
  return Number(cursor ?? 0);
}

/** The rows after a cursor that holds an id, in a list that has the newest first. */
export function idsBefore(column: SQLiteColumn, prefix: string, { cursor }: PageQuery): SQL | undefined {
  if (!cursor) return undefined;
  // The schedule that the settings keep is the one thing whose id is not made up.
  const isId = new RegExp(`^${prefix}_[\\da-f]{32}$`).test(cursor) || (prefix === "sch" && cursor === "sch_default");
  if (!isId) throw noCursor();
  return lt(column, cursor);
}

/** Any text could be a name, so a cursor that holds one is marked. */
export const nameCursor = ({ name }: { name: string }): string => `name_${Buffer.from(name).toString("base64url")}`;

/** Earlier servers gave the bare name, which still counts if the list has an entry of that name. */
export async function nameIn({ cursor }: PageQuery, find: (name: string) => Promise<unknown>): Promise<string> {
  if (!cursor) return "";
  const name = Buffer.from(cursor.replace("name_", ""), "base64url").toString();
  if (nameCursor({ name }) === cursor) return name;
  if (await find(cursor)) return cursor;
  throw noCursor();
}
