import { unescape as unescapeQuery } from "node:querystring";
import { substitute } from "../base/templates.ts";
import type { PageFacts } from "../browser/types.ts";
import type { ResultValue } from "../contract/recipes.ts";
import { columnIn, type Layout, layoutOf, readAnchors, valueIn } from "./anchors.ts";
import { matchWhole, type Values } from "./patterns.ts";
import { rowsMeeting } from "./rules.ts";

/** What a run has at its end. */
export interface FinalState {
  /** The pages seen since the last write, in order. */
  pages: PageFacts[];
  files: string[];
  vars: Values;
  /** What the last `read_table` read. */
  rows?: ListRow[];
}

export type ListRow = Record<string, string | null>;

/** The items of a list. Undefined if a cell is not of the kind that it was, or the rule cannot be run. */
export function listFrom(
  { columns, where }: NonNullable<ResultValue["list"]>,
  all: ListRow[],
  vars: Values,
): unknown[] | undefined {
  const limit = substitute(where?.value ?? "", (name) => vars.get(name));
  const ruleCells = where ? all.map((row) => row[where.column] ?? "") : [];
  const places = where ? rowsMeeting(where, limit, ruleCells) : all.keys();
  const items: unknown[] = [];
  for (const at of places ?? []) {
    const cells = columns.map(({ key = "", anchor, empty }) => {
      const cell = all[at]?.[anchor.column ?? ""];
      // A dash is how many tables say that a number is missing.
      const isEmpty = !cell || (anchor.as === "number" && /^[-–—]$/.test(cell));
      const blank = empty ? "" : null;
      return [key, isEmpty ? blank : valueIn(cell, anchor, vars)] as const;
    });
    if (cells.some(([, value]) => value === undefined)) return undefined;
    items.push(columns[0]?.key === undefined ? cells[0]?.[1] : Object.fromEntries(cells));
  }
  return places && items;
}

function readTable(columns: NonNullable<ResultValue["table"]>, layout: Layout, vars: Values): unknown[] | undefined {
  const [table, another] = layout.tables.filter((each) =>
    columns.every(({ anchor }) => columnIn(each, anchor.column ?? "") !== undefined),
  );
  if (!table || another || table.length < 2) return undefined;
  const rows = table.slice(1).map((cells) =>
    columns.map(({ key = "", anchor }) => {
      const cell = cells[columnIn(table, anchor.column ?? "") ?? -1] ?? "";
      return [key, valueIn(cell, anchor, vars)] as const;
    }),
  );
  if (rows.flat().some(([, value]) => value === undefined)) return undefined;
  return rows.map((cells) => (columns[0]?.key === undefined ? cells[0]?.[1] : Object.fromEntries(cells)));
}

/** An address as a path and a query, decoded. */
export const placeOf = (url: string): string => unescapeQuery(url.replace(/^\w+:\/\/[^/]*|#.*/g, ""));

/** The last view of the one address that matches `place`. With no `place`, the last page. */
function pageAt(place: string | undefined, { pages, vars }: FinalState): PageFacts | undefined {
  if (place === undefined) return pages.at(-1);
  const fitting = pages.filter(({ url }) => matchWhole(place, placeOf(url), vars));
  return new Set(fitting.map(({ url }) => url)).size === 1 ? fitting.at(-1) : undefined;
}

export function readValue(source: Omit<ResultValue, "path">, finalState: FinalState): unknown {
  const { vars, files } = finalState;
  const page = pageAt(source.page, finalState);
  if (!page) return undefined;
  if (source.anchors) return readAnchors(source.anchors, layoutOf(page), vars);
  if (source.list) return finalState.rows && listFrom(source.list, finalState.rows, vars);
  if (source.table) return readTable(source.table, layoutOf(page), vars);
  if (source.var !== undefined) return vars.get(source.var);
  return source.is && { url: page.url, files, file: files.length === 1 ? files[0] : undefined, true: true }[source.is];
}

/** A copy of `holder` with `value` set at a path. */
function withValueAt(holder: unknown, [key, ...rest]: ResultValue["path"], value: unknown): unknown {
  if (key === undefined) return value;
  if (typeof key === "number") {
    const list: unknown[] = Array.isArray(holder) ? [...holder] : [];
    list[key] = withValueAt(list[key], rest, value);
    return list;
  }
  const entries = new Map(Object.entries(holder ?? {}));
  return Object.fromEntries(entries.set(key, withValueAt(entries.get(key), rest, value)));
}

/** A result read afresh, or the path of the first value that is not where it was. */
export function readResult(values: ResultValue[], finalState: FinalState): { result: unknown } | { missing: string } {
  let result: unknown;
  for (const { path, ...source } of values) {
    const value = readValue(source, finalState);
    if (value === undefined) return { missing: ["result", ...path].join(".") };
    result = withValueAt(result, path, value);
  }
  return { result };
}
