import type { GuardedFetch } from "../net/fetch.ts";
import { createScheduleStore } from "../store/schedules.ts";
import type { Context } from "./context.ts";
import type { Dispatcher } from "./dispatcher.ts";
import { type CrewParts, createCrew } from "./jobs/crew.ts";
import { createJobIntake, type IntakeParts } from "./jobs/intake.ts";
import { createJobs, type Jobs } from "./jobs/jobs.ts";
import { createLedger } from "./jobs/ledger.ts";
import { startPruning } from "./pruning.ts";
import type { Repeater } from "./repeat.ts";
import { describeRun } from "./run-record.ts";
import { createClock } from "./schedules/clock.ts";
import { createSchedules, type Schedules } from "./schedules/schedules.ts";
import type { Tenants } from "./tenants/tenants.ts";
import { createWebhooks } from "./webhooks.ts";

/** All that goes on with no request waiting for it: jobs, schedules, webhooks and pruning. */
export interface Automation {
  jobs: Jobs;
  schedules: Schedules;
  /** Picks up what the last start left, single runs included. */
  start(): Promise<void>;
  /** Starts nothing more, and resolves once the jobs' items under way, and `drained`, have ended. */
  stop(drained: Promise<unknown>): Promise<void>;
}

export interface AutomationParts extends Omit<CrewParts & IntakeParts, "ledger" | "crew"> {
  dispatcher: Dispatcher;
  tenants: Tenants;
  fetch: GuardedFetch;
}

export function createAutomation(context: Context, parts: AutomationParts): Automation {
  const { store } = context;
  const { executor, dispatcher, tenants } = parts;
  const webhooks = createWebhooks(context, parts.fetch);
  const ledger = createLedger(context, executor, webhooks);
  const crew = createCrew(context, { ...parts, ledger });
  const jobs = createJobs(context, ledger, crew, createJobIntake(context, { ...parts, ledger, crew }));
  const scheduleStore = createScheduleStore(store.db);
  const clock = createClock(context, { ...parts, schedules: scheduleStore, jobStore: ledger.jobs, jobs });
  const schedules = createSchedules(context, { ...parts, schedules: scheduleStore, clock, jobs });
  let pruning: Repeater | undefined;

  executor.onEnd((run) => (run.webhook ? webhooks.tell(run, "run.finished", describeRun(run)) : []));
  tenants.onRevoke(async (tenantId) => {
    await store.commit([scheduleStore.removeAll(tenantId)]);
    await jobs.stopAll(tenantId);
  });

  return {
    jobs,
    schedules,
    async start() {
      await crew.start(() => dispatcher.recover());
      await schedules.applySettings();
      await clock.start();
      webhooks.start();
      pruning = startPruning(context);
    },
    async stop(drained) {
      await Promise.all([clock.stop(), crew.stop(), pruning?.stop(), drained]);
      await webhooks.stop();
    },
  };
}
