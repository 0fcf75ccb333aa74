import { BYTE_ORDER_MARK, csvLine } from "../../../src/base/csv.ts";
import { plural } from "../../../src/client/describe.ts";
import type { RunRequest, Session } from "../../../src/client/index.ts";
import { saveAs } from "../../../src/console/ui/save.ts";

export const SUMMARY: RunRequest = {
  task: "Summarise the page that is open.",
  forbid: ["submit", "download"],
  learn: false,
};

/** Saves the page's table, through all its pages, and says so. It needs no model. */
export async function saveTable(session: Session, title: string): Promise<string> {
  const { results } = await session.act([{ type: "read_table" }]);
  const rows = results[0]?.rows ?? [];
  if (rows.length === 0) throw new Error("This page's table has no rows.");
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const lines = [columns, ...rows.map((row) => columns.map((column) => row[column]))].map(csvLine);
  const name = `${
    title
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim()
      .slice(0, 60) || "table"
  }.csv`;
  saveAs(name, BYTE_ORDER_MARK + lines.join(""));
  return `Saved ${plural(rows.length, "row")} as ${name}.`;
}
