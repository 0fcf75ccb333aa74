import type { ResultValue } from "../contract/recipes.ts";
import { columnIn, type Layout, readAnchors, valueIn } from "./anchors.ts";
import type { Values } from "./patterns.ts";

/** What a run has at its end. */
export interface Ending {
  layout: Layout;
  url: string;
  files: string[];
  vars: Values;
}

function readTable(columns: NonNullable<ResultValue["table"]>, { layout, vars }: Ending): unknown[] | undefined {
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

export function readValue(source: Omit<ResultValue, "path">, ending: Ending): unknown {
  const { layout, vars, url, files } = ending;
  if (source.anchors) return readAnchors(source.anchors, layout, vars);
  if (source.table) return readTable(source.table, ending);
  if (source.var !== undefined) return vars.get(source.var);
  return source.is && { url, files, file: files.length === 1 ? files[0] : undefined, true: true }[source.is];
}

function placed(holder: unknown, [key, ...rest]: ResultValue["path"], value: unknown): unknown {
  if (key === undefined) return value;
  if (typeof key === "number") {
    const list: unknown[] = Array.isArray(holder) ? [...holder] : [];
    list[key] = placed(list[key], rest, value);
    return list;
  }
  const entries = new Map(Object.entries(holder ?? {}));
  return Object.fromEntries(entries.set(key, placed(entries.get(key), rest, value)));
}

/** A result read afresh, or the path of the first value that is not where it was. */
export function readResult(values: ResultValue[], ending: Ending): { result: unknown } | { missing: string } {
  let result: unknown;
  for (const { path, ...source } of values) {
    const value = readValue(source, ending);
    if (value === undefined) return { missing: ["result", ...path].join(".") };
    result = placed(result, path, value);
  }
  return { result };
}
