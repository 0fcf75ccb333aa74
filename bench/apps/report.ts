import { OUTCOMES, type Outcome } from "./judge.ts";
import type { Calls } from "./legwork.ts";
import type { RowResult } from "./play.ts";

export interface RoundResult {
  job: string;
  round: 0 | 1;
  rows: RowResult[];
}

export function outcomeOf({ rows }: RoundResult): Outcome {
  return OUTCOMES.find((outcome) => rows.some((row) => row.outcome === outcome)) ?? "right";
}

function callsIn(rows: RowResult[]): string {
  const total = (kind: keyof Calls): number => rows.reduce((sum, { calls }) => sum + calls[kind], 0);
  const others = total("others") > 0 ? `, other calls ${total("others")}` : "";
  return `decisions ${total("decisions")}, verdicts ${total("verdicts")}${others}`;
}

function viasIn(rows: RowResult[]): string {
  const groups = [...Map.groupBy(rows, ({ run }) => run?.via ?? "nothing")];
  return groups.map(([via, { length }]) => (rows.length > 1 ? `${via} ×${length}` : via)).join(", ");
}

function detailsOf({ row, run, outcome, why }: RowResult): string[] {
  const error = run?.error && `${run.error.code}: ${run.error.message}`;
  return [
    why && `${outcome}: ${why}`,
    (why || row.impossible) && `the run ${run?.status ?? "never started"}${error ? ` (${error})` : ""}`,
    run?.recipeNote && `recipeNote: ${run.recipeNote}`,
  ].flatMap((line) => (line ? [line] : []));
}

export function printRound(result: RoundResult): void {
  const { job, round, rows } = result;
  const heading = `${job.padEnd(15)} ${round + 1}  ${outcomeOf(result).padEnd(13)}`;
  console.log(`${heading}  via ${viasIn(rows)}; ${callsIn(rows)}`);

  const details = rows.flatMap((row, index) => detailsOf(row).map((line) => ({ line, number: index + 1 })));
  for (const [line, alike] of Map.groupBy(details, ({ line }) => line)) {
    const numbers = rows.length > 1 ? `row ${alike.map(({ number }) => number).join(", ")}: ` : "";
    console.log(`    ${numbers}${line}`);
  }
}

/** A row that the site must refuse is left out: nothing familiar can come of it. */
function neededNoModel({ rows }: RoundResult): boolean {
  return rows.every(({ row, run }) => row.impossible || run?.usage.modelCalls === 0);
}

export function printSummary(results: RoundResult[]): void {
  const count = (outcome: Outcome): number => results.filter((result) => outcomeOf(result) === outcome).length;
  const counts = OUTCOMES.toReversed().map((outcome) => `${count(outcome)} ${outcome}`);
  console.log(`\n${results.length} runs, with a scripted model: ${counts.join(", ")}.`);

  const seconds = results.filter(({ round }) => round === 1);
  const free = seconds.filter((result) => outcomeOf(result) === "right" && neededNoModel(result));
  const names = free.length > 0 ? `: ${free.map(({ job }) => job).join(", ")}` : "";
  console.log(`${free.length} of ${seconds.length} second runs were right and needed no model${names}.`);
}
