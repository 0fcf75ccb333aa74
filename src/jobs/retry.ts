import { invalid, LegworkError } from "../base/errors.ts";
import type { JobFields, JobRetry } from "../contract/jobs.ts";
import type { Vars } from "../contract/runs.ts";
import type { ItemRow, ItemStore, RetrySelection } from "../store/job-items.ts";

/** Which of an ended job's items run again, and with what. */
export interface Retry {
  choice: RetrySelection;
  mended: Map<number, Vars>;
  fields: JobFields;
}

function checkChosen(index: number, item: ItemRow | undefined, isForced: boolean): asserts item is ItemRow {
  if (!item) throw invalid("items", `The job has no item ${index}. They count from 0.`);
  if (item.status === "succeeded")
    throw new LegworkError("conflict", `Item ${index} has succeeded, so it is not run again.`);
  if (!item.committed || item.refused || isForced) return;
  throw new LegworkError(
    "conflict",
    `Item ${index} may have arrived. Check the site, and if it has not, name it in force.`,
  );
}

/** Checks a retry against the job's items. `fit` checks one item's mended vars, and gives them as they are stored. */
export async function retryOf(
  { items, jobId, fields }: { items: ItemStore; jobId: string; fields: JobFields },
  request: JobRetry,
  fit: (place: string, vars: Vars, mended: Vars) => Vars,
): Promise<Retry> {
  const chosen = request.items?.map((each) => (typeof each === "number" ? { index: each } : each));
  const named = [
    ...(Array.isArray(request.force) ? request.force : []),
    ...(chosen ?? []).flatMap((each) => ("force" in each && each.force ? each.index : [])),
  ];
  const forced = request.force === true ? true : named;
  const indexes = [...new Set([...(chosen ?? []).map(({ index }) => index), ...named])];
  const stored = new Map((await items.at(jobId, indexes)).map((item) => [item.position, item]));
  for (const index of indexes) checkChosen(index, stored.get(index), forced === true || forced.includes(index));

  const mended = new Map<number, Vars>();
  for (const each of chosen ?? []) {
    if ("vars" in each && each.vars)
      mended.set(each.index, fit(`Item ${each.index}`, stored.get(each.index)?.vars ?? {}, each.vars));
  }
  const unknownSecret = Object.keys(request.secrets ?? {}).find((name) => !Object.hasOwn(fields.secrets ?? {}, name));
  if (unknownSecret) throw invalid(`secrets.${unknownSecret}`, "The job has no secret of this name.");
  return {
    choice: { only: chosen && indexes, forced },
    mended,
    fields: request.secrets ? { ...fields, secrets: { ...fields.secrets, ...request.secrets } } : fields,
  };
}
