import { sleep } from "../../base/deadline.ts";
import { LegworkError } from "../../base/errors.ts";
import type { JobFields } from "../../contract/jobs.ts";
import { storageFailure } from "../../store/failures.ts";
import type { JobRow } from "../../store/jobs.ts";
import type { Context } from "../context.ts";
import type { Executor } from "../execution/executor.ts";
import { explain } from "../failures.ts";
import { Learning } from "./learning.ts";
import type { Ledger } from "./ledger.ts";
import { planOf } from "./plan.ts";
import { workShift } from "./shift.ts";
import type { TakeWorkplace } from "./workplaces.ts";

/** How often to look again while other machines have the items, or after a fault. */
const PAUSE_MS = 500;
/** So many faults with no item ending in between, such as a Chrome that will not launch, end the job. */
const MOST_FAULTS = 5;

export interface Assignment {
  id: string;
  fields: JobFields;
  takeWorkplace: TakeWorkplace;
  /** Aborts when the job or the server is stopped. */
  signal: AbortSignal;
}

const endedItems = (job: JobRow): number => job.succeeded + job.failed + job.stopped;

function tooManyFailures(count: number): LegworkError {
  const advice = "Read their errors in the results, mend the cause, then retry the job.";
  const message = `${count} items in a row failed, so the rest were not started. ${advice}`;
  return new LegworkError("limit_exceeded", message, { limit: "maxFailures" });
}

/** This machine's part in a job: one shift after another, each in a fresh browser, until the job has ended. */
export async function runJob(
  context: Context,
  executor: Executor,
  ledger: Ledger,
  assignment: Assignment,
): Promise<void> {
  const { id, fields, signal } = assignment;
  const plan = planOf(fields);
  const learning = new Learning(fields.learn !== false);
  const pause = (ms: number): Promise<void> => sleep(ms, signal).catch(() => undefined);
  let faults = 0;
  let progress = 0;

  /** Says whether there is more to do. */
  async function round(): Promise<boolean> {
    await ledger.reclaim(id, context.machine);
    const job = await ledger.conclude(id);
    if (!job || job.endedAt !== null || signal.aborted) return false;
    if (endedItems(job) !== progress) [faults, progress] = [0, endedItems(job)];
    if (job.halt || job.queued === 0 || plan.awaitsLesson(job)) await pause(PAUSE_MS);
    else if (job.failuresInRow >= plan.maxFailures)
      await ledger.halt(id, tooManyFailures(job.failuresInRow).toFailure());
    else {
      await using place = await assignment.takeWorkplace(signal);
      await ledger.begin(id);
      await workShift(context, executor, ledger, { job, plan, learning, place, signal });
    }
    return true;
  }

  for (;;) {
    try {
      if (!(await round())) return;
    } catch (error) {
      if (signal.aborted) return;
      const failure = explain(error, context.log);
      // A full disk is waited out. A halt could not be stored then anyway.
      const isPassing = storageFailure(error) || (failure.code === "browser_crashed" && ++faults < MOST_FAULTS);
      if (isPassing) await pause(PAUSE_MS * Math.max(1, faults));
      else await ledger.halt(id, failure.toFailure());
    }
  }
}
