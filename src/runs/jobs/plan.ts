import { parseInstructions } from "../../agent/instructions/parse.ts";
import type { JobFields } from "../../contract/jobs.ts";
import type { RunRequest, Vars } from "../../contract/runs.ts";
import type { JobRow } from "../../store/jobs.ts";

const DEFAULT_CONCURRENCY = 4;
const DEFAULT_MAX_FAILURES = 5;

/** What a job's fields mean for the running of its items. */
export interface Plan {
  isolates: boolean;
  maxFailures: number;
  /** `here` is the page that the job's session is on. */
  requestFor(vars: Vars, here?: string): RunRequest;
  /** How many items a machine may have under way. */
  room(job: JobRow): number;
  /** Whether the task is yet to be learned, and an item is at it on some machine. */
  awaitsLesson(job: JobRow): boolean;
}

export function planOf(fields: JobFields): Plan {
  const { concurrency = DEFAULT_CONCURRENCY, maxFailures = DEFAULT_MAX_FAILURES, isolate = true, ...rest } = fields;
  const { retries: _retries, dateOrder: _dateOrder, webhook: _webhook, ...shared } = rest;
  const steps = shared.actions ?? parseInstructions(shared.task ?? "");
  const needsLesson = !steps && !shared.recipe && shared.learn !== false;
  const namesStart = steps ? steps[0]?.type === "goto" : !!shared.recipe || /https?:\/\//.test(shared.task ?? "");
  return {
    isolates: isolate,
    maxFailures,
    requestFor: (vars, here) => ({
      screenshots: "failures",
      ...(!namesStart && here?.startsWith("http") && { url: here }),
      ...shared,
      vars: { ...shared.vars, ...vars },
    }),
    // After a failure, no more start than could fail before the job ends.
    room: ({ failuresInRow }) => (failuresInRow > 0 ? Math.min(concurrency, maxFailures - failuresInRow) : concurrency),
    awaitsLesson: (job) => needsLesson && job.succeeded === 0 && job.running > 0,
  };
}
