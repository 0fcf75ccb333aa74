import { sleep } from "../base/deadline.ts";
import type { JobFields } from "../contract/jobs.ts";
import type { Context } from "../runs/context.ts";
import type { Executor } from "../runs/execution/executor.ts";
import { explain } from "../runs/failures.ts";
import { storageFailure } from "../store/failures.ts";
import type { JobRow } from "../store/jobs.ts";
import { runItems, signIn } from "./batch.ts";
import type { TakeBrowser } from "./browsers.ts";
import { openItemRuns } from "./item-runs.ts";
import { Learning } from "./learning.ts";
import { JobLogin } from "./login.ts";
import { planOf } from "./plan.ts";
import type { JobStates } from "./states.ts";

/** How often to look again while the job waits or other machines have the items, or after a fault. */
const PAUSE_MS = 500;
/** So many faults with no item ending in between, such as a Chrome that will not launch, end the job. */
const MOST_FAULTS = 5;

export interface Assignment {
  id: string;
  fields: JobFields;
  takeBrowser: TakeBrowser;
  /** Aborts when the job or the server is stopped. */
  signal: AbortSignal;
}

const endedItems = (job: JobRow): number => job.succeeded + job.failed + job.stopped;

/** This machine's part in a job: one batch of items after another, each in a fresh browser, until the job has ended. */
export async function runJob(
  context: Context,
  executor: Executor,
  states: JobStates,
  assignment: Assignment,
): Promise<void> {
  const { id, fields, signal } = assignment;
  const plan = planOf(fields);
  const learning = new Learning(fields, plan.isLiteral);
  const login = fields.signIn && new JobLogin(Object.values(fields.secrets ?? {}).some(({ totp }) => totp));
  const pause = (ms: number): Promise<void> => sleep(ms, signal).catch(() => undefined);
  let faults = 0;
  let progress = 0;

  async function runBatch(job: JobRow): Promise<void> {
    await using held = await assignment.takeBrowser(signal);
    await using runs = openItemRuns(context, { executor, states }, job, held);
    await states.begin(id);
    const batch = { job, plan, states, learning, login, held, runs, signal };
    if (job.nextStartAt > Date.now()) await pause(job.nextStartAt - Date.now());
    if (login?.isDue) await signIn(batch, login);
    if (!login?.isDue) await runItems(batch);
  }

  /** Halts the job, waits, or runs a batch. Returns whether there is more to do. */
  async function round(): Promise<boolean> {
    await states.reclaim(id, context.machine);
    const job = await states.conclude(id);
    if (!job || job.endedAt !== null || signal.aborted) return false;
    if (endedItems(job) !== progress) [faults, progress] = [0, endedItems(job)];
    const failure = job.halt || job.queued === 0 ? undefined : plan.failureOf(job);
    const isDue = job.nextStartAt <= Date.now() + PAUSE_MS;
    if (failure) await states.halt(id, failure.toFailure());
    else if (isDue && plan.hasWorkFor(job) && learning.allowsAnother(job, 0)) await runBatch(job);
    else await pause(PAUSE_MS);
    return true;
  }

  for (;;) {
    try {
      if (!(await round())) return;
    } catch (error) {
      if (signal.aborted) return;
      const failure = explain(error, context.log);
      // A full disk is waited out. A halt could not be stored then anyway.
      const mayComeBack = failure.code === "browser_crashed" && failure.reason !== "tab_withdrawn";
      const isTransient = storageFailure(error) || (mayComeBack && ++faults < MOST_FAULTS);
      if (isTransient) await pause(PAUSE_MS * Math.max(1, faults));
      else await states.halt(id, failure.toFailure());
    }
  }
}
