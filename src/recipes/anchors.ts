import type { PageFacts } from "../browser/types.ts";
import type { Anchor } from "../contract/recipes.ts";
import { same, tidy } from "../text/normalize.ts";
import { numberIn } from "../text/numbers.ts";
import { ANY, matchWhole, VALUE, type Values } from "./patterns.ts";

export type TextAndFields = Pick<PageFacts, "text" | "fields">;
export type Table = string[][];

/** A page's text, taken apart. */
export interface Layout {
  /** Rows of tables keep their place, as empty lines. */
  lines: string[];
  tables: Table[];
  fields: PageFacts["fields"];
}

export const isHeading = (line: string): boolean => /^#+ /.test(line);
export const withoutMark = (line: string): string => line.replace(/^#+ /, "");

export function layoutOf({ text, fields }: TextAndFields): Layout {
  const layout: Layout = { lines: [], tables: [], fields };
  let table: Table | undefined;
  for (const line of tidy(text).split("\n")) {
    const cells = line.startsWith("|") ? line.split(/(?<!\\)\|/).slice(1, -1) : [];
    layout.lines.push(cells.length > 0 ? "" : line.trim());
    if (cells.length === 0) table = undefined;
    else {
      if (table?.[0]?.length !== cells.length) {
        table = [];
        layout.tables.push(table);
      }
      table.push(cells.map((cell) => cell.replaceAll("\\|", "|").trim()));
    }
  }
  return layout;
}

/** The index of the column with this heading. Undefined if none or several have it. */
export function columnIn([head = []]: Table, heading: string): number | undefined {
  const places = head.flatMap((cell, at) => (same(cell, heading) ? [at] : []));
  return places.length === 1 ? places[0] : undefined;
}

/** The value that an anchor's pattern finds in one line or cell. */
export function valueIn(text: string, anchor: Anchor, vars: Values): string | number | undefined {
  const match = matchWhole(anchor.text, text, vars);
  const value = match?.value ?? match?.text;
  if (value === undefined || (anchor.as === "code" && !/\d|^[A-Z-]{4,}$/.test(value))) return undefined;
  return anchor.as === "number" ? numberIn(value, anchor.decimal) : value;
}

function cellsAt({ row, rowColumn, column }: Anchor, tables: Table[], vars: Values): string[] {
  const isKey = (cell = ""): boolean => row === undefined || matchWhole(row, cell, vars) !== undefined;
  return tables.flatMap((table) => {
    if (column === undefined) return table.flatMap((cells) => cells.filter((_, at) => at > 0 && isKey(cells[at - 1])));
    const at = columnIn(table, column);
    const keyAt = columnIn(table, rowColumn ?? "") ?? -1;
    const isWanted = (cells: string[]): boolean => (rowColumn === undefined ? cells.some(isKey) : isKey(cells[keyAt]));
    return at === undefined ? [] : table.slice(1).flatMap((cells) => (isWanted(cells) ? [cells[at] ?? ""] : []));
  });
}

/** For each row of a table that has a cell like `pattern`, the headings over such cells. */
export function columnsWith(pattern: string, { tables }: Layout, vars: Values): string[][] {
  return tables.flatMap(([head = [], ...rows]) =>
    rows
      .map((cells) => head.filter((_, at) => matchWhole(pattern, cells[at] ?? "", vars)))
      .filter((found) => found.length > 0),
  );
}

/** The lines before the first that matches `until`. `{{*}}` stands for the end of the page. */
function linesUpTo(until: string, lines: string[], vars: Values): string {
  const end = until === ANY ? lines.length : lines.findIndex((line) => matchWhole(until, withoutMark(line), vars));
  const own = lines.slice(0, Math.max(0, end));
  // A table's rows are empty lines here, and would be lost.
  return own.includes("") ? "" : own.join("\n");
}

/** The lines, cells or values that an anchor points at. */
function textsAt(anchor: Anchor, { lines, tables, fields }: Layout, vars: Values): string[] {
  const { field, row, column, after, until, within = 1 } = anchor;
  const fits = (line: string): boolean =>
    line !== "" &&
    (anchor.text === VALUE ? valueIn(line, anchor, vars) : matchWhole(anchor.text, line, vars)) !== undefined;
  if (field !== undefined) return fields.filter(({ name }) => same(name, field)).map(({ value }) => value);
  if (row !== undefined || column !== undefined) return cellsAt(anchor, tables, vars);
  if (after === undefined) return lines.filter(fits);
  return lines.flatMap((line, at) => {
    if (!line || !matchWhole(after, withoutMark(line), vars)) return [];
    if (until !== undefined) return [linesUpTo(until, lines.slice(at + 1), vars)];
    const following = lines.slice(at + 1, at + 1 + within);
    const end = following.findIndex(isHeading);
    const length = end < 0 ? undefined : end + Number(isHeading(anchor.text));
    return [following.slice(0, length).find(fits) ?? ""];
  });
}

/** The value at the anchors. Undefined unless each points at one value, and they all agree. */
export function readAnchors(anchors: Anchor[], layout: Layout, vars: Values): string | number | undefined {
  const values = anchors.map((anchor) => {
    const [text, ...others] = textsAt(anchor, layout, vars);
    const isOne = anchor.column === undefined ? others.every((other) => other === text) : others.length === 0;
    if (anchor.until !== undefined) return (isOne && text) || undefined;
    return text && isOne ? valueIn(text, anchor, vars) : undefined;
  });
  return values.every((value) => value === values[0]) ? values[0] : undefined;
}
