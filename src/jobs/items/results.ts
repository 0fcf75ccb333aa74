// A job's results can be given as the items of another job.
import { unguarded } from "../../base/csv.ts";
import { ARRIVED_COLUMN, isOutcome } from "../export.ts";
import type { SourceItem } from "./source.ts";

type Earlier = "done" | "uncertain" | "unsent";

/** People delete the columns that they do not need, but no file of theirs has these by chance. */
function isResult({ vars }: SourceItem): boolean {
  const has = (name: string): boolean => Object.hasOwn(vars, name);
  return has("status") && (has("committed") ? ["index", "runId", "errorCode"].some(has) : has("runId") && has("index"));
}

/** What cannot be read as a plain no counts as a doubt, since a spreadsheet may have put it into its own language. */
function earlierFate({ vars }: SourceItem): Earlier {
  const cell = (name: string): string => `${vars[name] ?? ""}`.trim().toLowerCase();
  const status = cell("status");
  // The job that the file came from had yet to do these.
  if (status === "queued" || status === "running") return "uncertain";
  if (cell(ARRIVED_COLUMN) === "no") return "unsent";
  if (status === "succeeded") return "done";
  return /^(?:false|no|0|)$/.test(cell("committed")) ? "unsent" : "uncertain";
}

/** The item that the row was, with whatever of its outcome the task names. */
function asItem(item: SourceItem, wanted: string[]): SourceItem {
  const kept = Object.entries(item.vars)
    .filter(([name]) => !isOutcome(name) || (wanted.includes(name) && !Object.hasOwn(item.vars, `vars.${name}`)))
    .map(([name, cell]) => [name.replace(/^vars\./, ""), typeof cell === "string" ? unguarded(cell) : cell]);
  return { ...item, vars: Object.fromEntries(kept) };
}

function skippedNote(done: number, uncertain: number): string {
  const parts = [done > 0 && `${done} that succeeded`, uncertain > 0 && `${uncertain} that may have arrived`];
  return `These are an earlier job's results, so some rows were skipped: ${parts.filter(Boolean).join(" and ")}.`;
}

/** Leaves out the rows of an earlier job's results that would be sent twice. Any other items pass as they are. */
export function withoutSent(
  given: SourceItem[],
  wanted: string[],
  resend = false,
): { items: SourceItem[]; skipped: number; notes: string[] } {
  const counts = { done: 0, uncertain: 0, unsent: 0 };
  // A task that uses the earlier results is a next step, and is meant for the rows that have one.
  const results = wanted.filter((name) => /^result(?:\.|$)/.test(name));
  const items = given.flatMap((item) => {
    if (!isResult(item)) return item;
    const isNextStep = results.some((name) => item.vars[name] && !Object.hasOwn(item.vars, `vars.${name}`));
    const fate = resend || isNextStep ? "unsent" : earlierFate(item);
    counts[fate]++;
    return fate === "unsent" ? asItem(item, wanted) : [];
  });
  const skipped = counts.done + counts.uncertain;
  return { items, skipped, notes: skipped > 0 ? [skippedNote(counts.done, counts.uncertain)] : [] };
}
