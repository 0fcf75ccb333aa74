import { LegworkError } from "../../base/errors.ts";
import type { Vars } from "../../contract/runs.ts";

/** An item as it was given. `place` tells its user where to find it: "Line 7", "Item 3". */
export interface SourceItem {
  place: string;
  /** The number that a spreadsheet shows beside it. */
  row?: number;
  vars: Vars;
  /** For a workbook's date cells: the text that each shows, and its date as YYYY-MM-DD. */
  dates?: Record<string, string>;
}

/** What a file holds, and how it was read. */
export interface Source {
  items: SourceItem[];
  notes: string[];
  encoding?: string;
  sheet?: string;
  sheets?: string[];
}

export const badItems = (message: string): LegworkError =>
  new LegworkError("invalid_request", `items: ${message}`, { field: "items" });

export const quoted = (names: string[]): string => names.map((name) => `"${name}"`).join(", ");

/** What is left of a header or a var's name without case, spaces, underscores and hyphens. */
export const keyOf = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_\p{Pd}\p{Cf}]/gu, "");

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length;
