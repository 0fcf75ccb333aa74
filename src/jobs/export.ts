import { BYTE_ORDER_MARK, csvLine } from "../base/csv.ts";
import type { JobItem } from "../contract/jobs.ts";

/** Goes through all of a job's items in input order, a page at a time. */
export type ItemPages = () => AsyncIterable<JobItem[]>;

export const OWN_COLUMNS = ["index", "status", "committed", "result", "errorCode", "error", "runId"];
const MAX_RESULT_COLUMNS = 100;

const fieldsOf = (result: unknown): Map<string, unknown> =>
  new Map(typeof result === "object" && !Array.isArray(result) ? Object.entries(result ?? {}) : []);

/** A column for each var, then the outcome. A result that is an object also gets a column for each field. */
export async function* resultsAsCsv(pages: ItemPages): AsyncGenerator<string> {
  const varNames = new Set<string>();
  const fieldNames = new Set<string>();
  for await (const page of pages()) {
    for (const { vars, result } of page) {
      for (const name of Object.keys(vars)) varNames.add(name);
      for (const name of fieldsOf(result).keys()) if (fieldNames.size < MAX_RESULT_COLUMNS) fieldNames.add(name);
    }
  }
  const [names, fields] = [[...varNames], [...fieldNames]];
  const varColumns = names.map((name) => (OWN_COLUMNS.includes(name) ? `vars.${name}` : name));
  const [first, ...outcome] = OWN_COLUMNS;
  yield BYTE_ORDER_MARK + csvLine([first, ...varColumns, ...outcome, ...fields.map((name) => `result.${name}`)]);

  const lineOf = ({ index, vars, status, committed, result, error, runId }: JobItem): string => {
    const [given, found] = [fieldsOf(vars), fieldsOf(result)];
    const told = [status, committed, result, error?.code, error?.message, runId];
    return csvLine([index, ...names.map((name) => given.get(name)), ...told, ...fields.map((name) => found.get(name))]);
  };
  for await (const page of pages()) yield page.map(lineOf).join("");
}

export async function* resultsAsJsonLines(pages: ItemPages): AsyncGenerator<string> {
  for await (const page of pages()) yield page.map((item) => `${JSON.stringify(item)}\n`).join("");
}
