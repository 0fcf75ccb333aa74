import { canonical } from "../../base/canonical.ts";
import { sha256 } from "../../base/ids.ts";
import type { KnownAnswers, RunContext } from "../context.ts";

const MAX_TASKS = 1000;

/** A literal task's receipts, shared by a job's rows or by runs of the same steps and address. */
export function knownAnswersOf({ request, host, services: { answers } }: RunContext): KnownAnswers {
  const key = sha256(canonical([host.jobId ?? [host.tenantId, request.url], request.task, request.actions]));
  const known = answers.get(key) ?? { receipts: [], excused: [] };
  answers.delete(key);
  answers.set(key, known);
  const [oldest] = answers.keys();
  if (answers.size > MAX_TASKS && oldest !== undefined) answers.delete(oldest);
  return known;
}
