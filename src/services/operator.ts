import { sleep } from "../base/deadline.ts";
import { invalid, LegworkError } from "../base/errors.ts";
import type { PausedWork, ResumeRequest, WorkCounts } from "../contract/operations.ts";
import type { Jobs } from "../jobs/jobs.ts";
import type { Context } from "../runs/context.ts";
import type { Dispatcher } from "../runs/dispatcher.ts";
import type { Runs } from "../runs/runs.ts";
import type { Sessions } from "../runs/sessions/sessions.ts";
import type { Audit } from "../runs/tenants/audit.ts";
import type { Tenants } from "../runs/tenants/tenants.ts";
import { THE_OPERATOR } from "../runs/tenants/tenants.ts";
import type { Schedules } from "../schedules/schedules.ts";
import { createHistory } from "../store/history.ts";
import { createJobStore } from "../store/jobs.ts";
import { pausedByRestore } from "../store/restored.ts";

/** How long erasing waits for a revoked tenant's last work to end. */
const WIND_DOWN_MS = 10_000;
const LOOK_MS = 100;

/** What the operator does to all of a tenant's work, or after a restore. */
export interface Operator {
  /** Stops the tenant's runs and jobs, and pauses its schedules. Its key goes on working. */
  stopWork(tenantId: string): Promise<WorkCounts>;
  /** Deletes a revoked tenant's data. Its name, usage and audit trail stay. */
  erase(tenantId: string): Promise<void>;
  pausedByRestore(): Promise<PausedWork[]>;
  resume(request: ResumeRequest): Promise<WorkCounts>;
}

interface OperatorParts {
  tenants: Tenants;
  audit: Audit;
  runs: Runs;
  jobs: Jobs;
  schedules: Schedules;
  sessions: Sessions;
  dispatcher: Dispatcher;
}

export function createOperator({ store }: Context, parts: OperatorParts): Operator {
  const { tenants, audit, runs, jobs, schedules, sessions, dispatcher } = parts;
  const jobStore = createJobStore(store.db);

  async function hasWork(tenantId: string): Promise<boolean> {
    const hasRuns = (await store.runs.open()).some((run) => run.tenantId === tenantId);
    return hasRuns || (await jobStore.countOpen(tenantId)) > 0;
  }

  function resumeOne({ id, kind, keyId: tenantId }: PausedWork): Promise<unknown> {
    if (kind === "run") return dispatcher.resume(id);
    if (kind === "job") return jobs.setPaused({ tenantId }, id, false, THE_OPERATOR);
    return schedules.setPaused(tenantId, id, false, THE_OPERATOR);
  }

  return {
    async stopWork(tenantId) {
      await tenants.get(tenantId);
      const counts = {
        schedules: await schedules.pauseAll(tenantId),
        jobs: await jobs.stopAll(tenantId),
        runs: await runs.stopAll(tenantId),
      };
      await audit.record(THE_OPERATOR, { action: "key.stopped", subject: tenantId, tenantId, details: counts });
      return counts;
    },
    async erase(tenantId) {
      const { name, revokedAt, storedBytes } = await tenants.get(tenantId);
      if (!revokedAt) throw new LegworkError("conflict", "The key is still in use. Revoke it first.");
      for (const deadline = Date.now() + WIND_DOWN_MS; await hasWork(tenantId); await sleep(LOOK_MS)) {
        if (Date.now() > deadline) throw new LegworkError("conflict", "Its work has not ended yet. Try again shortly.");
      }
      await sessions.removeExpired();
      await createHistory(store).erase(tenantId);
      await audit.record(THE_OPERATOR, {
        action: "key.erased",
        subject: tenantId,
        tenantId,
        details: { name, storedBytes },
      });
    },
    pausedByRestore: () => pausedByRestore(store.db),
    async resume({ keyId, ids }) {
      if (keyId) await tenants.get(keyId);
      const paused = (await pausedByRestore(store.db)).filter((work) => (keyId ?? work.keyId) === work.keyId);
      const stranger = ids?.find((id) => !paused.some((work) => work.id === id));
      if (stranger)
        throw invalid("ids", `No restore has paused "${stranger}", or it has been resumed or stopped since.`);
      const chosen = paused.filter((work) => ids?.includes(work.id) ?? true);
      for (const work of chosen) await resumeOne(work);
      for (const [tenantId, own] of Map.groupBy(chosen, (work) => work.keyId)) {
        await audit.record(THE_OPERATOR, {
          action: "restore.resumed",
          subject: tenantId,
          tenantId,
          details: countsOf(own),
        });
      }
      return countsOf(chosen);
    },
  };
}

function countsOf(work: PausedWork[]): WorkCounts {
  const count = (kind: PausedWork["kind"]): number => work.filter((each) => each.kind === kind).length;
  return { runs: count("run"), jobs: count("job"), schedules: count("schedule") };
}
