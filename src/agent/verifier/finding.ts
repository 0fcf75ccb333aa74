import { shorten } from "../text.ts";

/** A refusal is binding. A doubt is what code cannot settle, and goes to a model. */
export type Finding =
  { kind: "refusal"; reason: string; code: "not_verified" | "outcome_unknown" } | { kind: "doubt"; reason: string };

export const refusal = (reason: string): Finding => ({ kind: "refusal", reason, code: "not_verified" });
export const doubt = (reason: string): Finding => ({ kind: "doubt", reason });

const MAX_LISTED = 5;

export function listed(texts: string[]): string {
  const shown = texts.slice(0, MAX_LISTED).map((text) => JSON.stringify(shorten(text, 120)));
  return shown.join(", ") + (texts.length > MAX_LISTED ? ` and ${texts.length - MAX_LISTED} more` : "");
}
