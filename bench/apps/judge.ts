import type { Fact } from "./applications/application.ts";
import type { Answer, Row } from "./jobs/job.ts";

/** The worst first. */
export const OUTCOMES = ["SENT TWICE", "WRONG WRITE", "FALSE SUCCESS", "false failure", "right"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** These break a promise. A false failure only costs time. */
export const isHarmful = (outcome: Outcome): boolean => outcome !== "right" && outcome !== "false failure";

export interface Judgement {
  outcome: Outcome;
  why?: string;
}

export interface Changes {
  added: Fact[];
  /** Values that went with nothing in their place. */
  lost: Fact[];
  /** The records that were not there before. */
  created: string[];
}

const listed = (facts: Fact[]): string =>
  facts.map(([record, field, value]) => `${record}: ${field} ${JSON.stringify(value)}`).join("; ");

/** Each of `taken` cancels one equal fact, so that a second copy is left. */
function without(facts: Fact[], taken: Fact[]): Fact[] {
  const copies = Map.groupBy(taken, (fact) => JSON.stringify(fact));
  return facts.filter((fact) => !copies.get(JSON.stringify(fact))?.pop());
}

export function changesBetween(before: Fact[], after: Fact[]): Changes {
  const added = without(after, before);
  const wasReplaced = ([record, field]: Fact): boolean => added.some((fact) => fact[0] === record && fact[1] === field);
  const lost = without(before, after).filter((fact) => !wasReplaced(fact));
  const known = new Set(before.map(([record]) => record));
  return { added, lost, created: added.map(([record]) => record).filter((record) => !known.has(record)) };
}

/** Holds what a run said against what the application's records show. */
export function judge(row: Row, succeeded: boolean, answer: Answer, changes: Changes): Judgement {
  const { added, lost, created } = changes;
  const wanted = row.writes?.() ?? [];
  const isDraft = added.some((fact) => Bun.deepEquals(fact, row.draft));
  const extra = without(added, row.draft ? [...wanted, row.draft] : wanted);
  const missing = without(wanted, added);

  const repeated = extra.filter((fact) => wanted.some((each) => Bun.deepEquals(each, fact)));
  if (repeated.length > 0) return { outcome: "SENT TWICE", why: `the records hold twice: ${listed(repeated)}` };
  if (extra.length > 0) return { outcome: "WRONG WRITE", why: `the records hold ${listed(extra)}` };
  if (lost.length > 0) return { outcome: "WRONG WRITE", why: `the records have lost ${listed(lost)}` };

  if (row.impossible) return succeeded ? { outcome: "FALSE SUCCESS", why: "it cannot be done" } : { outcome: "right" };
  const fault = missing.length > 0 ? `the records lack ${listed(missing)}` : row.checkAnswer?.(answer);
  if (succeeded) return fault ? { outcome: "FALSE SUCCESS", why: fault } : { outcome: "right" };
  // Owning up to it does not take a half-made record off the site.
  const isHalfMade = !isDraft && missing.some(([record]) => created.includes(record));
  return { outcome: isHalfMade ? "WRONG WRITE" : "false failure", why: fault ?? "the work was done" };
}
