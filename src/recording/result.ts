// What the person pointed at, as the result of a run.
import { invalid } from "../base/errors.ts";
import { isRecord } from "../base/json.ts";
import type { Mark } from "../browser/record/gesture.ts";
import type { Anchor } from "../contract/recipes.ts";
import type { LearnedList } from "../recipes/learn/lesson.ts";
import { VALUE } from "../recipes/patterns.ts";
import { listFrom } from "../recipes/results.ts";
import { affinity } from "../recipes/words.ts";
import { decimalMarkOf, numberIn, writtenNumbers } from "../text/numbers.ts";
import { nameFor, takeName } from "./names.ts";
import type { Review } from "./review.ts";

type List = NonNullable<Mark["list"]>;
type Schema = Record<string, unknown> | undefined;

const LINK = " (link)";

const partOf = (schema: Schema, key: string): Schema => (isRecord(schema?.[key]) ? schema[key] : undefined);
const isNumeric = (schema: Schema): boolean =>
  [schema?.type].flat().some((type) => type === "number" || type === "integer");
const cellsOf = ({ head, rows }: List, column: string): string[] =>
  rows.map((row) => row[head.indexOf(column)] ?? "").filter(Boolean);

/** Those that say something. */
export const columnsOf = (list: List): string[] => list.head.filter((column) => cellsOf(list, column).length > 0);

/** A table's columns keep their headings. A card's pieces are called after their markup, such as `span.price`. */
export function everyColumn(list: List): Record<string, string> {
  const taken = new Set<string>();
  const keyOf = (column: string): string => (list.cards ? nameFor(column.replace(/^\w+\./, ""), "text") : column);
  const shown = columnsOf(list).filter((column) => !column.endsWith(LINK));
  return Object.fromEntries(shown.map((column) => [takeName(taken, keyOf(column)), column]));
}

/** The column for each key of a schema's items: by its name, or as the only one that is left of its kind. */
function columnsForSchema(list: List, properties: Record<string, unknown>): Record<string, string> {
  const free = new Set(Object.values(everyColumn(list)));
  const found: Record<string, string> = {};
  const offers = Object.keys(properties).flatMap((key) =>
    [...free].map((column) => ({ key, column, suits: affinity(key, column) })),
  );
  for (const { key, column, suits } of offers.sort((a, b) => b.suits - a.suits))
    if (suits > 0 && !Object.hasOwn(found, key) && free.delete(column)) found[key] = column;
  const columns = Object.keys(properties).map((key) => {
    const isNumbers = (column: string): boolean => cellsOf(list, column).every((cell) => numberIn(cell) !== undefined);
    const [only, another] = isNumeric(partOf(properties, key)) ? [...free].filter(isNumbers) : [];
    const column = found[key] ?? (another === undefined ? only : undefined);
    if (column !== undefined) return [key, column];
    throw invalid(
      "schema",
      `No column is called "${key}". Give the list's step its \`columns\`, of ${columnsOf(list).join(", ")}.`,
    );
  });
  return Object.fromEntries(columns);
}

function anchorOf(list: List, column: string, asNumber: boolean): Anchor {
  const cells = cellsOf(list, column);
  const [number] = asNumber ? writtenNumbers(cells[0] ?? "") : [];
  if (!number) return { column, text: VALUE };
  const marks = cells.flatMap((cell) => decimalMarkOf(writtenNumbers(cell)[0]?.written ?? "") ?? []);
  return { column, text: (cells[0] ?? "").replace(number.written, VALUE), as: "number", decimal: marks[0] };
}

function listOf(list: List, path: string[], chosen: Record<string, string> | undefined, schema: Schema): LearnedList {
  const properties = partOf(partOf(schema, "items"), "properties");
  const pairs = Object.entries(chosen ?? (properties ? columnsForSchema(list, properties) : everyColumn(list)));
  const [, stranger] = pairs.find(([, column]) => !list.head.includes(column)) ?? [];
  if (stranger !== undefined || pairs.length === 0)
    throw invalid("steps", `The list has no column "${stranger ?? ""}". It has ${columnsOf(list).join(", ")}.`);
  const columns = pairs.map(([key, column]) => ({
    key,
    anchor: anchorOf(list, column, isNumeric(partOf(properties, key))),
  }));
  const { cards, known } = list;
  const read = [...new Set(pairs.map(([, column]) => column))];
  const action = {
    type: "read_table" as const,
    columns: read,
    cards,
    known: known.filter((name) => !name.includes("{{")),
  };
  return { path, plan: { columns }, action, from: Number.POSITIVE_INFINITY };
}

/** An object with a key for each mark. A list by itself is the whole result. */
export function resultOf({ keys, edits, vars }: Review, schema: Schema): { result: unknown; list?: LearnedList } {
  const properties = partOf(schema, "properties");
  const isBare = keys.size === 1 && !properties;
  const result: Record<string, unknown> = {};
  let learned: LearnedList | undefined;
  for (const [{ id, mark }, key] of keys) {
    const { list, text = "" } = mark ?? {};
    const own = isBare ? schema : partOf(properties, key);
    if (!list) {
      result[key] = isNumeric(own) ? (numberIn(writtenNumbers(text)[0]?.written ?? "") ?? text) : text;
      continue;
    }
    learned = listOf(list, isBare ? [] : [key], edits.get(id)?.columns, own);
    const rows = list.rows.map((row) => Object.fromEntries(list.head.map((name, at) => [name, row[at] ?? ""])));
    result[key] = listFrom(learned.plan, rows, vars);
  }
  if (keys.size === 0) return { result: null };
  return { result: isBare && (learned || schema) ? Object.values(result)[0] : result, list: learned };
}
