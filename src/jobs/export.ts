import { BYTE_ORDER_MARK, csvLine } from "../base/csv.ts";
import type { JobItem } from "../contract/jobs.ts";

/** Goes through all of a job's items in input order, a page at a time. */
export type ItemPages = () => AsyncIterable<JobItem[]>;

const OWN_COLUMNS = ["index", "status", "committed", "result", "errorCode", "error", "runId"];
/** Added where `status` and `committed` alone would mislead: for a dry run, and for rows that the site refused. */
export const ARRIVED_COLUMN = "item.arrived";
const MAX_RESULT_COLUMNS = 100;
/**
 * The most columns for vars: `least`, or so many for each var of an average item. Items that share
 * no vars would otherwise make a table of little but commas.
 */
const VAR_COLUMNS = { least: 100, perVarOfAnItem: 4 };
const OTHER_VARS = "otherVars";

export const isOutcome = (name: string): boolean =>
  OWN_COLUMNS.includes(name) || name === ARRIVED_COLUMN || name.startsWith("result.");

export const varColumn = (name: string): string => (isOutcome(name) ? `vars.${name}` : name);

const fieldsOf = (result: unknown): Map<string, unknown> =>
  new Map(typeof result === "object" && !Array.isArray(result) ? Object.entries(result ?? {}) : []);

interface Columns {
  vars: string[];
  /** Some vars have no column of their own. */
  hasOthers: boolean;
  resultFields: string[];
  tellsArrival: boolean;
}

/** Reads all items once, to find the columns that they need. */
async function columnsOf(pages: ItemPages): Promise<Columns> {
  let tellsArrival = false;
  const varNames = new Set<string>();
  const fieldNames = new Set<string>();
  let [items, cells] = [0, 0];
  for await (const page of pages()) {
    items += page.length;
    for (const { vars, result, arrived, status, committed } of page) {
      tellsArrival ||= arrived === "no" && (committed || status === "succeeded");
      const names = Object.keys(vars);
      cells += names.length;
      for (const name of names) varNames.add(name);
      for (const name of fieldsOf(result).keys()) if (fieldNames.size < MAX_RESULT_COLUMNS) fieldNames.add(name);
    }
  }
  const mostNames = Math.max(VAR_COLUMNS.least, Math.ceil((VAR_COLUMNS.perVarOfAnItem * cells) / items));
  const vars = [...varNames].slice(0, mostNames);
  return { vars, hasOthers: vars.length < varNames.size, resultFields: [...fieldNames], tellsArrival };
}

/**
 * The rows of a results file, header first: the vars (any beyond the limit as JSON in one
 * column), the outcome, and each field of a result that is an object.
 */
export async function* resultRows(pages: ItemPages): AsyncGenerator<unknown[][]> {
  const { vars: names, hasOthers, resultFields: fields, tellsArrival } = await columnsOf(pages);
  const shown = new Set(names);
  const varColumns = names.map(varColumn);
  if (hasOthers) varColumns.push(OTHER_VARS);
  const [first, ...outcome] = OWN_COLUMNS;
  const last = [...fields.map((name) => `result.${name}`), ...(tellsArrival ? [ARRIVED_COLUMN] : [])];
  yield [[first, ...varColumns, ...outcome, ...last]];

  const rowOf = ({ index, vars, status, committed, result, error, runId, arrived }: JobItem): unknown[] => {
    const [given, found] = [fieldsOf(vars), fieldsOf(result)];
    const told = [status, committed, result, error?.code, error?.message, runId];
    const others = [...given].filter(([name]) => !shown.has(name));
    const otherVars = hasOthers ? [others.length > 0 ? Object.fromEntries(others) : null] : [];
    const rest = [...fields.map((name) => found.get(name)), ...(tellsArrival ? [arrived] : [])];
    return [index, ...names.map((name) => given.get(name)), ...otherVars, ...told, ...rest];
  };
  for await (const page of pages()) yield page.map(rowOf);
}

export async function* resultsAsCsv(pages: ItemPages): AsyncGenerator<string> {
  yield BYTE_ORDER_MARK;
  for await (const rows of resultRows(pages)) yield rows.map(csvLine).join("");
}

export async function* resultsAsJsonLines(pages: ItemPages): AsyncGenerator<string> {
  for await (const page of pages()) yield page.map((item) => `${JSON.stringify(item)}\n`).join("");
}
