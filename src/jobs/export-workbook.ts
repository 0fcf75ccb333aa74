import { writeXlsxStream } from "hucre/xlsx";
import { cellText } from "../base/csv.ts";
import { type ItemPages, resultRows } from "./export.ts";

/** Excel calls a workbook with a longer cell damaged. */
const MAX_CELL_LENGTH = 32_767;
const TEXT_COLUMN = { width: 18, numFmt: "@" };

function textOf(value: unknown): string {
  const text = cellText(value);
  return text.length > MAX_CELL_LENGTH ? `${text.slice(0, MAX_CELL_LENGTH - 1).toWellFormed()}…` : text;
}

/** The CSV's columns, with every cell as text: none is run as a formula, and 007 stays so when it is edited. */
export async function* resultsAsWorkbook(pages: ItemPages): AsyncGenerator<Uint8Array> {
  const batches = resultRows(pages);
  const [header = []]: unknown[][] = (await batches.next()).value ?? [];
  async function* rows(): AsyncGenerator<string[]> {
    for await (const batch of batches) yield* batch.map((cells) => cells.map(textOf));
  }
  const columns = header.map((name) => ({ ...TEXT_COLUMN, header: textOf(name) }));
  yield* writeXlsxStream(rows(), { name: "Results", columns, freezePane: { rows: 1 } });
}
