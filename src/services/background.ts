import { createJobDispatcher, type JobDispatcherParts } from "../jobs/dispatcher.ts";
import { createJobIntake, type IntakeParts } from "../jobs/intake.ts";
import { createJobs, type Jobs } from "../jobs/jobs.ts";
import { createJobStates } from "../jobs/states.ts";
import type { GuardedFetch } from "../net/fetch.ts";
import type { Context } from "../runs/context.ts";
import type { Dispatcher } from "../runs/dispatcher.ts";
import { startPruning } from "../runs/pruning.ts";
import type { Repeater } from "../runs/repeat.ts";
import { describeRun } from "../runs/run-record.ts";
import type { Audit } from "../runs/tenants/audit.ts";
import type { Tenants } from "../runs/tenants/tenants.ts";
import { createWebhooks } from "../runs/webhooks.ts";
import { createScheduler } from "../schedules/scheduler.ts";
import { createSchedules, type Schedules } from "../schedules/schedules.ts";
import { createScheduleStore } from "../store/schedules.ts";

/** All that goes on with no request waiting for it: jobs, schedules, webhooks and pruning. */
export interface Background {
  jobs: Jobs;
  schedules: Schedules;
  /** Picks up what the last start left, single runs included. */
  start(): Promise<void>;
  /** Starts nothing more, and resolves once the jobs' items under way, and `drained`, have ended. */
  stop(drained: Promise<unknown>): Promise<void>;
}

export interface BackgroundParts extends Omit<JobDispatcherParts & IntakeParts, "states" | "jobDispatcher"> {
  dispatcher: Dispatcher;
  tenants: Tenants;
  audit: Audit;
  fetch: GuardedFetch;
}

export function createBackground(context: Context, parts: BackgroundParts): Background {
  const { store } = context;
  const { executor, dispatcher, tenants } = parts;
  const webhooks = createWebhooks(context, parts.fetch);
  const states = createJobStates(context, executor, webhooks);
  const jobDispatcher = createJobDispatcher(context, { ...parts, states });
  const intake = createJobIntake(context, { ...parts, states, jobDispatcher });
  const jobs = createJobs(context, states, { ...parts, jobDispatcher, intake });
  const scheduleStore = createScheduleStore(store.db);
  const scheduler = createScheduler(context, { ...parts, schedules: scheduleStore, jobStore: states.jobs, jobs });
  const schedules = createSchedules(context, {
    ...parts,
    schedules: scheduleStore,
    jobStore: states.jobs,
    scheduler,
    jobs,
  });
  let pruning: Repeater | undefined;

  executor.onEnd((run) => (run.webhook ? webhooks.tell(run, "run.finished", describeRun(run)) : []));
  parts.sessions.onEnd(jobs.leaveSession);
  tenants.onRevoke(async (tenantId) => {
    await store.commit([scheduleStore.removeAll(tenantId)]);
    await jobs.stopAll(tenantId);
  });

  return {
    jobs,
    schedules,
    async start() {
      await jobDispatcher.start(() => dispatcher.recover());
      await schedules.applySettings();
      await scheduler.start();
      webhooks.start();
      pruning = startPruning(context);
    },
    async stop(drained) {
      await Promise.all([scheduler.stop(), jobDispatcher.stop(), pruning?.stop(), drained]);
      await webhooks.stop();
    },
  };
}
