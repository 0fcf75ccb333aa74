import { handles } from "../dom/handles.ts";
import { lineage } from "../dom/tree.ts";
import type { Handle, ListView } from "../protocol.ts";
import { findLists, findTables, LINK, type List } from "./find-lists.ts";
import { type Progress, pagerOf } from "./pager.ts";

const MAX_LISTS = 12;
const MAX_ROWS_SEEN = 2000;

export interface Wanted {
  /** The table to read is the one that has these columns. */
  columns?: string[];
  cards?: string;
}

function viewOf(list: List, items: Element[], columns?: string[]): ListView {
  const values = items.map(list.read);
  const head = columns ?? [...new Set([...(list.head ?? []), ...values.flatMap((each) => [...each.keys()])])];
  return { cards: list.cards, head, rows: values.map((each) => head.map((name) => each.get(name) ?? "")) };
}

const sizeOf = ({ items, read }: List): number => (items[0] ? items.length * read(items[0]).size : 0);

/** The largest lists of the document, for a learner to find a result or a choice in. */
export function lists(): ListView[] {
  const largest = findLists()
    .map((list) => ({ list, size: sizeOf(list) + (list.cards ? 0 : 1e6) }))
    .sort((a, b) => b.size - a.size);
  return largest.slice(0, MAX_LISTS).map(({ list }) => viewOf(list, list.items.slice(0, MAX_ROWS_SEEN)));
}

function chosen({ columns, cards }: Wanted): List[] {
  if (cards) return findLists(cards);
  const hasColumns = ({ head }: List): boolean =>
    columns?.every((name) => head?.includes(name.replace(LINK, ""))) ?? false;
  if (columns) {
    const fitting = findTables().filter(hasColumns);
    return fitting.length > 1 ? fitting.filter(({ items }) => items.length > 0) : fitting;
  }
  const tables = findTables().filter(({ items }) => items.length > 0);
  const candidates = tables.length > 0 ? tables : findLists();
  return candidates.sort((a, b) => sizeOf(b) - sizeOf(a)).slice(0, 1);
}

export interface ListPage extends ListView {
  /** How many items the page has. The first `skipped` are not in `rows`, as they have been read. */
  count: number;
  skipped: number;
  next?: { handle: Handle; name: string; isGuess: boolean };
}

/** One page of a list. `read` is how many of its items the caller has, and the last of those. */
export function listPage(
  wanted: Wanted,
  progress: Progress,
  read: { count: number; last: string },
): ListPage | "none" | "several" {
  const [list, another] = chosen(wanted);
  if (!list || another) return list ? "several" : "none";
  const lastRead = list.items.slice(read.count - 1, read.count);
  const hasGrown = read.count > 0 && JSON.stringify(viewOf(list, lastRead, wanted.columns).rows[0]) === read.last;
  const skipped = hasGrown && list.items.length > read.count ? read.count : 0;
  const view = viewOf(list, list.items.slice(skipped), wanted.columns);
  const pager = pagerOf(list.items, { ...progress, rows: progress.rows + view.rows.length });
  const next = pager && { handle: handles.numberOf(pager.control), name: pager.name, isGuess: pager.isGuess };
  return { ...view, count: list.items.length, skipped, next };
}

/** Brings what follows a list into view. A list that draws only the rows in view is moved by less than a screen. */
export function scrollList(wanted: Wanted): boolean {
  const last = chosen(wanted)[0]?.items.at(-1);
  if (!last) return false;
  const panes = lineage(last).filter((each) => each.scrollHeight > each.clientHeight + 4);
  const positions = (): string => panes.map(({ scrollTop }) => scrollTop).join();
  const before = positions();
  last.scrollIntoView({ block: "start", behavior: "instant" });
  return positions() !== before;
}
