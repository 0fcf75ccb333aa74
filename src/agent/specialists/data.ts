import { z } from "zod";
import { csvCell } from "../../base/csv.ts";
import { isRecord } from "../../base/json.ts";
import { plain } from "../../text/normalize.ts";
import { amountOf, rounded, sumOf } from "../../text/numbers.ts";
import type { RunContext } from "../context.ts";
import { listed } from "../text.ts";
import { ground } from "../verifier/grounding.ts";
import { sourcesOf } from "../verifier/sources.ts";
import { answerWithData, defineTool, StepFailure } from "./tool.ts";

const OPERATIONS = ["count", "sum", "average", "min", "max", "sort", "filter", "unique", "csv"] as const;
/** Only forms that cannot be misread: 03/04/2031 can. */
const DATE = /^(?:\d{4}-\d\d-\d\d|\d\d? [a-z]{3,9},? \d{4}|[a-z]{3,9} \d\d?,? \d{4})/i;
const CONDITION = /^\s*(.*?)\s*(<=|>=|!=|=|<|>|~)\s*(.*?)\s*$/s;

/** A row's field, also one level down, where `fan_out` puts it. */
function cellOf(row: unknown, field: string | undefined): unknown {
  if (!field || !isRecord(row)) return row;
  if (field in row) return row[field];
  return isRecord(row.data) ? row.data[field] : undefined;
}

/** A cell as a comparable number, if it is a date or an amount. */
function magnitudeOf(cell: unknown): number | undefined {
  const text = String(cell);
  const time = DATE.test(text) ? Date.parse(text) : Number.NaN;
  if (!Number.isNaN(time)) return time;
  return /^(?:[A-Z]{3} ?|\W*)\d/.test(text) ? amountOf(cell) : undefined;
}

function compare(a: unknown, b: unknown): number {
  const [first, second] = [magnitudeOf(a), magnitudeOf(b)];
  if (first !== undefined && second !== undefined) return first - second;
  return plain(String(a)).localeCompare(plain(String(b)), "en", { numeric: true });
}

function cellsOf(rows: unknown[], field: string | undefined): unknown[] {
  const cells = rows.map((row) => cellOf(row, field));
  if (rows.length > 0 && cells.every((cell) => cell === undefined)) {
    throw new StepFailure("invalid_request", `No row has "${field}". The first is ${JSON.stringify(rows[0])}.`);
  }
  return cells;
}

function filtered(rows: unknown[], where: string): unknown[] {
  const [, field, sign = "", quotedValue = ""] = where.match(CONDITION) ?? [];
  if (!sign) throw new StepFailure("invalid_request", 'Write where as "field < value", with =, !=, <, <=, >, >= or ~.');
  const value = quotedValue.replace(/^(["'])(.*)\1$/, "$2");
  const cells = cellsOf(rows, field);
  return rows.filter((_, index) => {
    if (sign === "~") return plain(String(cells[index])).includes(plain(value));
    const order = compare(cells[index], value);
    if (sign === "!=") return order !== 0;
    if (order === 0) return sign.includes("=");
    return sign.includes(order < 0 ? "<" : ">");
  });
}

function amounts(rows: unknown[], field: string | undefined): number[] {
  return cellsOf(rows, field).map((cell) => {
    const amount = amountOf(cell);
    if (amount === undefined) throw new StepFailure("invalid_request", `${JSON.stringify(cell)} is not one number.`);
    return amount;
  });
}

function csvOf(rows: unknown[]): string {
  const records = rows.map((row) => (isRecord(row) ? row : { value: row }));
  const columns = [...new Set(records.flatMap(Object.keys))];
  // A negative amount copied from a page stays a number.
  const cell = (value: unknown): string =>
    typeof value === "string" && /^-[\d.]+$/.test(value) ? value : csvCell(value);
  return [columns, ...records.map((row) => columns.map((column) => row[column]))]
    .map((line) => line.map(cell).join(","))
    .join("\n");
}

export function compute(op: (typeof OPERATIONS)[number], rows: unknown[], field?: string): unknown {
  const sorted = (): unknown[] => {
    cellsOf(rows, field);
    return rows.toSorted((a, b) => compare(cellOf(a, field), cellOf(b, field)));
  };
  const operations: Record<typeof op, () => unknown> = {
    count: () => rows.length,
    sum: () => sumOf(amounts(rows, field)),
    average: () => (rows.length > 0 ? rounded(sumOf(amounts(rows, field)) / rows.length) : null),
    min: () => sorted().at(0) ?? null,
    max: () => sorted().at(-1) ?? null,
    sort: sorted,
    filter: () => rows,
    unique: () => [...Map.groupBy(rows, (row) => JSON.stringify(cellOf(row, field))).values()].map(([first]) => first),
    csv: () => csvOf(rows),
  };
  return operations[op]();
}

/** The latest list that a step left, so that a count and then a sum both see it. */
function heldRows({ trace }: RunContext): unknown[] {
  const lists = trace.steps.map(({ data }) => (isRecord(data) ? Object.values(data).find(Array.isArray) : data));
  const rows = lists.findLast(Array.isArray);
  if (!rows) throw new StepFailure("invalid_request", "There is no list to work on. Give rows, or extract one first.");
  return rows;
}

export const computeTool = defineTool({
  type: "compute",
  traits: { specialist: "data", onlyLooks: true, informs: true, answers: "site" },
  description: 'for any count or sum, on copied rows or the last extract; where: "price < 10"',
  fields: {
    op: z.enum(OPERATIONS),
    rows: z.array(z.unknown()).optional(),
    field: z.string().optional(),
    where: z.string().optional(),
    descending: z.boolean().optional(),
    limit: z.int().min(1).optional(),
  },
  aliases: { rows: ["values", "items", "data"] },
  async perform({ op, rows: given, field, where, descending, limit }, { run }) {
    // The verifier trusts what compute returns, so the rows must come from a page or the task.
    const texts = [...sourcesOf(run).map(({ raw }) => raw), run.request.task ?? "", ...run.vars.values()];
    const { invented } = ground(given, texts);
    if (invented.length > 0)
      throw new StepFailure("not_verified", `${listed(invented)} is on no page that the run saw.`);
    const rows = given ?? heldRows(run);
    const value = compute(op, where ? filtered(rows, where) : rows, field);
    if (!Array.isArray(value)) return answerWithData(value);
    return answerWithData((descending ? value.toReversed() : value).slice(0, limit));
  },
});
