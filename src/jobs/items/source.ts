import { LegworkError } from "../../base/errors.ts";
import type { Vars } from "../../contract/runs.ts";

/** An item as it was given. `place` tells its user where to find it: "Line 7", "Item 3". */
export interface SourceItem {
  place: string;
  vars: Vars;
}

export const badItems = (message: string): LegworkError => new LegworkError("invalid_request", `items: ${message}`);

/** What is left of a header or a var's name without case, spaces, underscores and hyphens. */
export const keyOf = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_\p{Pd}\p{Cf}]/gu, "");

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length;
